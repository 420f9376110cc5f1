//! Multibyte text. Neither locale has shift states, so these keep none and any thread may call them.

use core::ffi::{c_char, c_int};
use core::mem::MaybeUninit;

use crate::errno::EILSEQ;
use crate::locale;
use crate::runtime::ffi::Str;
use crate::runtime::multibyte::INCOMPLETE;
use crate::runtime::text::{Text, WideStr, wchar_t};
use crate::wchar::{self, mbstate_t};

/// `MB_CUR_MAX`, under glibc's name.
#[unsafe(no_mangle)]
pub extern "C" fn __ctype_get_mb_cur_max() -> usize {
    locale::encoding().longest()
}

/// C17: the length of a multibyte character.
///
/// # Safety
/// As for `mbtowc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mblen(bytes: *const c_char, size: usize) -> c_int {
    // SAFETY: the caller makes the same promise.
    unsafe { mbtowc(None, bytes, size) }
}

/// C17: reads a multibyte character.
///
/// # Safety
/// `bytes` is null, or readable up to `size` bytes or the end of the character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mbtowc(
    wide: Option<&mut MaybeUninit<wchar_t>>,
    bytes: *const c_char,
    size: usize,
) -> c_int {
    // SAFETY: the caller makes the same promise.
    let length = unsafe { wchar::mbrtowc(wide, bytes, size, Some(&mut mbstate_t::default())) };
    if length == INCOMPLETE {
        EILSEQ.set();
        return -1;
    }
    length as c_int
}

/// C17: writes a multibyte character.
///
/// # Safety
/// `bytes` is null or has room for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wctomb(bytes: *mut c_char, wide: wchar_t) -> c_int {
    if bytes.is_null() {
        return 0;
    }
    // SAFETY: the caller makes the same promise.
    unsafe { wchar::wcrtomb(bytes, wide, Some(&mut mbstate_t::default())) as c_int }
}

/// C17: converts a multibyte string to at most `size` wide characters.
///
/// # Safety
/// `target` is null or has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mbstowcs(target: *mut wchar_t, source: Str<'_>, size: usize) -> usize {
    let mut source = source.at(0).cast_const();
    // SAFETY: the source is a string, and the caller vouches for the room.
    unsafe { wchar::mbsrtowcs(target, &mut source, size, Some(&mut mbstate_t::default())) }
}

/// C17: converts a wide string to at most `size` bytes.
///
/// # Safety
/// `target` is null or has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wcstombs(target: *mut c_char, source: WideStr<'_>, size: usize) -> usize {
    // SAFETY: the source is a string, and the caller vouches for the room.
    unsafe { wchar::wcsrtombs(target, &mut source.at(0).cast_const(), size, None) }
}
