//! What `_FORTIFY_SOURCE` makes of a call whose destination has a known size, here called `room`.

use core::ffi::{c_char, c_int, c_void};

use super::check_room;
use crate::runtime::ffi::Str;
use crate::runtime::stream::File;
use crate::string::{self, strlen, strnlen};
use crate::sys_types::{off_t, ssize_t};
use crate::{fcntl, stdio, unistd};

/// Defines `__NAME_chk`, which calls `NAME` if the bytes that it needs fit.
macro_rules! checked {
    ($($module:ident::$name:ident($($before:ident: $a:ty),* $(; $($after:ident: $b:ty),*)?) -> $result:ty = $needed:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn ${concat(__, $name, _chk)}($($before: $a,)* room: usize, $($($after: $b),*)?) -> $result {
            // SAFETY: the caller makes the promises of the function itself, but for the room.
            unsafe {
                check_room($needed, room);
                $module::$name($($before,)* $($($after),*)?)
            }
        }
    )*};
}

checked! {
    string::memcpy(target: *mut c_void, source: *const c_void, size: usize) -> *mut c_void = size;
    string::memmove(target: *mut c_void, source: *const c_void, size: usize) -> *mut c_void = size;
    string::mempcpy(target: *mut c_void, source: *const c_void, size: usize) -> *mut c_void = size;
    string::memset(target: *mut c_void, value: c_int, size: usize) -> *mut c_void = size;
    string::strcpy(target: *mut c_char, source: Str<'_>) -> *mut c_char = strlen(source) + 1;
    string::stpcpy(target: *mut c_char, source: Str<'_>) -> *mut c_char = strlen(source) + 1;
    string::strncpy(target: *mut c_char, source: *const c_char, size: usize) -> *mut c_char = size;
    string::stpncpy(target: *mut c_char, source: *const c_char, size: usize) -> *mut c_char = size;
    string::strcat(target: *mut c_char, source: Str<'_>) -> *mut c_char =
        strnlen(target, usize::MAX) + strlen(source) + 1;
    string::strncat(target: *mut c_char, source: *const c_char, limit: usize) -> *mut c_char =
        strnlen(target, usize::MAX) + strnlen(source, limit) + 1;
    stdio::fgets(line: *mut c_char; size: c_int, file: &File) -> *mut c_char = size.max(0) as usize;
    stdio::fread(items: *mut c_void; size: usize, count: usize, file: &File) -> usize =
        size.saturating_mul(count);
    unistd::read(descriptor: c_int, buffer: *mut c_void, size: usize) -> ssize_t = size;
    unistd::pread(descriptor: c_int, buffer: *mut c_void, size: usize, offset: off_t) -> ssize_t = size;
}

/// `open` with no mode.
#[unsafe(no_mangle)]
extern "C" fn __open_2(path: Str<'_>, flags: c_int) -> c_int {
    fcntl::open_descriptor(path, flags, 0)
}
