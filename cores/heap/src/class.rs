//! Size classes: 16, 32, 48 and 64 bytes, then four to each doubling, up to 16 KiB.

use core::num::NonZeroU32;

use crate::MIN_ALIGN;

/// The size of a slab's chunks, numbered from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Class(NonZeroU32);

impl Class {
    /// The highest number.
    pub(crate) const LAST: u32 = 36;

    /// The smallest class that holds `size` bytes and is a multiple of `align`, up to `largest`,
    /// which is a power of two.
    #[inline]
    pub(crate) fn fitting(size: usize, align: usize, largest: u32) -> Option<Self> {
        if size.max(align) > largest as usize {
            return None;
        }
        // Classes step by a power of two, so a multiple of `align` rounds up to another.
        let last_byte = (size as u32).saturating_sub(1) | (align.max(MIN_ALIGN) as u32 - 1);
        let doublings = (last_byte | 64).ilog2() - 6;
        Self::numbered(4 * doublings + (last_byte >> (doublings + 4)) + 1)
    }

    #[inline]
    pub(crate) fn numbered(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }

    #[inline]
    pub(crate) fn number(self) -> u32 {
        self.0.get()
    }

    /// The bytes in a chunk.
    #[inline]
    pub(crate) fn size(self) -> u32 {
        let doublings = self.number().saturating_sub(5) / 4;
        // The `max` shows the compiler that a division by this cannot panic.
        ((self.number() - 4 * doublings) << (doublings + 4)).max(1)
    }
}
