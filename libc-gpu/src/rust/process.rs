//! The start and the end of a program.

use core::ffi::{c_char, c_int};
use core::fmt::Debug;

use crate::stdlib;

/// What `main` or a test may return.
pub trait Termination {
    /// The thread's exit status. The program's is the OR of them all.
    fn report(self) -> i32;
}

impl Termination for () {
    fn report(self) -> i32 {
        0
    }
}

impl Termination for i32 {
    fn report(self) -> i32 {
        self
    }
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn report(self) -> i32 {
        self.map(T::report).inspect_err(|error| crate::eprintln!("Error: {error:?}")).unwrap_or(1)
    }
}

/// Flushes the streams, and ends the program for all threads.
pub fn exit(status: i32) -> ! {
    stdlib::exit(status)
}

/// Ends the program by `SIGABRT`.
pub fn abort() -> ! {
    stdlib::abort()
}

/// What `#[main]` calls.
///
/// # Safety
/// `argv` is what C promises to `main`.
#[doc(hidden)]
pub unsafe fn start<T: Termination>(argv: *mut *const c_char, main: impl FnOnce() -> T) -> c_int {
    // SAFETY: the caller promises the same.
    unsafe { super::env::set_arguments(argv) };
    main().report()
}
