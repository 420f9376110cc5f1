//! Unformatted wide input and output.

use core::cmp::Ordering;
use core::ffi::c_int;
use core::ptr;

use c_format::WideSink;

use super::{WEOF, wint_t};
use crate::errno::{Errno, OrSetErrno};
use crate::runtime::stream::{File, State};
use crate::runtime::text::{WideStr, wchar_t};
use crate::stdio::{EOF, standard_input, standard_output};

/// C17: makes an unused stream wide or narrow by the sign of `mode`, and returns which it is.
#[unsafe(no_mangle)]
pub extern "C" fn fwide(file: &File, mode: c_int) -> c_int {
    file.orient(mode.cmp(&0)) as c_int
}

/// C17: reads a wide character.
#[unsafe(no_mangle)]
pub extern "C" fn fgetwc(file: &File) -> wint_t {
    file.reading_wide(State::read_wide).or_set_errno(None).map_or(WEOF, u32::cast_signed)
}

/// C17: as `fgetwc`.
#[unsafe(no_mangle)]
pub extern "C" fn getwc(file: &File) -> wint_t {
    fgetwc(file)
}

/// C17: reads a wide character from standard input.
#[unsafe(no_mangle)]
pub extern "C" fn getwchar() -> wint_t {
    fgetwc(standard_input())
}

/// C17: makes `wide`, a character of the locale, the next to be read. A stream takes at least two.
#[unsafe(no_mangle)]
pub extern "C" fn ungetwc(wide: wint_t, file: &File) -> wint_t {
    file.orient(Ordering::Greater);
    if file.with(|state| state.push_back_wide(wide as u32)) { wide } else { WEOF }
}

/// C17: reads a line, or as much of it as fits `size` wide characters with a terminator.
///
/// # Safety
/// `line` has room for that many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fgetws(line: *mut wchar_t, size: c_int, file: &File) -> *mut wchar_t {
    let Ok(room) = usize::try_from(i64::from(size) - 1) else { return ptr::null_mut() };
    let read = |state: &mut State| -> Result<usize, Errno> {
        let mut count: usize = 0;
        while count < room
            && let Some(character) = state.read_wide()?
        {
            // SAFETY: `count` is below `size`.
            unsafe { line.add(count).write(character as wchar_t) };
            count += 1;
            if character == b'\n'.into() {
                break;
            }
        }
        Ok(count)
    };
    let count = file.reading_wide(read).or_set_errno(0);
    if count == 0 && room != 0 {
        return ptr::null_mut();
    }
    // SAFETY: as above.
    unsafe { line.add(count).write(0) };
    line
}

#[inline(never)]
fn write(file: &File, text: &[u32]) -> Result<(), Errno> {
    file.print_wide(|spool| text.iter().for_each(|&character| spool.put_wide(character)))
}

/// C17: writes a wide string.
#[unsafe(no_mangle)]
pub extern "C" fn fputws(text: WideStr<'_>, file: &File) -> c_int {
    write(file, text.units()).map(|()| 1).or_set_errno(EOF)
}

/// C17: writes a wide character.
#[unsafe(no_mangle)]
pub extern "C" fn fputwc(wide: wchar_t, file: &File) -> wint_t {
    write(file, &[wide as u32]).map(|()| wide).or_set_errno(WEOF)
}

/// C17: as `fputwc`.
#[unsafe(no_mangle)]
pub extern "C" fn putwc(wide: wchar_t, file: &File) -> wint_t {
    fputwc(wide, file)
}

/// C17: writes a wide character to standard output.
#[unsafe(no_mangle)]
pub extern "C" fn putwchar(wide: wchar_t) -> wint_t {
    fputwc(wide, standard_output())
}
