//! The relocatable prefix in `target/dist`.

use std::fs::{self, File};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use gpu_toolchain::Target;
use gpu_toolchain::files::update;
use gpu_toolchain::process::run;

use crate::setup;

/// A directory with the programs, and the headers and archives of some targets.
#[derive(Clone)]
pub struct Prefix(pub PathBuf);

impl Prefix {
    /// `target/dist`, as it is.
    pub fn in_checkout() -> Self {
        Self(crate::target_directory().join("dist"))
    }

    /// Brings `target/dist` up to date for `targets`, and installs what that needs.
    pub fn build(targets: &[Target]) -> Result<Self> {
        Self::build_after(setup::for_building, targets)
    }

    /// The same, with another `setup`. The host's programs need none, and compile meanwhile.
    pub fn build_after(setup: fn() -> Result<()>, targets: &[Target]) -> Result<Self> {
        let prefix = Self::in_checkout();
        fs::create_dir_all(&prefix.0)?;
        // Several test programs may come here at once.
        let lock = File::create(crate::target_directory().join("dist.lock"))?;
        lock.lock()?;
        std::thread::scope(|scope| {
            let programs = scope.spawn(|| prefix.install_programs());
            setup()?;
            let library = crate::library()?;
            targets.iter().try_for_each(|&target| library.install(target, &prefix.0))?;
            programs.join().unwrap_or_else(|panic| resume_unwind(panic))
        })?;
        Ok(prefix)
    }

    fn install_programs(&self) -> Result<()> {
        let mut build = crate::cargo("build");
        run(build.args(["--quiet", "-p", "gpu-cc", "-p", "gpu-loader", "-p", "emulator-driver"]))?;
        for (built, installed) in [
            ("gpu-cc", "bin/gpu-cc"),
            ("gpu-loader", "bin/gpu-loader"),
            ("libemulator_driver.so", "lib/emulator/libcuda.so.1"),
        ] {
            update(&crate::target_directory().join("release").join(built), &self.0.join(installed))?;
        }
        let link = self.emulated_driver().join("libcuda.so");
        if !link.is_symlink() {
            std::os::unix::fs::symlink("libcuda.so.1", link)?;
        }
        Ok(())
    }

    /// The directory that, on `LD_LIBRARY_PATH`, puts the emulator in place of NVIDIA's driver.
    pub fn emulated_driver(&self) -> PathBuf {
        self.0.join("lib/emulator")
    }

    /// `gpu-cc`.
    pub fn compiler(&self) -> Command {
        Command::new(self.0.join("bin/gpu-cc"))
    }

    /// `gpu-loader`.
    pub fn loader(&self) -> Command {
        Command::new(self.0.join("bin/gpu-loader"))
    }
}
