//! The heap, and the memory behind it: what our loader hands over, or else an arena in the image.
//!
//! Other hosts hand over nothing, and asking one for memory while a kernel runs can deadlock
//! NVIDIA's driver. The arena is all zeros, so the image holds only its size.

use core::ptr::NonNull;

use gpu_heap::{Heap, Misuse};
use rpc_proto::Warp;
use rpc_proto::image::HeapRegion;

use crate::arch::{self, ThisWarp, emulator};

const DEFAULT_ARENA_SIZE: usize = 64 << 20;

/// The loader gives even a heap of no bytes an address.
#[unsafe(no_mangle)]
static mut __libc_gpu_heap: HeapRegion = HeapRegion { base: 0, size: 0 };

/// `LIBC_GPU_HEAP_ARENA` and `gpu-cc --heap-arena` replace this and its size, which are weak.
#[unsafe(no_mangle)]
static mut __libc_gpu_arena: [u8; DEFAULT_ARENA_SIZE] = [0; DEFAULT_ARENA_SIZE];

/// `mut`, or rustc would put the default in place of every read.
#[unsafe(no_mangle)]
static mut __libc_gpu_arena_size: usize = DEFAULT_ARENA_SIZE;

/// A heap: the program's, or else one in another region that the loader may have handed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pool(pub(super) *const HeapRegion);

impl Pool {
    pub(crate) const PROGRAM: Self = Self(core::ptr::null());
}

/// A block that the emulator has yet to be told about.
#[inline(never)]
pub(crate) fn take(pool: Pool, size: usize, align: usize) -> Option<NonNull<u8>> {
    heap(pool).allocate(arch::active_lanes(), size, align)
}

/// A block from the program's heap, aligned to a power of two. It leaves `errno` alone.
pub(crate) fn allocate(size: usize, align: usize) -> Option<NonNull<u8>> {
    take(Pool::PROGRAM, size, align).map(|block| emulator::allocated(block, size))
}

#[cold]
pub(crate) fn misused(message: &[u8]) -> ! {
    super::ending::abort(&[message]).halt()
}

/// Frees a block of the program's heap, or nothing for null. Aborts if it is neither.
///
/// # Safety
/// If it is a live one, the caller gives it up.
#[inline(never)]
pub(crate) unsafe fn free(block: *mut u8) {
    // SAFETY: the caller promises the same.
    match NonNull::new(block).map(|block| unsafe { release(Pool::PROGRAM, block) }) {
        Some(Err(Misuse::DoubleFree)) => misused(b"free(): double free\n"),
        Some(Err(Misuse::NotAllocated)) => misused(b"free(): the pointer was never allocated\n"),
        _ => {}
    }
}

/// Frees a block.
///
/// # Safety
/// If it is a live one, the caller gives it up.
#[inline]
pub(crate) unsafe fn release(pool: Pool, block: NonNull<u8>) -> Result<(), Misuse> {
    // SAFETY: the caller promises the same.
    unsafe { heap(pool).free(arch::active_lanes(), emulator::freed(block)) }
}

/// The address and the size of a heap.
#[inline(always)]
pub(crate) fn region(pool: Pool) -> (usize, usize) {
    // SAFETY: only the loader writes these variables, before the first launch.
    unsafe {
        let other = pool.0.as_ref().filter(|region| region.base != 0);
        match other.copied().unwrap_or(__libc_gpu_heap) {
            HeapRegion { base: 0, .. } => {
                ((&raw mut __libc_gpu_arena).expose_provenance(), __libc_gpu_arena_size)
            }
            HeapRegion { base, size } => (base as usize, size as usize),
        }
    }
}

/// This warp's handle on a heap.
#[inline(always)]
pub(crate) fn heap(pool: Pool) -> Heap {
    let (base, size) = region(pool);
    // SAFETY: each region starts as zeros, and nothing else uses it.
    let heap = unsafe { Heap::over(core::ptr::with_exposed_provenance_mut(base), size) };
    // Odd factors, so that neighbouring warps and blocks differ in their low bits.
    let [x, y, z] = arch::block_id();
    let block = x.wrapping_add(y.wrapping_mul(251)).wrapping_add(z.wrapping_mul(4093));
    let count = |[x, y, z]: [u32; 3]| x.wrapping_mul(y).wrapping_mul(z);
    let warps: u32 =
        count(arch::grid_size()).wrapping_mul(count(arch::block_size()).div_ceil(ThisWarp.width()));
    heap.among(warps)
        .for_warp(block.wrapping_mul(33).wrapping_add(arch::thread_in_block() / ThisWarp.width()))
}
