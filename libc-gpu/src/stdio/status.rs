//! A stream's indicators, and error messages.

use core::ffi::c_int;

use super::standard_error;
use crate::errno::{EBADF, ENOSYS, Errno, OrSetErrno};
use crate::runtime::ffi::Str;
use crate::runtime::host;
use crate::runtime::stream::File;
use crate::string::Description;

/// C17: has a read met the end of the file?
#[unsafe(no_mangle)]
pub extern "C" fn feof(file: &File) -> c_int {
    file.with(|state| state.at_end).into()
}

/// C17: has a read or a write failed?
#[unsafe(no_mangle)]
pub extern "C" fn ferror(file: &File) -> c_int {
    file.failed().into()
}

/// C17: clears both indicators.
#[unsafe(no_mangle)]
pub extern "C" fn clearerr(file: &File) {
    file.clear_indicators();
}

/// POSIX: a stream's descriptor.
#[unsafe(no_mangle)]
pub extern "C" fn fileno(file: &File) -> c_int {
    let descriptor = match file.with(|state| state.host_stream()) {
        Some(stream) if stream.is_standard() || host::is_extended() => Ok(stream.descriptor()),
        Some(_) => Err(ENOSYS),
        None => Err(EBADF),
    };
    descriptor.or_set_errno(-1)
}

/// C17: prints `prefix` and the text of `errno` on standard error.
#[unsafe(no_mangle)]
pub extern "C" fn perror(prefix: Option<Str<'_>>) {
    let prefix = prefix.map_or(&[][..], Str::bytes);
    let separator: &[u8] = if prefix.is_empty() { b"" } else { b": " };
    let description = Description::of(Errno::last());
    let [text, number] = description.pieces();
    standard_error().write_pieces(&[prefix, separator, text, number, b"\n"]).or_set_errno(());
}
