//! A C program that a test has just compiled.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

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

/// Runs `command` where it says, and returns all that it prints.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}\n{text}", output.status);
    text
}

/// `program`, with our programs, LLVM's and NVIDIA's on `PATH`, and set to use the emulator.
pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let clang = gpu_toolchain::find_clang().unwrap().canonicalize().unwrap();
    let others = [Some(clang), xtask::setup::cuda_tool("ptxas")].into_iter().flatten();
    let mut folders = vec![prefix().0.join("bin")];
    folders.extend(others.map(|file| file.parent().unwrap().to_owned()));
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    let mut command = Command::new(program);
    command.env("PATH", env::join_paths(folders).unwrap());
    command.env("GPU_LOADER_DEVICE", "emu").env("GPU_LOADER_TIMEOUT", "300");
    command
}

/// A host program, with the emulator as its CUDA driver.
pub fn on_emulated_driver(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg("300").arg(program).env("LD_LIBRARY_PATH", prefix().emulated_driver());
    command
}

pub fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}
