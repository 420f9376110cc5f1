//! `fcntl.h`.

use core::ffi::c_int;

use rpc_proto::message::Stream;

use crate::errno::{ENOSYS, OrSetErrno};
use crate::runtime::ffi::Str;
use crate::runtime::host;
use crate::runtime::variadic::Variadic;
use crate::sys_types::mode_t;

/// For reading only.
pub const O_RDONLY: c_int = 0;
/// For writing only.
pub const O_WRONLY: c_int = 1;
/// For both.
pub const O_RDWR: c_int = 2;
/// The bits that hold one of those three.
pub const O_ACCMODE: c_int = 3;
/// Makes the file if it is missing.
pub const O_CREAT: c_int = 0o100;
/// With [`O_CREAT`], fails if it is not.
pub const O_EXCL: c_int = 0o200;
/// Has no effect.
pub const O_NOCTTY: c_int = 0o400;
/// Empties the file.
pub const O_TRUNC: c_int = 0o1000;
/// Every write goes to the end.
pub const O_APPEND: c_int = 0o2000;
/// Calls that would wait fail instead.
pub const O_NONBLOCK: c_int = 0o4000;
/// Fails unless the path names a directory.
pub const O_DIRECTORY: c_int = 0o200_000;
/// Fails if the path names a symbolic link.
pub const O_NOFOLLOW: c_int = 0o400_000;
/// Always in effect: the commands of `system` inherit no file.
pub const O_CLOEXEC: c_int = 0o2_000_000;
/// A write returns only when its data is on the disk.
pub const O_SYNC: c_int = 0o4_010_000;

pub(crate) fn open_descriptor(path: Str<'_>, flags: c_int, mode: mode_t) -> c_int {
    // A stock server's handles are pointers, which no descriptor can hold.
    let stream = if host::is_extended() { host::open(path, flags, mode) } else { Err(ENOSYS) };
    stream.map(Stream::descriptor).or_set_errno(-1)
}

/// POSIX: opens a file. Descriptors count up from 3 and are never reused.
///
/// # Safety
/// With [`O_CREAT`], a `mode_t` follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn open(path: Str<'_>, flags: c_int, rest: ...) -> c_int {
    // SAFETY: the mode is read only if the caller has promised it.
    let mut rest = unsafe { Variadic::new(&rest) };
    open_descriptor(path, flags, if flags & O_CREAT == 0 { 0 } else { rest.take(4) as mode_t })
}

/// POSIX: makes or empties a file, and opens it for writing.
#[unsafe(no_mangle)]
pub extern "C" fn creat(path: Str<'_>, mode: mode_t) -> c_int {
    open_descriptor(path, O_WRONLY | O_CREAT | O_TRUNC, mode)
}
