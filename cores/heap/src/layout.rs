//! Where everything lies in the region. It all follows from the region's bounds.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU64;

use crate::MIN_ALIGN;
use crate::class::Class;
use crate::index::SETS;

pub(crate) const PAGES_PER_SPAN: u32 = 16;
/// A small heap has smaller spans, so that it still has enough of them for every class.
const SPAN_SHIFTS: (u32, u32) = (11, 16);
/// A heap aims for 2 to this power spans at least, and has one shard of hints for that many.
const SHARD_SHIFT: u32 = 7;
const MAX_SHARDS: u32 = 64;
/// About as many as a GPU runs at once.
const MOST_WARPS: u32 = 8192;
/// Keeps page numbers, and sums of a few, within 32 bits.
const MAX_BYTES: usize = 1 << 40;

/// One warp's handle on a heap.
#[derive(Clone, Copy)]
pub struct Heap {
    /// The first span, aligned to its size. The bookkeeping's words count downwards from here.
    data: *mut u8,
    pub(crate) spans: u32,
    pub(crate) span_shift: u8,
    /// Sets this warp's searches apart from those of others.
    warp: u16,
    /// The logarithm of how many warps may be allocating at once.
    pub(crate) crowd: u8,
}

/// The first words are the index's roots and this hint. Sections follow.
const RUN_HINT: u32 = SETS;
/// A section covers 64 spans: a leaf of each set, one shard of hints, then the spans' records.
const SECTION_HEADER: u32 = SETS + Class::LAST;
/// A record is a state word, then a bit for each chunk or a word for each page.
const RECORD_WORDS: u32 = 1 + (1 << SPAN_SHIFTS.1) / MIN_ALIGN as u32 / u64::BITS;

impl Heap {
    /// The heap in the `size` bytes at `base`, of which it uses 1 TiB at most. Touches no memory.
    ///
    /// # Safety
    /// The bytes were zero before their first use as a heap, stay valid while it is in use, and are
    /// used only through heaps with the same bounds and through the blocks that those hand out.
    #[inline]
    pub unsafe fn over(base: *mut u8, size: usize) -> Self {
        let size = size.min(MAX_BYTES);
        let span_shift =
            (size | 1).ilog2().saturating_sub(SHARD_SHIFT).clamp(SPAN_SHIFTS.0, SPAN_SHIFTS.1);
        // Room for the bookkeeping of a heap that is all spans is enough for the real one.
        let end = Self::record((size >> span_shift) as u32) as usize * size_of::<u64>();
        let start = end + (base.addr().wrapping_add(end).wrapping_neg() & ((1 << span_shift) - 1));
        let spans = (size.saturating_sub(start) >> span_shift) as u32;
        Self {
            data: base.wrapping_add(start),
            spans,
            span_shift: span_shift as u8,
            warp: 0,
            crowd: 0,
        }
    }

    /// The handle for the warp `number`. Warps with different numbers start in different places,
    /// and part ways after a collision. Any number is correct.
    #[inline]
    pub fn for_warp(self, number: u32) -> Self {
        Self { warp: number as u16, ..self }
    }

    /// The handle for a warp that is one of so many `warps`. The more there are, the further apart
    /// they go after a collision. Any number is correct.
    #[inline]
    pub fn among(self, warps: u32) -> Self {
        Self { crowd: (warps.min(MOST_WARPS) | 1).ilog2() as u8, ..self }
    }

    /// The size of the largest block: the region less the bookkeeping.
    #[inline]
    pub fn capacity(self) -> usize {
        (self.spans as usize) << self.span_shift
    }

    #[inline]
    pub(crate) fn span_bytes(self) -> u32 {
        1 << self.span_shift
    }

    #[inline]
    pub(crate) fn largest_chunk(self) -> u32 {
        self.span_bytes() / 4
    }

    #[inline]
    pub(crate) fn chunks_per_slab(self, class: Class) -> u32 {
        self.span_bytes() / class.size()
    }

    #[inline]
    pub(crate) fn page_shift(self) -> u32 {
        u32::from(self.span_shift) - PAGES_PER_SPAN.ilog2()
    }

    #[inline]
    pub(crate) fn pages(self) -> u32 {
        self.spans * PAGES_PER_SPAN
    }

    /// The pages that hold `size` bytes, if the heap has that many.
    #[inline]
    pub(crate) fn pages_for(self, size: usize) -> Option<u32> {
        let last_byte = size.saturating_sub(1);
        (last_byte < self.capacity()).then(|| (last_byte >> self.page_shift()) as u32 + 1)
    }

    #[inline]
    pub(crate) fn can_align(self, align: usize) -> bool {
        align <= MAX_BYTES >> 2
    }

    /// The first page from `page` on whose address is a multiple of `align` pages.
    #[inline]
    pub(crate) fn align_page(self, page: u32, align: u32) -> u32 {
        let absolute = ((self.data.addr() >> self.page_shift()) as u32).wrapping_add(page);
        page + (absolute.wrapping_neg() & (align - 1))
    }

    /// The address `offset` bytes into the spans.
    #[inline]
    pub(crate) fn at(self, offset: usize) -> Option<NonNull<u8>> {
        NonNull::new(self.data.wrapping_add(offset))
    }

    /// The reverse of [`Heap::at`]. A pointer outside the spans gives the capacity or more.
    #[inline]
    pub(crate) fn offset_of(self, pointer: NonNull<u8>) -> usize {
        pointer.addr().get().wrapping_sub(self.data.addr())
    }

    /// A number below 2 to the power `losses`, which differs from warp to warp: how far to step
    /// aside after losing that many races.
    #[inline]
    pub(crate) fn sidestep(self, losses: u32) -> u32 {
        let hash = (u32::from(self.warp) ^ losses << 24).wrapping_mul(0x9E37_79B9);
        ((hash ^ hash >> 15).wrapping_mul(0x85EB_CA6B) >> 16) >> 16_u32.saturating_sub(losses)
    }

    /// The logarithm of a number of spans that gives every warp `wanted` chunks of `class` with room
    /// to spare. They are at most half of the heap.
    #[inline]
    pub(crate) fn demand(self, class: Class, wanted: u32) -> u32 {
        let bytes: u32 = u32::from(self.crowd) + ((wanted * class.size()) | 1).ilog2() + 2;
        bytes.saturating_sub(self.span_shift.into()).min(((self.spans / 2) | 1).ilog2())
    }

    /// The section whose hints this warp uses.
    #[inline]
    pub(crate) fn shard(self) -> u32 {
        let shards = (self.spans >> SHARD_SHIFT | 1).min(MAX_SHARDS);
        u32::from(self.warp) & ((1 << shards.ilog2()) - 1)
    }

    #[inline]
    fn section(number: u32) -> u32 {
        RUN_HINT + 1 + number * (SECTION_HEADER + 64 * RECORD_WORDS)
    }

    #[inline]
    fn record(span: u32) -> u32 {
        RUN_HINT + 1 + (span / 64 + 1) * SECTION_HEADER + span * RECORD_WORDS
    }

    #[inline]
    pub(crate) fn root_word(&self, set: u32) -> &AtomicU64 {
        self.word(set)
    }

    #[inline]
    pub(crate) fn leaf_word(&self, set: u32, leaf: u32) -> &AtomicU64 {
        self.word(Self::section(leaf) + set)
    }

    #[inline]
    pub(crate) fn run_hint(&self) -> &AtomicU64 {
        self.word(RUN_HINT)
    }

    #[inline]
    pub(crate) fn slab_hint(&self, class: Class) -> &AtomicU64 {
        self.word(Self::section(self.shard()) + SETS + class.number() - 1)
    }

    #[inline]
    pub(crate) fn state_word(&self, span: u32) -> &AtomicU64 {
        self.word(Self::record(span))
    }

    /// In a slab, 64 chunks' bits. Else the length of the run that starts at the span's page
    /// `index`, or 0. Either way all are zero in an empty span.
    #[inline]
    pub(crate) fn detail_word(&self, span: u32, index: u32) -> &AtomicU64 {
        self.word(Self::record(span) + 1 + index)
    }

    #[inline]
    fn word(&self, index: u32) -> &AtomicU64 {
        debug_assert!(self.spans > 0 && index < Self::record(self.spans));
        // SAFETY: `over` left room for the words of every span, set and shard, and callers name no
        // others: a request passes `pages_for`, and a pointer `locate`, before any word is read.
        unsafe { &*self.data.cast::<AtomicU64>().sub(index as usize + 1) }
    }
}
