//! The program's arguments and environment.

use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::{CStr, c_char};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::stdlib::getenv;

/// ORDERING: every thread stores the same address before it reads one.
static ARGV: AtomicPtr<*const c_char> = AtomicPtr::new(core::ptr::null_mut());

/// # Safety
/// `argv` is what C promises to `main`.
pub(super) unsafe fn set_arguments(argv: *mut *const c_char) {
    ARGV.store(argv, Relaxed);
}

/// The arguments, the image's name first. There are none in a kernel that the host launches itself.
pub fn args_raw() -> impl Iterator<Item = &'static CStr> {
    let argv = ARGV.load(Relaxed);
    // SAFETY: the array ends in null, and lasts with its strings as long as the program.
    (0..).map_while(move |index| unsafe {
        let argument = if argv.is_null() { return None } else { argv.add(index).read() };
        (!argument.is_null()).then(|| CStr::from_ptr(argument))
    })
}

/// The same as text. What is not UTF-8 becomes U+FFFD.
pub fn args() -> impl Iterator<Item = String> {
    args_raw().map(|argument| argument.to_string_lossy().into_owned())
}

/// The value of an environment variable. What is not UTF-8 becomes U+FFFD.
pub fn var(name: &str) -> Option<String> {
    let value = getenv(CString::new(name).ok()?.as_c_str().into());
    // SAFETY: `getenv` gives null or a string, which only unsafe code can change.
    (!value.is_null()).then(|| unsafe { CStr::from_ptr(value) }.to_string_lossy().into_owned())
}
