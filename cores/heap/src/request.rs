//! One lane's request, from the call to the block.
//!
//! A request lives through every search, and whatever does costs registers in each kernel that
//! allocates. So it is packed by hand into two words, where an enum would spread over six.

use crate::class::Class;

/// ```text
/// packed: 20..32: place | 14..20: head | 7..14: team size | 1..7: class, or 0 | 0: granted
/// ```
///
/// Lanes that are served together form a *team*, for which the lane at its *head* acts. Once chunks
/// are granted, a lane's place is the chunk that it hopes for: a team hopes for a *row* of them.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// Until the grant, the pages of a run that would do, or 0 after a refusal. Then the span of a
    /// chunk, or the first page of a run.
    word: u32,
    packed: u32,
}

impl Request {
    pub(crate) const REFUSED: Self = Self { word: 0, packed: 0 };

    /// A request for a chunk of `class`, or failing that for a run of `pages`.
    #[inline]
    pub(crate) fn new(class: Option<Class>, pages: u32) -> Self {
        Self { word: pages, packed: class.map_or(0, Class::number) << 1 }
    }

    /// The same request, for a run alone.
    #[inline]
    pub(crate) fn without_class(self) -> Self {
        Self::new(None, self.word)
    }

    #[inline]
    pub(crate) fn in_team(self, place: u32, head: u32, size: u32) -> Self {
        Self { packed: place << 20 | head << 14 | size << 7 | self.packed & 0x7F, ..self }
    }

    /// The request with a chunk reserved in the span `at`, or with a run from the page `at`.
    #[inline]
    pub(crate) fn granted(self, at: u32) -> Self {
        Self { word: at, packed: self.packed | 1 }
    }

    #[inline]
    pub(crate) fn class(self) -> Option<Class> {
        Class::numbered(self.packed >> 1 & 0x3F)
    }

    /// The class of the chunk that the lane still waits for.
    #[inline]
    pub(crate) fn wanted_class(self) -> Option<Class> {
        self.class().filter(|_| !self.is_granted())
    }

    /// The length of the run that the lane still waits for, or 0.
    #[inline]
    pub(crate) fn wanted_pages(self) -> u32 {
        if self.is_granted() { 0 } else { self.word }
    }

    #[inline]
    pub(crate) fn is_granted(self) -> bool {
        self.packed & 1 != 0
    }

    /// What [`Request::granted`] was given.
    #[inline]
    pub(crate) fn at(self) -> u32 {
        self.word
    }

    #[inline]
    pub(crate) fn place(self) -> u32 {
        self.packed >> 20
    }

    #[inline]
    pub(crate) fn head(self) -> u32 {
        self.packed >> 14 & 0x3F
    }

    /// 0 for a lane in no team.
    #[inline]
    pub(crate) fn team_size(self) -> u32 {
        self.packed >> 7 & 0x7F
    }
}
