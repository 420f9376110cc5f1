//! Searching strings.

use core::ffi::{c_char, c_int};
use core::ptr;

use crate::runtime::ffi::Str;

/// The offset of the first copy of `needle`, with bytes compared after `fold`.
///
/// A rolling hash picks the places to compare, so the usual cost is linear and needs no table.
pub(super) fn find(
    haystack: impl Iterator<Item = u8> + Clone,
    needle: &[u8],
    fold: impl Fn(u8) -> u8 + Copy,
) -> Option<usize> {
    const BASE: u32 = 0x0100_0193;
    let roll = |hash: u32, byte: u8| hash.wrapping_mul(BASE).wrapping_add(fold(byte).into());
    let (mut window, mut ahead) = (haystack.clone(), haystack);
    let (mut wanted, mut hash, mut weight): (u32, u32, u32) = (0, 0, 1);
    for &byte in needle {
        (wanted, hash) = (roll(wanted, byte), roll(hash, ahead.next()?));
        weight = weight.wrapping_mul(BASE);
    }
    let mut offset: usize = 0;
    while hash != wanted || !window.clone().zip(needle).all(|(a, &b)| fold(a) == fold(b)) {
        let (entering, leaving) = (ahead.next()?, window.next()?);
        hash = roll(hash, entering).wrapping_sub(weight.wrapping_mul(fold(leaving).into()));
        offset += 1;
    }
    Some(offset)
}

/// `string` from its first byte that is in `set` or, if `members` is true, that is not.
pub(super) fn skip<'a>(string: Str<'a>, set: Str<'_>, members: bool) -> Str<'a> {
    string.skip_while(|byte| set.iter().any(|member| member == byte) == members)
}

/// GNU: finds the first `character`, or else the terminator.
#[unsafe(no_mangle)]
pub extern "C" fn strchrnul(string: Str<'_>, character: c_int) -> *mut c_char {
    string.skip_while(|byte| byte != character as u8).at(0)
}

/// C17: finds the first `character`.
#[unsafe(no_mangle)]
pub extern "C" fn strchr(string: Str<'_>, character: c_int) -> *mut c_char {
    let rest = string.skip_while(|byte| byte != character as u8);
    if rest.split_first().is_some() || character as u8 == 0 { rest.at(0) } else { ptr::null_mut() }
}

/// C17: finds the last `character`.
#[unsafe(no_mangle)]
pub extern "C" fn strrchr(string: Str<'_>, character: c_int) -> *mut c_char {
    let places = string.iter().chain([0]).enumerate();
    let found = places.filter(|&(_, byte)| byte == character as u8).last();
    found.map_or(ptr::null_mut(), |(index, _)| string.at(index))
}

/// C17: counts the leading bytes that are in `set`.
#[unsafe(no_mangle)]
pub extern "C" fn strspn(string: Str<'_>, set: Str<'_>) -> usize {
    skip(string, set, true).at(0).addr() - string.at(0).addr()
}

/// C17: counts the leading bytes that are not in `set`.
#[unsafe(no_mangle)]
pub extern "C" fn strcspn(string: Str<'_>, set: Str<'_>) -> usize {
    skip(string, set, false).at(0).addr() - string.at(0).addr()
}

/// C17: finds the first byte that is in `set`.
#[unsafe(no_mangle)]
pub extern "C" fn strpbrk(string: Str<'_>, set: Str<'_>) -> *mut c_char {
    let rest = skip(string, set, false);
    rest.split_first().map_or(ptr::null_mut(), |_| rest.at(0))
}

/// C17: finds the first copy of `needle`.
#[unsafe(no_mangle)]
pub extern "C" fn strstr(haystack: Str<'_>, needle: Str<'_>) -> *mut c_char {
    find(haystack.iter(), needle.bytes(), |byte| byte).map_or(ptr::null_mut(), |at| haystack.at(at))
}

/// GNU: finds the first copy of `needle`, in either case.
#[unsafe(no_mangle)]
pub extern "C" fn strcasestr(haystack: Str<'_>, needle: Str<'_>) -> *mut c_char {
    let found = find(haystack.iter(), needle.bytes(), |byte| byte.to_ascii_lowercase());
    found.map_or(ptr::null_mut(), |at| haystack.at(at))
}
