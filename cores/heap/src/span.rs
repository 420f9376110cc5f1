//! A span's state: the one word that says who owns its memory.
//!
//! ```text
//! bit 56: stale | 48..56: class, or 0 | 32..48: pages in runs | 0..32: reserved chunks
//! ```
//!
//! Chunks are reserved by a blind addition, which is taken back if the slab has filled or the span
//! has changed hands. So the count may be too high for a moment, in any kind of span, and every
//! other change carries it over.

use core::sync::atomic::Ordering::{Acquire, Relaxed};

use crate::Heap;
use crate::class::Class;

const PAGES_SHIFT: u32 = 32;
const CLASS_SHIFT: u32 = 48;
pub(crate) const STALE: u64 = 1 << 56;
/// A bit for each page of a span.
pub(crate) const ALL_PAGES: u32 = 0xFFFF;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct State(pub(crate) u64);

impl State {
    pub(crate) const EMPTY: Self = Self(0);

    /// The class of a slab. An empty slab keeps it until the span is taken for something else.
    #[inline]
    pub(crate) fn class(self) -> Option<Class> {
        Class::numbered(u32::from((self.0 >> CLASS_SHIFT) as u8))
    }

    #[inline]
    pub(crate) fn count(self) -> u32 {
        self.0 as u32
    }

    /// The pages that a new run cannot have.
    #[inline]
    pub(crate) fn used_pages(self) -> u32 {
        if self.class().is_some() && self.count() != 0 {
            ALL_PAGES
        } else {
            (self.0 >> PAGES_SHIFT) as u32 & ALL_PAGES
        }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.used_pages() == 0
    }

    /// Whether free memory in the span may hold something other than zeros.
    #[inline]
    pub(crate) fn is_stale(self) -> bool {
        self.0 & STALE != 0
    }

    /// This empty span as a slab with `chunks` reserved.
    #[inline]
    pub(crate) fn into_slab(self, class: Class, chunks: u32) -> Self {
        Self(STALE | u64::from(class.number()) << CLASS_SHIFT | u64::from(self.count() + chunks))
    }

    /// This span, which holds no chunk, with exactly `pages` in runs.
    #[inline]
    pub(crate) fn with_pages(self, pages: u32) -> Self {
        Self(self.0 & STALE | u64::from(pages) << PAGES_SHIFT | u64::from(self.count()))
    }
}

impl Heap {
    /// ORDERING: relaxed. Ownership comes from changing the word, never from reading it. To the
    /// owner of a block, the facts about that block are fixed since before it got the block.
    #[inline]
    pub(crate) fn state(self, span: u32) -> State {
        State(self.state_word(span).load(Relaxed))
    }

    /// Takes memory of `span` by replacing its state, if that is `old`. Else returns what it is.
    ///
    /// ORDERING: pairs with the releases in `unreserve` and `release_pages`, for the memory's
    /// contents and the zeros in the span's detail words.
    #[inline]
    pub(crate) fn seize(self, span: u32, old: State, new: State) -> Result<(), State> {
        self.state_word(span)
            .compare_exchange(old.0, new.0, Acquire, Relaxed)
            .map(drop)
            .map_err(State)
    }
}
