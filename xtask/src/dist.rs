//! The relocatable prefix in `target/dist`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gpu_cc::Target;

use crate::process::{cargo, run};
use crate::{device, setup};

/// A directory with the two programs, and the headers and archives of some targets.
#[derive(Clone)]
pub struct Prefix(pub PathBuf);

impl Prefix {
    /// Brings `target/dist` up to date for `targets`, and installs what that needs.
    pub fn build(targets: &[Target]) -> Result<Self> {
        let prefix = Self(crate::target_directory().join("dist"));
        fs::create_dir_all(prefix.0.join("bin"))?;
        // Several test programs may come here at once.
        let lock = File::create(crate::target_directory().join("dist.lock"))?;
        lock.lock()?;
        setup::for_building()?;

        let mut build = cargo();
        build.args([
            "build",
            "--quiet",
            "--release",
            "-p",
            "gpu-cc",
            "-p",
            "gpu-loader",
            "-p",
            "emulator-driver",
            "--target-dir",
        ]);
        run(build.arg(crate::target_directory()))?;
        for program in ["gpu-cc", "gpu-loader"] {
            let built = crate::target_directory().join("release").join(program);
            update(&built, &prefix.0.join("bin").join(program))?;
        }
        fs::create_dir_all(prefix.emulated_driver())?;
        let driver = crate::target_directory().join("release/libemulator_driver.so");
        update(&driver, &prefix.emulated_driver().join("libcuda.so.1"))?;
        let link = prefix.emulated_driver().join("libcuda.so");
        if !link.is_symlink() {
            std::os::unix::fs::symlink("libcuda.so.1", link)?;
        }
        for &target in targets {
            update(&crate::root().join("headers"), &target.include_directory(&prefix.0))?;
            update(&device::build(target)?, &target.library_directory(&prefix.0))?;
        }
        Ok(prefix)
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

/// Makes `to` a copy of the file or directory `from`. A program that is running is not disturbed.
pub fn update(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(to)? {
            let entry = entry?;
            if !from.join(entry.file_name()).exists() && entry.file_type()?.is_file() {
                fs::remove_file(entry.path())?;
            }
        }
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            update(&from.join(&name), &to.join(&name))?;
        }
    } else if fs::read(to).ok() != Some(fs::read(from)?) {
        let fresh = to.with_added_extension("new");
        fs::copy(from, &fresh).with_context(|| format!("cannot copy {}", from.display()))?;
        fs::rename(fresh, to)?;
    }
    Ok(())
}
