//! The device's half of `cargo libc-gpu test`, which lists the tests and then runs the image once
//! for each, so that one failure hides no other.

use core::ffi::{c_char, c_int};

use super::{env, process};

/// What `#[test]` records.
pub struct Test {
    pub name: &'static str,
    pub run: fn() -> i32,
    pub blocks: u32,
    pub threads: u32,
    pub ignore: bool,
    /// What the message must hold.
    pub should_panic: Option<&'static str>,
}

impl Test {
    pub const DEFAULT: Self =
        Self { name: "", run: || 1, blocks: 1, threads: 1, ignore: false, should_panic: None };
}

/// The `main` of a test image. Its argument is the number of a test; with none it lists them.
///
/// # Safety
/// `argv` is what C promises to `main`, and `tests` holds `count` tests.
#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_gpu_test_main(
    argv: *mut *const c_char,
    tests: *const &Test,
    count: usize,
) -> c_int {
    // SAFETY: the caller vouches for both.
    unsafe { process::start(argv, || run(core::slice::from_raw_parts(tests, count))) }
}

fn run(tests: &[&Test]) -> i32 {
    if let Some(number) = env::args_raw().nth(1) {
        let number: Option<usize> = number.to_str().ok().and_then(|text| text.parse().ok());
        return number.and_then(|number| tests.get(number)).map_or(2, |test| (test.run)());
    }
    for Test { name, blocks, threads, ignore, should_panic, .. } in tests {
        let (panics, expected) = (should_panic.is_some(), should_panic.unwrap_or_default());
        crate::print!("{name} {blocks} {threads} {ignore} {panics} {expected}\0");
    }
    0
}
