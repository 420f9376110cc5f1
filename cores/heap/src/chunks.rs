//! A slab's bitmap, in which a set bit is a live chunk.
//!
//! Lanes take neighbouring chunks where they can, in the order of their ranks, so that one atomic
//! serves a whole word of them both here and when they free the chunks again.
//!
//! ORDERING: setting a bit acquires and clearing it releases, which hands the chunk's contents from
//! one owner to the next. A lane that does either for others syncs with them: after, and before.
//! Loads are relaxed, and only suggest which bits to try.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use rpc_proto::{Group, LaneMask, Warp};

use crate::{Heap, Misuse};

/// The `count` lowest bits, for 1 to 64.
#[inline]
fn low_bits(count: u32) -> u64 {
    u64::MAX >> (64 - count)
}

#[inline]
fn has_bit(word: u64, chunk: u32) -> bool {
    word >> (chunk % 64) & 1 != 0
}

#[inline]
fn read_wide<W: Warp>(group: Group<W>, from: u32, value: u64) -> u64 {
    let half = |shift: u32| u64::from(group.read_lane(from, (value >> shift) as u32)) << shift;
    half(0) | half(32)
}

impl Heap {
    #[inline]
    pub(crate) fn is_taken(self, span: u32, chunk: u32) -> bool {
        has_bit(self.detail_word(span, chunk / 64).load(Relaxed), chunk)
    }

    /// The free chunks among the 64 of `word`.
    #[inline]
    fn free_bits(self, span: u32, capacity: u32, word: u32) -> u64 {
        !self.detail_word(span, word).load(Relaxed) & low_bits((capacity - word * 64).min(64))
    }

    /// Takes a chunk for each lane. The group has reserved that many, so they exist.
    #[inline]
    pub(crate) fn take_chunks<W: Warp>(
        self,
        group: Group<W>,
        span: u32,
        capacity: u32,
        ticket: u32,
    ) -> u32 {
        let mut first = Some(ticket);
        if group.any(self.is_taken(span, ticket + group.rank())) {
            first = self.find_row(group, span, capacity, ticket);
        }
        let taken = first.and_then(|first| self.take_row(group, span, first));
        taken.unwrap_or_else(|| self.take_any(span, capacity, ticket, group.rank()))
    }

    /// The first of as many free chunks in a row as there are lanes. Each lane looks in one word.
    #[inline]
    fn find_row<W: Warp>(
        self,
        group: Group<W>,
        span: u32,
        capacity: u32,
        ticket: u32,
    ) -> Option<u32> {
        let word = self.word_to_try(capacity, ticket, group.rank());
        let free = self.free_bits(span, capacity, word);
        let bit = free.trailing_zeros() % 64;
        let finders = group.ballot(!(free >> bit) & low_bits(group.lanes().count()) == 0);
        (finders.0 != 0).then(|| group.read_lane(finders.first(), word * 64 + bit))
    }

    /// Spreads lanes over neighbouring words, and warps over the slab.
    #[inline]
    fn word_to_try(self, capacity: u32, ticket: u32, rank: u32) -> u32 {
        (self.sidestep(16) + ticket + rank) % capacity.div_ceil(64).max(1)
    }

    /// Tries for the chunk `first` plus this lane's rank. The row lies in one word or two.
    #[inline]
    fn take_row<W: Warp>(self, group: Group<W>, span: u32, first: u32) -> Option<u32> {
        let chunk = first + group.rank();
        let mut lost = 0;
        if group.leads() || chunk.is_multiple_of(64) {
            let bits = low_bits(group.lanes().count() - group.rank()) << (chunk % 64);
            lost = self.detail_word(span, chunk / 64).fetch_or(bits, Acquire) & bits;
        }
        group.sync();
        // The two words' parts of a row have no bit number in common.
        let losers = group.ballot(lost != 0);
        let lost = losers.lanes().fold(0, |all, lane| all | read_wide(group, lane, lost));
        (!has_bit(lost, chunk)).then_some(chunk)
    }

    /// Takes a chunk for this lane alone, at the same time as other lanes do.
    #[inline]
    fn take_any(self, span: u32, capacity: u32, ticket: u32, rank: u32) -> u32 {
        let mut word = self.word_to_try(capacity, ticket, rank);
        loop {
            let free = self.free_bits(span, capacity, word);
            if free == 0 {
                word = if (word + 1) * 64 < capacity { word + 1 } else { 0 };
                continue;
            }
            let bit = (free.rotate_right(2 * rank).trailing_zeros() + 2 * rank) % 64;
            if !has_bit(self.detail_word(span, word).fetch_or(1 << bit, Acquire), bit) {
                return word * 64 + bit;
            }
        }
    }

    /// Frees each lane's chunk. All the group's atomics on bitmaps are in flight at once.
    #[inline]
    pub(crate) fn free_chunks<W: Warp>(
        self,
        group: Group<W>,
        span: u32,
        chunk: u32,
    ) -> Result<(), Misuse> {
        let word = span * 64 + chunk / 64;
        let row = row_of(group, word, chunk);
        let heads_row = row.first() == group.warp().lane();

        group.sync();
        let mut missing = 0;
        if heads_row {
            let bits = low_bits(row.count()) << (chunk % 64);
            missing = !self.detail_word(span, chunk / 64).fetch_and(!bits, Release) & bits;
        }
        let mut freed = true;
        for head in group.ballot(missing != 0).lanes() {
            freed &= !(has_bit(read_wide(group, head, missing), chunk) && head == row.first());
        }
        group.sync();

        // The leader counts for all in its slab, and the head of a row for any other.
        let with_leader = group.read_lane(group.lanes().first(), span) == span;
        let (near, all) = (group.ballot(with_leader && freed), group.ballot(freed));
        let count = if with_leader { near } else { LaneMask(all.0 & row.0) }.count();
        if count != 0 && if with_leader { group.leads() } else { heads_row } {
            self.unreserve(span, count);
        }
        if freed { Ok(()) } else { Err(Misuse::DoubleFree) }
    }
}

/// The lanes whose chunks form a row with this lane's: in one `word`, in the order of their ranks.
#[inline]
fn row_of<W: Warp>(group: Group<W>, word: u32, chunk: u32) -> LaneMask {
    let origin = chunk.wrapping_sub(group.rank());
    let mut row = LaneMask::only(group.warp().lane());
    let mut rest = group.lanes();
    // Rows are found one by one. Scattered chunks are quicker freed each by its lane.
    let mut patience = 2;
    while patience != 0 && rest.0 & rest.0.wrapping_sub(1) != 0 {
        let same_word = group.read_lane(rest.first(), word) == word;
        let same_origin = group.read_lane(rest.first(), origin) == origin;
        let others = rest.0 & !group.ballot(same_word && same_origin).0;
        let found = LaneMask(rest.0 & others.wrapping_sub(1) & !others);
        if found.0 & row.0 != 0 {
            row = found;
        }
        rest.0 &= !found.0;
        patience -= u32::from(found.count() == 1);
    }
    row
}
