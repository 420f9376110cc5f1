//! Tests that use the product from outside, as its users do.

mod checker;
mod compiler;
mod examples;
mod headers;
mod heap;
mod io;
mod loader;
mod planted_faults;
mod program;
mod toolchain;
