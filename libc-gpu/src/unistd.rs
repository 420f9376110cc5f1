//! `unistd.h`.

use core::ffi::{c_int, c_void};

use rpc_proto::Opcode;
use rpc_proto::message::Stream;

use crate::errno::{self, EBADF, EINVAL, Errno, OrSetErrno};
pub use crate::getopt::{getopt, optarg, opterr, optind, optopt};
use crate::runtime::ffi::{self, Str};
use crate::runtime::{ending, host};
pub use crate::stdio::{SEEK_CUR, SEEK_END, SEEK_SET};
use crate::sys_types::{off_t, ssize_t};

/// Standard input.
pub const STDIN_FILENO: c_int = 0;
/// Standard output.
pub const STDOUT_FILENO: c_int = 1;
/// Standard error.
pub const STDERR_FILENO: c_int = 2;
/// For [`access`]: does it exist?
pub const F_OK: c_int = 0;
/// For [`access`]: may it be run?
pub const X_OK: c_int = 1;
/// For [`access`]: may it be written?
pub const W_OK: c_int = 2;
/// For [`access`]: may it be read?
pub const R_OK: c_int = 4;

/// The host's stream for `descriptor`. A stock server would take an unknown one for a pointer.
pub(crate) fn stream_of(descriptor: c_int) -> Result<Stream, Errno> {
    let stream = Stream::from_descriptor(descriptor);
    if stream.is_standard() || host::is_extended() { Ok(stream) } else { Err(EBADF) }
}

/// Makes a call of the extension that takes a path and a number.
pub(crate) fn call_on_path(opcode: Opcode, path: Str<'_>, argument: u64) -> c_int {
    errno::status(host::call(opcode, [argument, 0, 0], path.bytes(), &mut []))
}

fn count(outcome: Result<usize, Errno>) -> ssize_t {
    outcome.map(|count| count as ssize_t).or_set_errno(-1)
}

fn position(offset: off_t) -> Result<u64, Errno> {
    offset.try_into().map_err(|_| EINVAL)
}

/// POSIX: reads up to `size` bytes.
///
/// # Safety
/// `buffer` has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn read(descriptor: c_int, buffer: *mut c_void, size: usize) -> ssize_t {
    // SAFETY: the caller vouches for the buffer.
    let buffer = unsafe { ffi::bytes_mut(buffer, size) };
    count(stream_of(descriptor).and_then(|stream| host::read(stream, buffer)))
}

/// POSIX: reads up to `size` bytes at `offset`.
///
/// # Safety
/// `buffer` has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pread(
    descriptor: c_int,
    buffer: *mut c_void,
    size: usize,
    offset: off_t,
) -> ssize_t {
    // SAFETY: the caller vouches for the buffer.
    let buffer = unsafe { ffi::bytes_mut(buffer, size) };
    let stream = Stream::from_descriptor(descriptor);
    count(position(offset).and_then(|offset| host::read_at(stream, buffer, offset)))
}

/// POSIX: writes up to `size` bytes.
///
/// # Safety
/// `data` holds them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn write(descriptor: c_int, data: *const c_void, size: usize) -> ssize_t {
    // SAFETY: the caller vouches for the data.
    let data = unsafe { ffi::bytes(data, size) };
    count(stream_of(descriptor).and_then(|stream| host::write(stream, data)))
}

/// POSIX: writes up to `size` bytes at `offset`.
///
/// # Safety
/// `data` holds them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pwrite(
    descriptor: c_int,
    data: *const c_void,
    size: usize,
    offset: off_t,
) -> ssize_t {
    // SAFETY: the caller vouches for the data.
    let data = unsafe { ffi::bytes(data, size) };
    let stream = Stream::from_descriptor(descriptor);
    count(position(offset).and_then(|offset| host::write_at(stream, data, offset)))
}

/// POSIX: moves a descriptor's position, and returns it.
#[unsafe(no_mangle)]
pub extern "C" fn lseek(descriptor: c_int, offset: off_t, whence: c_int) -> off_t {
    let position = stream_of(descriptor).and_then(|stream| host::seek(stream, offset, whence));
    position.map(|position| position as off_t).or_set_errno(-1)
}

/// POSIX: cuts a file, or extends it with zeros.
#[unsafe(no_mangle)]
pub extern "C" fn ftruncate(descriptor: c_int, length: off_t) -> c_int {
    let stream = Stream::from_descriptor(descriptor);
    let truncate =
        |length: u64| host::call(Opcode::SYS_TRUNCATE, [stream.0, length, 0], &[], &mut []);
    errno::status(position(length).and_then(truncate))
}

/// POSIX: closes a descriptor.
#[unsafe(no_mangle)]
pub extern "C" fn close(descriptor: c_int) -> c_int {
    errno::status(stream_of(descriptor).and_then(host::close))
}

/// POSIX: is the descriptor a terminal?
#[unsafe(no_mangle)]
pub extern "C" fn isatty(descriptor: c_int) -> c_int {
    let stream = Stream::from_descriptor(descriptor);
    host::call(Opcode::SYS_ISATTY, [stream.0, 0, 0], &[], &mut []).map(|_| 1).or_set_errno(0)
}

/// POSIX: deletes a file.
#[unsafe(no_mangle)]
pub extern "C" fn unlink(path: Str<'_>) -> c_int {
    call_on_path(Opcode::SYS_UNLINK, path, 0)
}

/// POSIX: deletes an empty directory.
#[unsafe(no_mangle)]
pub extern "C" fn rmdir(path: Str<'_>) -> c_int {
    call_on_path(Opcode::SYS_RMDIR, path, 0)
}

/// POSIX: checks that a file exists, or may be read, written or run.
#[unsafe(no_mangle)]
pub extern "C" fn access(path: Str<'_>, what: c_int) -> c_int {
    call_on_path(Opcode::SYS_ACCESS, path, what as u64)
}

/// POSIX: waits. No signal can interrupt it, so no seconds remain.
#[unsafe(no_mangle)]
pub extern "C" fn sleep(seconds: core::ffi::c_uint) -> core::ffi::c_uint {
    crate::time::wait(u64::from(seconds) * 1_000_000_000);
    0
}

/// POSIX: waits.
#[unsafe(no_mangle)]
pub extern "C" fn usleep(microseconds: crate::sys_types::useconds_t) -> c_int {
    crate::time::wait(u64::from(microseconds) * 1000);
    0
}

/// POSIX: ends the program at once.
#[unsafe(no_mangle)]
pub extern "C" fn _exit(status: c_int) -> ! {
    ending::tell_host(Opcode::EXIT, status).halt()
}
