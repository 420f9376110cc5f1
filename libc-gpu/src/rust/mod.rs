//! The Rust API. Its modules follow those of `std`.

mod allocator;
pub mod clock;
pub mod env;
pub mod fs;
pub mod host;
pub mod io;
pub mod lanes;
mod macros;
mod panic;
pub mod process;
#[doc(hidden)]
pub mod testing;
