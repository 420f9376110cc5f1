//! The functions that return memory from the heap. They are apart so that the others need none.

use core::ffi::{VaList, c_char, c_int};
use core::mem::MaybeUninit;
use core::ptr;

use super::{read_until, vsnprintf};
use crate::errno::{ENOMEM, OrSetErrno};
use crate::runtime::ffi::{self, PrintFormat};
use crate::runtime::stream::File;
use crate::stdlib;
use crate::sys_types::ssize_t;

/// POSIX: reads up to and including `delimiter` into `*line`, which grows as needed.
///
/// # Safety
/// `*line` is null, or a block from `malloc` of at least `*size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getdelim(
    line: &mut *mut c_char,
    size: &mut usize,
    delimiter: c_int,
    file: &File,
) -> ssize_t {
    let (delimiter, mut length) = (delimiter as u8, 0_usize);
    if line.is_null() {
        *size = 0;
    }
    let outcome = file.reading(|state| {
        loop {
            if length + 1 >= *size {
                let larger = (*size * 2).max(120);
                // SAFETY: the caller vouches for the block.
                let moved = unsafe { stdlib::realloc(line.cast(), larger) };
                state.note(if moved.is_null() { Err(ENOMEM) } else { Ok(()) })?;
                (*line, *size) = (moved.cast(), larger);
            }
            // SAFETY: this is the rest of the block, less a byte for the terminator.
            let room = unsafe { ffi::bytes_mut(line.add(length), *size - 1 - length) };
            let count = read_until(state, delimiter, room)?;
            length += count;
            if count < room.len() || room.last() == Some(&delimiter) {
                return Ok(length);
            }
        }
    });
    match outcome.or_set_errno(0) {
        0 => -1,
        length => {
            // SAFETY: a byte was kept for it.
            unsafe { line.add(length).write(0) };
            length as ssize_t
        }
    }
}

/// POSIX: reads a whole line into `*line`, which grows as needed.
///
/// # Safety
/// As for [`getdelim`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getline(line: &mut *mut c_char, size: &mut usize, file: &File) -> ssize_t {
    // SAFETY: the caller makes the same promise.
    unsafe { getdelim(line, size, b'\n'.into(), file) }
}

/// POSIX: formats into a new block from the heap.
///
/// # Safety
/// The arguments match the format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vasprintf(
    text: &mut MaybeUninit<*mut c_char>,
    format: PrintFormat<'_>,
    arguments: VaList<'_>,
) -> c_int {
    // SAFETY: the caller vouches for the arguments, and no room is claimed.
    let length = unsafe { vsnprintf(ptr::null_mut(), 0, format, arguments.clone()) };
    let Ok(size) = usize::try_from(length).map(|length| length + 1) else { return -1 };
    let block = *text.write(stdlib::malloc(size).cast());
    // SAFETY: as above, and the block has that size.
    if block.is_null() { -1 } else { unsafe { vsnprintf(block, size, format, arguments) } }
}

/// POSIX: formats into a new block from the heap.
///
/// # Safety
/// The arguments match the format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn asprintf(
    text: &mut MaybeUninit<*mut c_char>,
    format: PrintFormat<'_>,
    arguments: ...
) -> c_int {
    // SAFETY: the caller makes the same promise.
    unsafe { vasprintf(text, format, arguments) }
}
