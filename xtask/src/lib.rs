//! The project's own build steps. The tests use them too, so `cargo test` needs no step before it.

pub mod bench;
pub mod dist;
pub mod headers;
pub mod lint;
pub mod package;
pub mod ptxas;
pub mod setup;
pub mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use gpu_toolchain::Library;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where everything that is built or fetched goes.
pub fn target_directory() -> PathBuf {
    root().join("target")
}

/// The device library in the checkout.
pub fn library() -> Result<Library> {
    Library::at(root())
}

/// `cargo SUBCOMMAND` for the host. With one profile for all, no crate is compiled twice.
pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = gpu_toolchain::rust::cargo();
    cargo.current_dir(root()).args([subcommand, "--release", "--target-dir"]);
    cargo.arg(target_directory());
    cargo
}

/// The loader's `--timeout` in tests and benchmarks: `GPU_LOADER_TIMEOUT`, or five minutes.
pub fn timeout() -> String {
    std::env::var("GPU_LOADER_TIMEOUT").unwrap_or_else(|_| "300".to_owned())
}
