//! `malloc` as Rust's global allocator.

use alloc::alloc::{GlobalAlloc, Layout};

use gpu_heap::MIN_ALIGN;

use crate::stdlib::{aligned_alloc, free, realloc};

struct Malloc;

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

// SAFETY: C's functions give blocks of the size and the alignment asked for, or null.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        aligned_alloc(layout.align(), layout.size()).cast()
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller gives up a block of ours.
        unsafe { free(block.cast()) };
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller owns the block and asks for some bytes. The copy fits both blocks.
        unsafe {
            if layout.align() <= MIN_ALIGN {
                return realloc(block.cast(), size).cast();
            }
            let moved: *mut u8 = aligned_alloc(layout.align(), size).cast();
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                free(block.cast());
            }
            moved
        }
    }
}
