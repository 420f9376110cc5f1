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

use rpc_proto::{Group, LaneMask, Warp};

use crate::index::Set;
use crate::layout::PAGES_PER_SPAN;
use crate::span::ALL_PAGES;
use crate::{Heap, Misuse};

/// Stands for no page where lanes exchange one.
const NO_PAGE: u32 = u32::MAX;

/// The number of lanes of `team` below this one.
#[inline]
fn place_in<W: Warp>(team: LaneMask, group: Group<W>) -> u32 {
    (team.0 & (LaneMask::only(group.warp().lane()).0 - 1)).count_ones()
}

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
    /// A run at a multiple of `align` pages for each lane whose `pages` is not 0. Any other lane
    /// keeps its `block`.
    ///
    /// Lanes that want the same length are served by one claim, which is then cut up.
    #[inline]
    pub(crate) fn allocate_runs<W: Warp>(
        self,
        group: Group<W>,
        mut pages: u32,
        align: u32,
        mut block: Option<NonNull<u8>>,
    ) -> Option<NonNull<u8>> {
        let (mut limit, mut reindexed) = (u32::MAX, false);
        loop {
            let waiting = group.ballot(pages != 0);
            if waiting.0 == 0 {
                return block;
            }
            let is_head = group.warp().lane() == waiting.first();
            let length = group.read_lane(waiting.first(), pages);
            let can_share = !group.any(is_head && align != 1) && align == 1;
            let in_team = is_head || can_share && pages == length;
            let team = group.ballot(in_team);
            let batch = team.count().min(limit).min(self.pages() / length.max(1));
            let place = if in_team { place_in(team, group) } else { u32::MAX };

            let first = if is_head { self.claim_any(batch * pages, align) } else { 0 };
            group.sync();
            let first = group.read_lane(group.ballot(is_head).first(), first);
            if first != NO_PAGE {
                if place < batch {
                    self.length_word(first + place * pages).store(pages.into(), Relaxed);
                    block = self.at(((first + place * pages) as usize) << self.page_shift());
                    pages = 0;
                }
            } else if batch > 1 {
                limit = batch / 2;
            } else if !core::mem::replace(&mut reindexed, true)
                && self.reindex(group, Set::SPARE_PAGES)
            {
                continue;
            } else if place != u32::MAX {
                pages = 0;
            }
        }
    }

    /// Claims `length` pages: the first that fit after the hint, or else the first of all. Returns
    /// the first page, or [`NO_PAGE`].
    #[inline]
    fn claim_any(self, length: u32, align: u32) -> u32 {
        let mut from = self.run_hint().load(Relaxed) as u32;
        let (mut wrapped, mut losses) = (from == 0, 0);
        loop {
            let span = self.next_member(Set::SPARE_PAGES, from / PAGES_PER_SPAN).min(self.spans);
            let start = self.align_page(from.max(span * PAGES_PER_SPAN), align);
            let pages = start..start + length;
            if pages.end > self.pages() {
                if wrapped {
                    return NO_PAGE;
                }
                (from, wrapped) = (0, true);
                continue;
            }
            from = self.after_obstacle(&pages);
            if from != 0 {
                continue;
            }
            if self.claim_pages(pages) {
                self.run_hint().store(u64::from(start + length), Relaxed);
                return start;
            }
            // Whole lengths, so that the gap left behind serves a request like this one.
            (losses, wrapped) = (losses + 1, false);
            from = start + self.sidestep(losses).saturating_mul(length).min(self.pages());
        }
    }

    /// The page after the first used ones among `pages`, or 0 if all are free.
    #[inline]
    fn after_obstacle(self, pages: &Range<u32>) -> u32 {
        for span in spans_of(pages) {
            let used = self.state(span).used_pages();
            let Some(page) = (used & pages_in(span, pages)).checked_ilog2() else { continue };
            if used == ALL_PAGES {
                self.remove(Set::SPARE_PAGES, span);
                self.announce(span);
            }
            return span * PAGES_PER_SPAN + page + (used >> page).trailing_ones();
        }
        0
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
            loop {
                let left = state.used_pages() & !pages_in(span, &pages);
                // ORDERING: pairs with the acquires in `claim_pages` and `reserve_in`.
                let released = state.with_pages(left).into_stale();
                match self.replace_state(span, (state, released), Release) {
                    Ok(()) => break,
                    Err(now) => state = now,
                }
            }
            self.announce(span);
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
            if end > self.pages() || self.after_obstacle(&more) != 0 || !self.claim_pages(more) {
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
