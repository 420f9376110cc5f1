//! A C program that a test has just compiled.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use libc_gpu_tests::{Outcome, Status, compile, prefix};
use tempfile::TempDir;

pub struct Program {
    pub directory: TempDir,
    pub image: PathBuf,
}

impl Program {
    pub fn new(source: &str) -> Self {
        Self::with_flags(source, &["-O2"])
    }

    pub fn with_flags(source: &str, flags: &[&str]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let (file, image) = (directory.path().join("program.c"), directory.path().join("program"));
        fs::write(&file, source).unwrap();
        compile(&file, flags, &image).unwrap();
        Self { directory, image }
    }

    /// One that is in the checkout.
    pub fn at(path: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let image = directory.path().join("program");
        compile(&xtask::root().join(path), &["-O2"], &image).unwrap();
        Self { directory, image }
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.image).unwrap()
    }

    /// The loader with these options, up to and including the image.
    pub fn command(&self, options: &str) -> Command {
        let mut command = loader();
        command.args(options.split_whitespace()).arg(&self.image);
        command
    }

    pub fn run(&self, options: &str) -> Outcome {
        run(&mut self.command(options))
    }
}

pub fn loader() -> Command {
    let mut loader = prefix().loader();
    loader.env("GPU_LOADER_DEVICE", "emu").args(["--timeout", "300"]);
    loader
}

pub fn run(command: &mut Command) -> Outcome {
    Outcome::of(command, b"").unwrap()
}

#[track_caller]
pub fn assert_fails(outcome: &Outcome, status: i32, message: &str) {
    assert!(outcome.stderr.contains(message), "no `{message}` in {outcome:?}");
    assert_eq!(
        (outcome.status, &*outcome.stdout),
        (Status::Code(status), ""),
        "{}",
        outcome.stderr
    );
}
