//! `malloc.h`.

use core::ffi::c_void;
use core::ptr::NonNull;

use crate::stdlib;
pub use crate::stdlib::{calloc, free, malloc, realloc, reallocarray};

/// GNU: allocates a block at a multiple of `alignment`, which is rounded up to a power of two.
#[unsafe(no_mangle)]
pub extern "C" fn memalign(alignment: usize, size: usize) -> *mut c_void {
    stdlib::aligned_alloc(alignment.checked_next_power_of_two().unwrap_or(0), size)
}

/// GNU: the number of bytes that a block holds, or 0 for null.
///
/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn malloc_usable_size(block: *mut c_void) -> usize {
    // SAFETY: the caller keeps the block live.
    NonNull::new(block.cast()).map_or(0, |block| unsafe { stdlib::usable_size(block) })
}
