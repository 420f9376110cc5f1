//! The last write and the last two readers of each byte, against which a new access is checked.
//!
//! A page has one cell for as many bytes as its narrowest access so far. Forgetting an access can
//! hide a race, but never makes one up.

use super::clock::Clock;
use super::sparse::Sparse;
use super::{Site, WarpOrder};
use crate::program::{Access, Order, Scope, WARP_SIZE};

const PAGE_BYTES: u64 = 256;
/// A history with more cells than this, some 1 GiB, starts afresh.
const MOST_CELLS: usize = 30 << 20;

/// An access: by whom, when and where. The default is none, which everybody knows of.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    /// The number of the warp in the grid, times 32, plus the lane.
    thread: u32,
    pub time: u32,
    /// The site, times 4, plus the reach.
    site: u32,
}

impl Stamp {
    const WEAK: u32 = 0;
    const WITHIN_BLOCK: u32 = 1;
    const WITHIN_DEVICE: u32 = 2;

    #[inline(always)]
    pub fn new((thread, time): (u32, u32), site: Site, access: &Access) -> Stamp {
        let reach = match (access.order, access.scope) {
            (Order::Weak, _) => Stamp::WEAK,
            (_, Scope::Block) => Stamp::WITHIN_BLOCK,
            _ => Stamp::WITHIN_DEVICE,
        };
        Stamp { thread, time, site: site.0 << 2 | reach }
    }

    #[inline(always)]
    pub fn warp(self) -> u32 {
        self.thread / WARP_SIZE as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.thread as usize % WARP_SIZE
    }

    pub fn site(self) -> Site {
        Site(self.site >> 2)
    }

    pub fn is_weak(self) -> bool {
        self.site & 3 == Stamp::WEAK
    }

    #[inline]
    pub fn is_known_to(self, clock: &Clock) -> bool {
        self.time <= clock.get(self.warp(), self.lane())
    }

    /// Whether an `earlier` access of the same bytes is a race, given that one of them writes.
    #[inline(always)]
    fn races_with(self, earlier: Stamp, order: &WarpOrder) -> bool {
        earlier.thread != self.thread && earlier.time != 0 && self.is_unordered(earlier, order)
    }

    #[inline(never)]
    fn is_unordered(self, earlier: Stamp, order: &WarpOrder) -> bool {
        let is_morally_strong = match (self.site & 3).min(earlier.site & 3) {
            Stamp::WEAK => false,
            Stamp::WITHIN_BLOCK => order.shares_block(earlier),
            _ => true,
        };
        !is_morally_strong && !order.knows(self.lane(), earlier)
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Stamp,
    /// The latest first, and by different threads.
    reads: [Stamp; 2],
}

#[derive(Default)]
struct Page {
    /// Their number is zero or a power of two.
    cells: Box<[Cell]>,
}

#[derive(Default)]
pub struct History {
    pages: Sparse<Page, PAGE_BYTES>,
    cells: usize,
}

/// The earlier access of a race, and whether it is a write.
pub type Rival = (Stamp, bool);

impl History {
    /// Records an aligned access, unless it races with an earlier one.
    #[inline(always)]
    pub fn record(
        &mut self,
        offset: u64,
        size: u8,
        stamp: Stamp,
        writes: bool,
        order: &WarpOrder,
    ) -> Result<(), Rival> {
        let mut page = self.pages.entry(offset);
        if page.cells.len() * usize::from(size) < PAGE_BYTES as usize {
            page = self.refine(offset, size);
        }
        let index = |bytes: u64| bytes as usize * page.cells.len() / PAGE_BYTES as usize;
        let cells = index(offset % PAGE_BYTES)..index(offset % PAGE_BYTES + u64::from(size));
        for cell in &mut page.cells[cells] {
            if stamp.races_with(cell.write, order) {
                return Err((cell.write, true));
            }
            if !writes {
                if cell.reads[0].thread != stamp.thread {
                    cell.reads[1] = cell.reads[0];
                }
                cell.reads[0] = stamp;
            } else if let Some(&read) =
                cell.reads.iter().find(|&&read| stamp.races_with(read, order))
            {
                return Err((read, false));
            } else {
                cell.write = stamp;
            }
        }
        Ok(())
    }

    /// Gives the page at `offset` a cell for every `size` bytes.
    #[cold]
    fn refine(&mut self, offset: u64, size: u8) -> &mut Page {
        let count = PAGE_BYTES as usize / usize::from(size);
        if self.cells > MOST_CELLS {
            *self = History::default();
        }
        let page = self.pages.entry(offset);
        self.cells += count - page.cells.len();
        let old = |index: usize| {
            page.cells.get(index * page.cells.len() / count).copied().unwrap_or_default()
        };
        page.cells = (0..count).map(old).collect();
        page
    }
}
