//! `stdlib.h`.

mod arithmetic;
mod environment;
mod exit;
mod heap;
mod integers;
mod random;
mod sort;

pub use arithmetic::*;
pub use environment::*;
pub use exit::*;
pub use heap::*;
pub use integers::*;
pub use random::*;
pub use sort::*;
