//! Between locales and their names.

use core::ffi::{CStr, c_char, c_int};

use super::{CATEGORIES, Locale};
use crate::runtime::ffi::Str;
use crate::runtime::sync::Mutex;
use crate::stdlib::getenv;

const PLAIN: &CStr = c"C";
const UTF8: &CStr = c"C.UTF-8";

/// The `categories` of the locale called `name`, if there is one. The others are C's.
#[inline(never)]
pub(super) fn find(categories: c_int, name: Str<'_>) -> Option<Locale> {
    let mut locale = Locale(0);
    for &(bit, category) in CATEGORIES.iter().filter(|(bit, _)| categories & bit != 0) {
        let utf8 = match name.bytes() {
            [] => native_is_utf8(category)?,
            [b'L', b'C', b'_', ..] => is_utf8(part(name.bytes(), category)?)?,
            name => is_utf8(name)?,
        };
        locale.0 |= if utf8 { bit } else { 0 };
    }
    Some(locale)
}

/// `None` for a locale that the library lacks.
fn is_utf8(name: &[u8]) -> Option<bool> {
    match name {
        b"C" | b"POSIX" => Some(false),
        [b'C', b'.', codeset @ ..] => names_utf8(codeset).then_some(true),
        _ => None,
    }
}

fn names_utf8(codeset: &[u8]) -> bool {
    codeset.iter().filter(|&&byte| byte != b'-').map(u8::to_ascii_lowercase).eq(*b"utf8")
}

/// The user's text is in UTF-8 whatever the language, so any such locale counts as C.UTF-8.
fn native_is_utf8(category: &CStr) -> Option<bool> {
    let value = [c"LC_ALL", category, c"LANG"].into_iter().find_map(|variable| {
        // SAFETY: `getenv` returns null or a string.
        unsafe { Str::new(getenv(variable.into())) }
            .map(Str::bytes)
            .filter(|value| !value.is_empty())
    });
    let Some(name) = value else { return Some(false) };
    let codeset = name.split(|&byte| byte == b'.' || byte == b'@').nth(1);
    if codeset.is_some_and(names_utf8) { Some(true) } else { is_utf8(name) }
}

/// The value for `category` in the name of a mixed locale: `LC_CTYPE=C.UTF-8;LC_NUMERIC=C;...`.
fn part<'a>(name: &'a [u8], category: &CStr) -> Option<&'a [u8]> {
    let mut entries = name.split(|&byte| byte == b';');
    entries.find_map(|entry| entry.strip_prefix(category.to_bytes())?.strip_prefix(b"="))
}

/// A name for those `categories` of `locale`. All mixed locales share one buffer for theirs.
pub(super) fn describe(categories: c_int, locale: Locale) -> *mut c_char {
    static MIXED: Mutex<[u8; 256]> = Mutex::new([0; _]);
    match locale.0 & categories {
        0 => PLAIN.as_ptr().cast_mut(),
        utf8 if utf8 == categories => UTF8.as_ptr().cast_mut(),
        utf8 => MIXED.with(|buffer| {
            let mut places = buffer.iter_mut();
            for (index, &(bit, category)) in (1..).zip(CATEGORIES) {
                let name = if utf8 & bit != 0 { UTF8 } else { PLAIN };
                let ending = if index == CATEGORIES.len() { b"\0" } else { b";" };
                for piece in [category.to_bytes(), b"=", name.to_bytes(), ending] {
                    piece.iter().zip(&mut places).for_each(|(&byte, place)| *place = byte);
                }
            }
            buffer.as_mut_ptr().cast()
        }),
    }
}
