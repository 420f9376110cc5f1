//! Sets of spans that probably have room, so that a search takes as long in a full heap as in an
//! empty one.
//!
//! A set is a bitmap of *leaves* under one *root* word, each bit of which stands for an equal share
//! of them. Whoever makes room inserts the span. Nobody removes it on taking the room: the next
//! search that finds none there does. A race can lose a member, so before a request fails,
//! [`Heap::reindex`] reads every state.
//!
//! ORDERING: all relaxed. The index guards no data, and what it says is checked against the state.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use rpc_proto::{Group, Warp};

use crate::Heap;
use crate::class::Class;
use crate::span::{ALL_PAGES, State};

/// The number of sets.
pub(crate) const SETS: u32 = Class::LAST + 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Set(u32);

impl Set {
    /// Spans with a free page.
    pub(crate) const SPARE_PAGES: Self = Self(0);
    /// Spans with nothing in them.
    pub(crate) const EMPTY: Self = Self(Class::LAST + 1);

    /// Slabs of `class` with a free chunk.
    #[inline]
    pub(crate) fn open(class: Class) -> Self {
        Self(class.number())
    }

    /// What a word of the set is stored XORed with, so that zeros describe an empty heap.
    #[inline]
    fn inversion(self) -> u64 {
        if self == Self::SPARE_PAGES || self == Self::EMPTY { u64::MAX } else { 0 }
    }
}

impl Heap {
    /// Turns a span into its position in `set`, and back. Slabs fill the heap from its end and runs
    /// from its start, which keeps the middle in one piece and gives the last run room to grow.
    #[inline]
    pub(crate) fn mirror(self, set: Set, number: u32) -> u32 {
        if set == Set::SPARE_PAGES { number } else { self.spans - 1 - number }
    }

    /// Whether a span in `state` belongs in `set`.
    #[inline]
    pub(crate) fn belongs(self, set: Set, state: State) -> bool {
        match set {
            Set::SPARE_PAGES => state.used_pages() != ALL_PAGES,
            Set::EMPTY => state.is_empty(),
            _ => state.class().is_some_and(|class| {
                Set::open(class) == set && state.count() < self.chunks_per_slab(class)
            }),
        }
    }

    /// The first member of `set` at `position` or later, as a position.
    #[inline]
    pub(crate) fn next_member(self, set: Set, mut position: u32) -> Option<u32> {
        let share = self.share_shift();
        let root = self.root_word(set.0).load(Relaxed) ^ set.inversion();
        let mut unbroken_from = position;
        while position < self.spans {
            let ahead = root >> (position >> share);
            if ahead & 1 == 0 {
                position = ((position >> share) + ahead.trailing_zeros()) << share;
                unbroken_from = position;
                continue;
            }
            let leaf = self.leaf_word(set.0, position / 64).load(Relaxed) ^ set.inversion();
            let members = leaf >> (position % 64);
            if members != 0 {
                return Some(position + members.trailing_zeros()).filter(|&at| at < self.spans);
            }
            let bit = position >> share;
            position = (position | 63) + 1;
            if (position >> share != bit || position >= self.spans) && unbroken_from <= bit << share
            {
                toggle(self.root_word(set.0), set, bit, false);
            }
        }
        None
    }

    /// Adds `span` to `set`.
    #[inline]
    pub(crate) fn insert(self, set: Set, span: u32) {
        let position = self.mirror(set, span);
        toggle(self.leaf_word(set.0, position / 64), set, position % 64, true);
        toggle(self.root_word(set.0), set, position >> self.share_shift(), true);
    }

    /// Takes `span` out of `set`, unless it has room again.
    #[inline]
    pub(crate) fn prune(self, set: Set, span: u32) {
        let position = self.mirror(set, span);
        let leaf = self.leaf_word(set.0, position / 64);
        toggle(leaf, set, position % 64, false);
        if self.belongs(set, self.state(span)) {
            toggle(leaf, set, position % 64, true);
        }
    }

    /// Inserts every span that belongs in `set`, and those that are empty in [`Set::EMPTY`].
    /// Returns whether there was any. The lanes share the work.
    #[inline]
    pub(crate) fn reindex<W: Warp>(self, group: Group<W>, set: Set) -> bool {
        let mut found = false;
        let mut span = group.rank();
        while span < self.spans {
            let state = self.state(span);
            let home = if set != Set::SPARE_PAGES && state.is_empty() { Set::EMPTY } else { set };
            if self.belongs(home, state) {
                self.insert(home, span);
                found = true;
            }
            span += group.lanes().count();
        }
        group.sync();
        group.any(found)
    }

    /// A bit of a root stands for 2 to this power positions: whole leaves.
    #[inline]
    fn share_shift(self) -> u32 {
        ((self.spans - 1) | 0xFFF).ilog2() - 5
    }
}

/// Makes `bit` of a word of `set` say `member`, with no atomic change if it does already.
#[inline]
fn toggle(word: &AtomicU64, set: Set, bit: u32, member: bool) {
    let mask = 1 << bit;
    let stored = member == (set.inversion() == 0);
    match (word.load(Relaxed) & mask != 0, stored) {
        (false, true) => drop(word.fetch_or(mask, Relaxed)),
        (true, false) => drop(word.fetch_and(!mask, Relaxed)),
        _ => {}
    }
}
