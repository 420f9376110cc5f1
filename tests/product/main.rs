//! Tests that use the product from outside, as its users do.

mod compiler;
mod examples;
mod headers;
mod io;
mod loader;
mod program;
mod toolchain;
mod heap;
