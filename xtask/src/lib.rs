//! The project's own build steps. The tests use them too, so `cargo test` needs no step before it.

pub mod api;
pub mod bench;
pub mod device;
pub mod dist;
pub mod headers;
pub mod process;
pub mod ptxas;
pub mod setup;

use std::path::{Path, PathBuf};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where everything that is built or fetched goes.
pub fn target_directory() -> PathBuf {
    root().join("target")
}
