//! Device memory for the malloc opcode, which LLVM's allocator uses to fetch its slabs.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::Cause;

/// LLVM's `free` finds a slab by rounding an address down to this.
const ALIGNMENT: u64 = 2 << 20;

pub(crate) struct Arena {
    addresses: Range<u64>,
    /// From the start of each block to its end.
    blocks: BTreeMap<u64, u64>,
}

impl Arena {
    pub(crate) fn new(addresses: Range<u64>) -> Self {
        Self { addresses, blocks: BTreeMap::new() }
    }

    /// Takes the first gap that fits.
    pub(crate) fn allocate(&mut self, size: u64) -> Option<u64> {
        let gap_starts = [self.addresses.start].into_iter().chain(self.blocks.values().copied());
        let gap_ends = self.blocks.keys().copied().chain([self.addresses.end]);
        let (start, end) = gap_starts.zip(gap_ends).find_map(|(gap_start, gap_end)| {
            let start = gap_start.checked_next_multiple_of(ALIGNMENT)?;
            Some((start, start.checked_add(size.max(1)).filter(|&end| end <= gap_end)?))
        })?;
        self.blocks.insert(start, end);
        Some(start)
    }

    pub(crate) fn free(&mut self, address: u64) -> Result<(), Cause> {
        let known = address == 0 || self.blocks.remove(&address).is_some();
        known.then_some(()).ok_or(Cause::UnknownBlock(address))
    }
}
