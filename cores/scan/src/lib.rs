//! Reads text for the `strtol`, `strtod` and `scanf` families, narrow and wide.
//!
//! Everything looks one character ahead and no further, so the same code reads strings and streams.
//! It needs no heap. Where the standard leaves a choice, the result is glibc's.
#![no_std]
#![forbid(unsafe_code)]

mod integer;
mod source;

pub use integer::{Integer, Standard, integer};
pub use source::{END, Source};

/// A number, as the type that the caller asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parsed<T> {
    /// The nearest value of the type, or zero if the text holds no number.
    pub value: T,
    /// How many characters the number and the space before it take, or 0 if there is no number.
    pub length: usize,
    /// Whether C calls for `ERANGE`.
    pub out_of_range: bool,
}
