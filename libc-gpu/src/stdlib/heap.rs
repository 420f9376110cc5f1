//! The heap.

use core::ffi::c_void;
use core::ptr::{self, NonNull};

use gpu_heap::{Heap, Misuse};
use rpc_proto::image::HeapRegion;

use crate::arch::emulator;
use crate::errno::{ENOMEM, OrSetErrno};
use crate::runtime::ending;
use crate::{arch, string};

#[unsafe(no_mangle)]
static mut __libc_gpu_heap: HeapRegion = HeapRegion { base: 0, size: 0 };

fn heap() -> Heap {
    // SAFETY: only the loader writes the region, which is zeroed memory that nothing else uses.
    unsafe { Heap::over(__libc_gpu_heap.base as *mut u8, __libc_gpu_heap.size as usize) }
}

/// A block that the emulator has yet to be told about.
#[inline(never)]
fn take(size: usize, align: usize) -> Option<NonNull<u8>> {
    heap().allocate(arch::active_lanes(), size, align)
}

/// A block from the heap. It leaves `errno` alone.
pub(crate) fn allocate(size: usize, align: usize) -> Option<NonNull<u8>> {
    take(size, align).map(|block| emulator::allocated(block, size))
}

fn misused(misuse: Misuse) -> ! {
    let message: &[u8] = match misuse {
        Misuse::DoubleFree => b"free(): double free\n",
        Misuse::NotAllocated => b"free(): invalid pointer\n",
    };
    ending::abort(&[message]).halt()
}

/// C17: allocates a block.
#[unsafe(no_mangle)]
pub extern "C" fn malloc(size: usize) -> *mut c_void {
    allocate(size, 1).map(|block| block.as_ptr().cast()).ok_or(ENOMEM).or_set_errno(ptr::null_mut())
}

/// C17: allocates a block of zeros.
#[unsafe(no_mangle)]
pub extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let size = count.saturating_mul(size);
    let cleared = take(size, 1).map(|block| {
        // SAFETY: the block has that size.
        unsafe { string::memset(block.as_ptr().cast(), 0, size) };
        emulator::allocated_zeroed(block, size).as_ptr().cast()
    });
    cleared.ok_or(ENOMEM).or_set_errno(ptr::null_mut())
}

/// C17: changes the size of a block, which may move.
///
/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    let Some(old) = NonNull::new(block.cast()) else { return malloc(size) };
    // SAFETY: the caller owns the block, and the copy fits both.
    unsafe {
        let plain = emulator::plain(old);
        let room = heap().usable_size(plain).unwrap_or_else(|misuse| misused(misuse));
        let held = emulator::usable(room, old);
        if heap().resize_in_place(plain, size) {
            return emulator::resized(old, size).as_ptr().cast();
        }
        let moved = malloc(size);
        if !moved.is_null() {
            string::memcpy(moved, block, held.min(size));
            free(block);
        }
        moved
    }
}

/// C17: frees a block.
///
/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn free(block: *mut c_void) {
    if let Some(block) = NonNull::new(block.cast()) {
        // SAFETY: the caller gives the block up.
        unsafe { heap().free(arch::active_lanes(), emulator::freed(block)) }
            .unwrap_or_else(|misuse| misused(misuse));
    }
}
