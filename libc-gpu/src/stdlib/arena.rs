//! The memory behind the heap: what our loader hands over, or else an arena in the image.
//!
//! Other hosts hand over nothing, and asking one for memory while a kernel runs can deadlock
//! NVIDIA's driver. The arena is all zeros, so the image holds only its size.

use gpu_heap::Heap;
use rpc_proto::Warp;
use rpc_proto::image::HeapRegion;

use crate::arch::{self, ThisWarp};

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

/// This warp's handle on the program's heap.
#[inline(always)]
pub(super) fn heap() -> Heap {
    // SAFETY: only the loader writes these variables, before the first launch. Either region starts
    // as zeros, and nothing else uses it.
    let heap = unsafe {
        let (base, size) = match __libc_gpu_heap {
            HeapRegion { base: 0, .. } => {
                ((&raw mut __libc_gpu_arena).expose_provenance(), __libc_gpu_arena_size)
            }
            HeapRegion { base, size } => (base as usize, size as usize),
        };
        Heap::over(core::ptr::with_exposed_provenance_mut(base), size)
    };
    // Odd factors, so that neighbouring warps and blocks differ in their low bits.
    let [x, y, z] = arch::block_id();
    let block = x.wrapping_add(y.wrapping_mul(251)).wrapping_add(z.wrapping_mul(4093));
    heap.for_warp(block.wrapping_mul(33).wrapping_add(arch::thread_in_block() / ThisWarp.width()))
}
