//! Blocks of whole pages.
//!
//! A run is claimed span by span, from its last span down, and given back if a page turns out to be
//! taken. Two claims that overlap therefore meet in the highest span that they share, and the loser
//! holds nothing that the winner needs.
//!
//! ORDERING: lengths and the hint are relaxed. Only a run's owner uses its length, which the claim
//! and the release of its pages enclose; the hint guards nothing.

use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use rpc_proto::{Group, Warp};

use crate::index::Set;
use crate::layout::PAGES_PER_SPAN;
use crate::span::ALL_PAGES;
use crate::{Heap, Misuse};

/// Stands for no page where lanes exchange one.
const NO_PAGE: u32 = u32::MAX;

/// Those of `pages` that lie in `span`, which has at least one.
#[inline]
fn pages_in(span: u32, pages: &Range<u32>) -> u32 {
    let first = span * PAGES_PER_SPAN;
    let below = |page: u32| (1 << page.saturating_sub(first).min(PAGES_PER_SPAN)) - 1;
    below(pages.end) - below(pages.start)
}

#[inline]
fn spans_of(pages: &Range<u32>) -> Range<u32> {
    pages.start / PAGES_PER_SPAN..pages.end.div_ceil(PAGES_PER_SPAN)
}

impl Heap {
    /// A run for each lane that wants `pages`, at a multiple of `align` pages.
    #[inline]
    pub(crate) fn allocate_runs<W: Warp>(
        self,
        group: Group<W>,
        pages: Option<u32>,
        align: u32,
    ) -> Option<NonNull<u8>> {
        // Equal runs are claimed as one, and cut up. Those with an alignment go alone.
        let key = pages.map(|pages| if align == 1 { pages } else { !group.rank() });
        let pages = pages.unwrap_or(0);
        let mut start = NO_PAGE;
        group.for_each_key(key, |peers| start = self.claim_runs(peers, pages, align));
        if start == NO_PAGE {
            return None;
        }
        self.length_word(start).store(pages.into(), Relaxed);
        self.at((start as usize) << self.page_shift())
    }

    /// The first of `pages` for each lane, or [`NO_PAGE`].
    #[inline]
    fn claim_runs<W: Warp>(self, group: Group<W>, pages: u32, align: u32) -> u32 {
        let mut start = NO_PAGE;
        let mut waiting = group.lanes().count();
        let mut batch = self.pages() / pages.max(1);
        let mut reindexed = false;
        while waiting != 0 {
            batch = batch.min(waiting);
            let [first] = group.elect(|| [self.claim_any(batch * pages, align).unwrap_or(NO_PAGE)]);
            if first != NO_PAGE {
                waiting -= batch;
                let place = group.rank().wrapping_sub(waiting);
                if place < batch {
                    start = first + place * pages;
                }
            } else if batch > 1 {
                batch /= 2;
            } else if !reindexed && self.reindex(group, Set::SPARE_PAGES) {
                reindexed = true;
            } else {
                break;
            }
        }
        start
    }

    /// Claims `length` pages: the first that fit after the hint, or else the first of all.
    #[inline]
    fn claim_any(self, length: u32, align: u32) -> Option<u32> {
        let mut from = self.run_hint().load(Relaxed) as u32;
        let mut losses = 0;
        loop {
            match self.find_gap(from, length, align) {
                Some(start) if self.claim_pages(start..start + length) => {
                    self.run_hint().store(u64::from(start + length), Relaxed);
                    return Some(start);
                }
                Some(start) => {
                    // Whole lengths, so that the gap left behind serves a request like this one.
                    losses += 1;
                    from = start + self.sidestep(losses).saturating_mul(length).min(self.pages());
                }
                None if from == 0 => return None,
                None => from = 0,
            }
        }
    }

    /// The first of `length` free pages, from the page `from` on.
    #[inline]
    fn find_gap(self, mut from: u32, length: u32, align: u32) -> Option<u32> {
        loop {
            let span = self.next_member(Set::SPARE_PAGES, from / PAGES_PER_SPAN)?;
            let start = self.align_page(from.max(span * PAGES_PER_SPAN), align);
            let pages = start..start + length;
            if pages.end > self.pages() {
                return None;
            }
            let obstacle = spans_of(&pages).find_map(|span| {
                let used = self.state(span).used_pages();
                Some((span, used, (used & pages_in(span, &pages)).checked_ilog2()?))
            });
            let Some((span, used, page)) = obstacle else { return Some(start) };
            if used == ALL_PAGES {
                self.prune(Set::SPARE_PAGES, span);
            }
            from = span * PAGES_PER_SPAN + page + (used >> page).trailing_ones();
        }
    }

    /// Claims all of `pages`, or none.
    #[inline]
    fn claim_pages(self, pages: Range<u32>) -> bool {
        for span in spans_of(&pages).rev() {
            let wanted = pages_in(span, &pages);
            let mut state = self.state(span);
            loop {
                if state.used_pages() & wanted != 0 {
                    self.release_pages((span + 1) * PAGES_PER_SPAN..pages.end);
                    return false;
                }
                // ORDERING: pairs with the releases in `release_pages` and `unreserve`, for the
                // pages' contents and the zeros in the detail words.
                let claimed = state.with_pages(state.used_pages() | wanted);
                match self.replace_state(span, (state, claimed), Acquire) {
                    Ok(()) => break,
                    Err(now) => state = now,
                }
            }
        }
        true
    }

    #[inline]
    fn release_pages(self, pages: Range<u32>) {
        if pages.is_empty() {
            return;
        }
        for span in spans_of(&pages) {
            let mut state = self.state(span);
            let left = loop {
                let left = state.used_pages() & !pages_in(span, &pages);
                // ORDERING: pairs with the acquires in `claim_pages` and `reserve_in`.
                let released = state.with_pages(left).into_stale();
                match self.replace_state(span, (state, released), Release) {
                    Ok(()) => break left,
                    Err(now) => state = now,
                }
            };
            self.insert(Set::SPARE_PAGES, span);
            if left == 0 {
                self.insert(Set::EMPTY, span);
            }
        }
        if u64::from(pages.start) < self.run_hint().load(Relaxed) {
            self.run_hint().store(pages.start.into(), Relaxed);
        }
    }

    #[inline]
    pub(crate) fn free_run(self, page: u32) -> Result<(), Misuse> {
        // A swap, so that of two frees at the same time only one finds the run.
        match self.length_word(page).swap(0, Relaxed) as u32 {
            0 => return Err(self.misuse_at(page)),
            length => self.release_pages(page..page + length),
        }
        Ok(())
    }

    /// Makes the run at `page` `length` pages long, if the pages after it allow.
    #[inline]
    pub(crate) fn resize_run(self, page: u32, length: u32) -> bool {
        let Ok(old_length) = self.run_length(page) else { return false };
        let (old_end, end) = (page + old_length, page + length);
        if end <= old_end {
            self.release_pages(end..old_end);
        } else {
            // Looking first keeps a hopeless claim from standing in the way of others.
            let more = old_end..end;
            let is_free = |span| self.state(span).used_pages() & pages_in(span, &more) == 0;
            if end > self.pages() || !spans_of(&more).all(is_free) || !self.claim_pages(more) {
                return false;
            }
        }
        self.length_word(page).store(length.into(), Relaxed);
        true
    }

    /// The pages of the run that starts at `page`.
    #[inline]
    pub(crate) fn run_length(self, page: u32) -> Result<u32, Misuse> {
        match self.length_word(page).load(Relaxed) as u32 {
            0 => Err(self.misuse_at(page)),
            length => Ok(length),
        }
    }

    /// What is wrong with a pointer to `page`, where no run starts.
    #[inline]
    fn misuse_at(self, page: u32) -> Misuse {
        let state = self.state(page / PAGES_PER_SPAN);
        let is_free = state.used_pages() >> (page % PAGES_PER_SPAN) & 1 == 0;
        if is_free && state.is_stale() { Misuse::DoubleFree } else { Misuse::NotAllocated }
    }

    #[inline]
    fn length_word(&self, page: u32) -> &AtomicU64 {
        self.detail_word(page / PAGES_PER_SPAN, page % PAGES_PER_SPAN)
    }
}
