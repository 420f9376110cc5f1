//! The names that `_FILE_OFFSET_BITS=64` gives, and the one behind glibc's inline `getline`.

use core::ffi::{c_char, c_int, c_void};
use core::mem::MaybeUninit;

use crate::fcntl::{self, O_CREAT};
use crate::runtime::ffi::Str;
use crate::runtime::stream::File;
use crate::runtime::variadic::Variadic;
use crate::sys_stat::{self, stat};
use crate::sys_types::{mode_t, off_t, ssize_t};
use crate::{stdio, unistd};

macro_rules! aliases {
    ($($alias:ident = $function:path, ($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, reason = "some of the functions are safe")]
        unsafe extern "C" fn $alias($($parameter: $type),*) -> $result {
            // SAFETY: the caller makes the promises of the function itself.
            unsafe { $function($($parameter),*) }
        }
    )*};
}

aliases! {
    fopen64 = stdio::fopen, (path: Str<'_>, mode: Str<'_>) -> Option<&'static File>;
    tmpfile64 = stdio::tmpfile, () -> Option<&'static File>;
    fseeko64 = stdio::fseeko, (file: &File, offset: off_t, whence: c_int) -> c_int;
    ftello64 = stdio::ftello, (file: &File) -> off_t;
    lseek64 = unistd::lseek, (descriptor: c_int, offset: off_t, whence: c_int) -> off_t;
    pread64 = unistd::pread, (descriptor: c_int, buffer: *mut c_void, size: usize, offset: off_t) -> ssize_t;
    pwrite64 = unistd::pwrite, (descriptor: c_int, data: *const c_void, size: usize, offset: off_t) -> ssize_t;
    stat64 = sys_stat::stat, (path: Str<'_>, status: &mut MaybeUninit<stat>) -> c_int;
    fstat64 = sys_stat::fstat, (descriptor: c_int, status: &mut MaybeUninit<stat>) -> c_int;
    __getdelim = stdio::getdelim, (line: &mut *mut c_char, size: &mut usize, delimiter: c_int, file: &File) -> ssize_t;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: Str<'_>, flags: c_int, rest: ...) -> c_int {
    // SAFETY: as with `open`, the mode is read only if the caller has promised it.
    let mut rest = unsafe { Variadic::new(&rest) };
    fcntl::open_descriptor(
        path,
        flags,
        if flags & O_CREAT == 0 { 0 } else { rest.take(4) as mode_t },
    )
}
