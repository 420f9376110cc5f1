//! From Rust to code for a GPU: the steps that `cargo xtask`, `gpu-cc` and `cargo libc-gpu` share.
//!
//! rustc stops before its optimiser, because its IR is not yet right for a GPU. [`fixes`] puts that
//! right, for the C library and for a user's crate alike.

pub mod api;
mod clang;
pub mod files;
pub mod fixes;
pub mod ir;
mod library;
pub mod process;
pub mod rust;
mod target;

pub use clang::{LLVM_VERSION, find_clang, llvm};
pub use library::Library;
pub use target::{OPENMP_RUNTIME, Processor, Target};
