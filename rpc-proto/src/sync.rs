//! The memory that the protocol shares. Unit tests swap in loom's, so they check the shipped code.

#[cfg(not(test))]
pub(crate) use core::sync::atomic::{AtomicU32, fence};
#[cfg(test)]
pub(crate) use loom::sync::atomic::{AtomicU32, fence};

/// A word of a header or a packet: plain memory, guarded by the port's flags.
#[repr(transparent)]
pub(crate) struct Word(
    #[cfg(not(test))] core::cell::UnsafeCell<u64>,
    #[cfg(test)] pub(crate) loom::cell::UnsafeCell<u64>,
);

impl Word {
    /// # Safety
    /// The caller's side owns the port, and no other lane writes this word meanwhile.
    pub(crate) unsafe fn get(&self) -> u64 {
        // SAFETY: the caller excludes writers. Volatile, so that it is one access of the bus.
        let read = |word: *const u64| unsafe { word.read_volatile() };
        #[cfg(not(test))]
        return read(self.0.get());
        #[cfg(test)]
        return self.0.with(read);
    }

    /// # Safety
    /// The caller's side owns the port, and no other lane uses this word meanwhile.
    pub(crate) unsafe fn set(&self, value: u64) {
        // SAFETY: the caller excludes every other access.
        let write = |word: *mut u64| unsafe { word.write_volatile(value) };
        #[cfg(not(test))]
        write(self.0.get());
        #[cfg(test)]
        self.0.with_mut(write);
    }
}
