//! The `scanf` family. Each function is unsafe because its arguments must match its format.
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use core::ffi::{VaList, c_int};

use c_scan::Standard;

use super::standard_input;
use crate::runtime::ffi::{ScanFormat, Str};
use crate::runtime::scan::{self, Input, scan_family};
use crate::runtime::stream::File;

#[inline(never)]
unsafe fn from_stream(
    file: &File,
    format: Str<'_>,
    arguments: &VaList<'_>,
    standard: Standard,
) -> c_int {
    // SAFETY: the caller vouches for the arguments.
    file.reading(|state| unsafe {
        scan::run(&mut Input::<false>::new(state), format.bytes(), arguments, standard)
    })
}

/// The text is not measured first, so a loop that walks a long one takes linear time.
unsafe fn from_memory(
    mut text: Str<'_>,
    format: Str<'_>,
    arguments: &VaList<'_>,
    standard: Standard,
) -> c_int {
    // SAFETY: the caller vouches for the arguments.
    unsafe { scan::run(&mut text, format.bytes(), arguments, standard) }
}

scan_family! {
    ScanFormat:
    /// C17: reads standard input as the format says. No other thread reads in between.
    scanf() = from_stream(standard_input());
    /// C17: reads a stream as the format says. No other thread reads in between.
    fscanf(file: &File) = from_stream(file);
    /// C17: reads a string as the format says.
    sscanf(text: Str<'_>) = from_memory(text);
}
