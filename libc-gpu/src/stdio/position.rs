//! A stream's position.

use core::ffi::{c_int, c_long};
use core::mem::MaybeUninit;

use super::SEEK_SET;
use crate::errno::{self, OrSetErrno};
use crate::runtime::stream::{File, State};
use crate::sys_types::off_t;

/// A position that `fgetpos` has saved.
#[repr(C)]
pub struct fpos_t {
    __offset: c_long,
}

/// C17: moves a stream.
#[unsafe(no_mangle)]
pub extern "C" fn fseek(file: &File, offset: c_long, whence: c_int) -> c_int {
    errno::status(file.with(|state| state.seek(offset, whence)))
}

/// POSIX: as `fseek`.
#[unsafe(no_mangle)]
pub extern "C" fn fseeko(file: &File, offset: off_t, whence: c_int) -> c_int {
    fseek(file, offset, whence)
}

/// C17: a stream's position.
#[unsafe(no_mangle)]
pub extern "C" fn ftell(file: &File) -> c_long {
    file.with(State::position).or_set_errno(-1)
}

/// POSIX: as `ftell`.
#[unsafe(no_mangle)]
pub extern "C" fn ftello(file: &File) -> off_t {
    ftell(file)
}

/// C17: moves a stream to its start and clears its indicators.
#[unsafe(no_mangle)]
pub extern "C" fn rewind(file: &File) {
    fseek(file, 0, SEEK_SET);
    file.clear_indicators();
}

/// C17: saves a stream's position.
#[unsafe(no_mangle)]
pub extern "C" fn fgetpos(file: &File, position: &mut MaybeUninit<fpos_t>) -> c_int {
    errno::status(file.with(State::position).map(|__offset| position.write(fpos_t { __offset })))
}

/// C17: returns to a saved position.
#[unsafe(no_mangle)]
pub extern "C" fn fsetpos(file: &File, position: &fpos_t) -> c_int {
    fseek(file, position.__offset, SEEK_SET)
}
