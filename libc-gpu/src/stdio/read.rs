//! Unformatted input.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;

use super::{EOF, standard_input};
use crate::errno::{Errno, OrSetErrno};
use crate::runtime::ffi;
use crate::runtime::stream::{File, State};

/// C17: reads up to `count` items of `size` bytes, and returns how many are whole.
///
/// # Safety
/// `items` has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fread(
    items: *mut c_void,
    size: usize,
    count: usize,
    file: &File,
) -> usize {
    // SAFETY: the caller vouches for the room.
    let buffer = unsafe { ffi::bytes_mut(items, size * count) };
    let mut filled: usize = 0;
    file.reading(|state| {
        while let Some(rest @ [_, ..]) = buffer.get_mut(filled..) {
            match state.read_some(rest).or_set_errno(0) {
                0 => break,
                count => filled += count,
            }
        }
    });
    filled.checked_div(size).unwrap_or(0)
}

/// C17: reads a byte.
#[unsafe(no_mangle)]
pub extern "C" fn fgetc(file: &File) -> c_int {
    file.reading(State::read_byte).or_set_errno(None).map_or(EOF, c_int::from)
}

/// C17: as `fgetc`.
#[unsafe(no_mangle)]
pub extern "C" fn getc(file: &File) -> c_int {
    fgetc(file)
}

/// C17: reads a byte from standard input.
#[unsafe(no_mangle)]
pub extern "C" fn getchar() -> c_int {
    fgetc(standard_input())
}

/// C17: makes `character` the next to be read. A stream takes at least eight.
#[unsafe(no_mangle)]
pub extern "C" fn ungetc(character: c_int, file: &File) -> c_int {
    let byte = character as u8;
    if character != EOF && file.with(|state| state.push_back(byte)) { byte.into() } else { EOF }
}

/// Reads until `into` is full, the file ends or `delimiter` has been read. Returns the count.
pub(super) fn read_until(
    state: &mut State,
    delimiter: u8,
    into: &mut [u8],
) -> Result<usize, Errno> {
    let mut count: usize = 0;
    for place in into {
        let Some(byte) = state.read_byte()? else { break };
        *place = byte;
        count += 1;
        if byte == delimiter {
            break;
        }
    }
    Ok(count)
}

/// C17: reads a line, or as much of it as fits `size` bytes with a terminator.
///
/// # Safety
/// `line` has room for `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fgets(line: *mut c_char, size: c_int, file: &File) -> *mut c_char {
    let Ok(room) = usize::try_from(i64::from(size) - 1) else { return ptr::null_mut() };
    // SAFETY: the caller vouches for the room.
    let buffer = unsafe { ffi::bytes_mut(line, room) };
    let count = file.reading(|state| read_until(state, b'\n', buffer)).or_set_errno(0);
    if count == 0 && room != 0 {
        return ptr::null_mut();
    }
    // SAFETY: `count` is below `size`.
    unsafe { line.add(count).write(0) };
    line
}
