//! Copies of strings on the heap.

use core::ffi::c_char;

use super::write_terminated;
use crate::runtime::ffi::{self, Str};
use crate::stdlib;

fn duplicate(bytes: &[u8]) -> *mut c_char {
    let copy: *mut c_char = stdlib::malloc(bytes.len() + 1).cast();
    if !copy.is_null() {
        // SAFETY: the block has room for the bytes and a terminator.
        unsafe { write_terminated(copy, bytes) };
    }
    copy
}

/// C23: copies a string to the heap.
#[unsafe(no_mangle)]
pub extern "C" fn strdup(string: Str<'_>) -> *mut c_char {
    duplicate(string.bytes())
}

/// C23: copies at most `limit` bytes of a string to the heap.
///
/// # Safety
/// It is terminated or has that many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strndup(string: *const c_char, limit: usize) -> *mut c_char {
    // SAFETY: the caller vouches for the string.
    duplicate(unsafe { ffi::bounded(string, limit) })
}
