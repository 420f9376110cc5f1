//! Cutting strings into tokens. Each function is unsafe because it writes to the string, which is
//! the one passed now or, after null, the one that the last call left unfinished.
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use core::ffi::c_char;
use core::mem::MaybeUninit;
use core::ptr;

use super::{skip, strpbrk};
use crate::runtime::ffi::Str;
use crate::runtime::per_thread::per_thread;

per_thread! {
    static UNFINISHED: MaybeUninit<*mut c_char>;
}

/// GNU: cuts off `*rest` up to its first delimiter, even if that leaves an empty token.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strsep(rest: &mut *mut c_char, delimiters: Str<'_>) -> *mut c_char {
    let token = *rest;
    // SAFETY: the caller vouches for the string, and a delimiter is not its terminator.
    unsafe {
        *rest = Str::new(token).map_or(ptr::null_mut(), |token| strpbrk(token, delimiters));
        if !rest.is_null() {
            rest.write(0);
            *rest = rest.add(1);
        }
    }
    token
}

/// POSIX: cuts off the next token, and keeps its place in `rest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strtok_r(
    string: *mut c_char,
    delimiters: Str<'_>,
    rest: &mut MaybeUninit<*mut c_char>,
) -> *mut c_char {
    // SAFETY: the caller vouches for the string, or else for what an earlier call left in `rest`.
    unsafe {
        let start = Str::new(if string.is_null() { rest.assume_init() } else { string });
        let token = start.map(|start| skip(start, delimiters, true));
        let token = token.filter(|token| token.split_first().is_some());
        strsep(rest.write(token.map_or(ptr::null_mut(), |token| token.at(0))), delimiters)
    }
}

/// C17: cuts off the next token. Each thread has its own place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strtok(string: *mut c_char, delimiters: Str<'_>) -> *mut c_char {
    // SAFETY: the element is this thread's, and the caller makes the same promise.
    unsafe { strtok_r(string, delimiters, &mut *UNFINISHED.get()) }
}
