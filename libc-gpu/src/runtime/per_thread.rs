//! Storage for each thread, which neither GPU has as such.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

use crate::arch::{self, MAX_BLOCK_SIZE};

/// One `T` for each thread of a block. Declare it with [`per_thread`].
#[repr(transparent)]
pub(crate) struct PerThread<T>(UnsafeCell<MaybeUninit<[T; MAX_BLOCK_SIZE]>>);

// SAFETY: each thread reaches only its own element.
unsafe impl<T> Sync for PerThread<T> {}

impl<T> PerThread<T> {
    pub(crate) const fn new() -> Self {
        Self(UnsafeCell::new(MaybeUninit::uninit()))
    }

    /// The calling thread's `T`. It holds garbage at the start of each kernel.
    #[inline(always)]
    pub(crate) fn get(&self) -> *mut T {
        self.0.get().cast::<T>().wrapping_add(arch::thread_in_block() as usize)
    }
}

/// Declares a [`PerThread`]. The device build moves the section `.shared` into shared memory, and
/// the linker drops a variable that the program never reads.
macro_rules! per_thread {
    (static $name:ident: $type:ty;) => {
        #[unsafe(link_section = ".shared")]
        static $name: $crate::runtime::per_thread::PerThread<$type> =
            $crate::runtime::per_thread::PerThread::new();
    };
}

pub(crate) use per_thread;
