//! Blocks of bytes. Each function is unsafe because its blocks must have the sizes that it is told.
//!
//! `core` compares slices by calling `memcmp`, so nothing here may do that.
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::ptr;

use rpc_proto::Unit;

use crate::runtime::ffi;

const UNIT: usize = size_of::<Unit>();

/// Calls `step(offset, whole)` for pieces that cover `size` bytes at `target`, in rising order or
/// else in falling order. A piece is one byte or, if `wide` allows it, a `whole` aligned [`Unit`].
#[inline(always)]
fn each_piece(target: usize, size: usize, wide: bool, rising: bool, step: impl Fn(usize, bool)) {
    let mut done: usize = 0;
    while done < size {
        let edge = if rising { done } else { size - done };
        let whole = wide && size - done >= UNIT && (target + edge).is_multiple_of(UNIT);
        let length = if whole { UNIT } else { 1 };
        step(if rising { edge } else { edge - length }, whole);
        done += length;
    }
}

#[inline(always)]
unsafe fn copy(target: *mut c_void, source: *const c_void, size: usize, rising: bool) {
    let wide = target.addr() % UNIT == source.addr() % UNIT;
    // SAFETY: every piece lies in both blocks, and a whole one is aligned in both.
    each_piece(target.addr(), size, wide, rising, |offset, whole| unsafe {
        let (target, source) = (target.byte_add(offset), source.byte_add(offset));
        if whole {
            target.cast::<MaybeUninit<Unit>>().write(source.cast::<MaybeUninit<Unit>>().read());
        } else {
            target.cast::<MaybeUninit<u8>>().write(source.cast::<MaybeUninit<u8>>().read());
        }
    });
}

/// C17: copies between blocks that do not overlap.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn memcpy(
    target: *mut c_void,
    source: *const c_void,
    size: usize,
) -> *mut c_void {
    // SAFETY: the caller vouches for the blocks.
    unsafe { copy(target, source, size, true) };
    target
}

/// C17: copies between blocks that may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memmove(
    target: *mut c_void,
    source: *const c_void,
    size: usize,
) -> *mut c_void {
    // SAFETY: the caller vouches for the blocks. In this order no byte is written before it is read.
    unsafe { copy(target, source, size, target.addr() < source.addr()) };
    target
}

/// GNU: as `memcpy`, but returns the end of the copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mempcpy(
    target: *mut c_void,
    source: *const c_void,
    size: usize,
) -> *mut c_void {
    // SAFETY: the caller vouches for the blocks.
    unsafe { memcpy(target, source, size).byte_add(size) }
}

/// C23: copies up to and including `stop`, and returns what follows its copy, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memccpy(
    target: *mut c_void,
    source: *const c_void,
    stop: c_int,
    size: usize,
) -> *mut c_void {
    // SAFETY: the caller vouches for the blocks, as far as `stop`.
    unsafe {
        let found = memchr(source, stop, size);
        let length = if found.is_null() { size } else { found.addr() - source.addr() + 1 };
        let end = mempcpy(target, source, length);
        if found.is_null() { ptr::null_mut() } else { end }
    }
}

/// C17: fills a block with one byte.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn memset(target: *mut c_void, value: c_int, size: usize) -> *mut c_void {
    let half = u64::from(value as u8) * 0x0101_0101_0101_0101;
    // SAFETY: every piece lies in the block, and a whole one is aligned.
    each_piece(target.addr(), size, true, true, |offset, whole| unsafe {
        if whole {
            target.byte_add(offset).cast::<Unit>().write(Unit::from(half) << 64 | Unit::from(half));
        } else {
            target.byte_add(offset).cast::<u8>().write(value as u8);
        }
    });
    target
}

/// C17: compares blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, size: usize) -> c_int {
    // SAFETY: the caller vouches for the blocks.
    let (left, right) = unsafe { (ffi::bytes(left, size), ffi::bytes(right, size)) };
    super::difference(left.iter().copied(), right.iter().copied())
}

/// C17: finds the first `value`. It reads no further, so `size` may exceed the block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memchr(block: *const c_void, value: c_int, size: usize) -> *mut c_void {
    let mut places = (0..size).map(|offset| block.wrapping_byte_add(offset).cast_mut());
    // SAFETY: the caller vouches for the block, as far as `value`.
    places.find(|place| unsafe { place.cast::<u8>().read() } == value as u8).unwrap_or_default()
}

/// GNU: finds the last `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memrchr(block: *const c_void, value: c_int, size: usize) -> *mut c_void {
    // SAFETY: the caller vouches for the block.
    let found = unsafe { ffi::bytes(block, size) }.iter().rfind(|&&byte| byte == value as u8);
    found.map_or(ptr::null_mut(), |byte| ptr::from_ref(byte).cast_mut().cast())
}

/// POSIX: finds the first copy of `needle`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memmem(
    haystack: *const c_void,
    haystack_size: usize,
    needle: *const c_void,
    needle_size: usize,
) -> *mut c_void {
    // SAFETY: the caller vouches for the blocks.
    let (bytes, needle) =
        unsafe { (ffi::bytes(haystack, haystack_size), ffi::bytes(needle, needle_size)) };
    let found = super::find(bytes.iter().copied(), needle, |byte| byte);
    found.map_or(ptr::null_mut(), |offset| haystack.wrapping_byte_add(offset).cast_mut())
}
