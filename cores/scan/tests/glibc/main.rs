//! The parsers against the host's, on seeded random text.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod floats;
mod integers;
mod scanf;

use std::ffi::{CStr, c_char};

use c_scan::Parsed;
use fastrand::Rng;

/// What a function of the `strto` family makes of `text`.
fn native<T>(text: &CStr, parse: impl FnOnce(*const c_char, *mut *mut c_char) -> T) -> Parsed<T> {
    let mut end = text.as_ptr().cast_mut();
    // SAFETY: the thread's own errno.
    unsafe { *libc::__errno_location() = 0 };
    let value = parse(text.as_ptr(), &mut end);
    let out_of_range = std::io::Error::last_os_error().raw_os_error() == Some(libc::ERANGE);
    Parsed { value, length: end.addr() - text.as_ptr().addr(), out_of_range }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Up to `most` of the characters of `alphabet`, which is ASCII.
fn run(rng: &mut Rng, alphabet: &str, most: usize) -> String {
    (0..rng.usize(..=most))
        .map(|_| alphabet.as_bytes()[rng.usize(..alphabet.len())] as char)
        .collect()
}
