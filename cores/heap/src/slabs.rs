//! Finding slabs and reserving room in them.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use gpu_lanes::{Group, Warp};

use crate::Heap;
use crate::class::Class;
use crate::index::Set;
use crate::request::Request;
use crate::span::State;

/// What came of asking a span for chunks: the right to some, though not to particular ones. It is
/// one word, because that is one register and one exchange between lanes.
#[derive(Clone, Copy)]
struct Grant(u32);

impl Grant {
    const NOTHING: Self = Self(0);
    /// The span has no more room: it is full, or serves something else.
    const NO_ROOM: u32 = 1 << 7;
    /// The index needs to hear of the span.
    const NEWS: u32 = 1 << 8;
    /// The slab came from the index, and had less than half of what was wanted.
    const SCRAPS: u32 = 1 << 9;
    /// The span had room, and others were faster.
    const CROWDED: u32 = 1 << 10;

    #[inline]
    fn new(ticket: u32, count: u32) -> Self {
        Self(ticket << 11 | count)
    }

    #[inline]
    fn with(self, flag: u32, holds: bool) -> Self {
        Self(self.0 | if holds { flag } else { 0 })
    }

    #[inline]
    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// How many were reserved before: in a slab that fills in order, the first free chunk.
    #[inline]
    fn ticket(self) -> u32 {
        self.0 >> 11
    }

    #[inline]
    fn count(self) -> u32 {
        self.0 & 0x7F
    }
}

impl Heap {
    /// Reserves a chunk for each lane that wants one, or takes the class out of its request.
    ///
    /// The lanes of a class form a team, and the heads of all teams search at the same time. Where
    /// frees have left only scraps, each lane is a team of its own for a round.
    #[inline]
    pub(crate) fn reserve_chunks<W: Warp>(self, group: Group<W>, mut request: Request) -> Request {
        let lane = group.warp().lane();
        let mut alone = false;
        while group.any(request.wanted_class().is_some()) {
            let wanted = request.wanted_class();
            if wanted.is_some() {
                request = request.in_team(0, lane, 1);
            }
            group.for_each_key(wanted.filter(|_| !alone).map(Class::number), |team| {
                request = request.in_team(team.rank(), team.lanes().first(), team.lanes().count());
            });

            let (mut span, mut grant) = (0, Grant::NOTHING);
            let searches = request.wanted_class().filter(|_| request.place() == 0);
            if let Some(class) = searches {
                let head_start = if alone { 2 * lane + 1 } else { 0 };
                (span, grant) = self.reserve(class, request.team_size(), head_start);
            }
            group.sync();
            for head in group.ballot(searches.is_some() && request.team_size() > 1).lanes() {
                let sent = (group.read_lane(head, span), Grant(group.read_lane(head, grant.0)));
                if wanted.is_some() && head == request.head() {
                    (span, grant) = sent;
                }
            }
            if request.place() < grant.count() {
                let chunk = grant.ticket() + request.place();
                request = request.in_team(chunk, request.head(), grant.count()).granted(span);
            }

            let refused = group.ballot(wanted.is_some() && !alone && grant.count() == 0);
            if refused.0 != 0 {
                let number = request.class().map_or(0, Class::number);
                let class = Class::numbered(group.read_lane(refused.first(), number));
                let has_room = class.is_some_and(|class| self.reindex(group, Set::open(class)));
                if !has_room && request.wanted_class() == class {
                    request = request.without_class();
                }
            }
            alone = grant.has(Grant::SCRAPS);
        }
        request
    }

    /// Reserves up to `wanted` chunks, and says where: in the slab that this shard used last, else
    /// in the first one with room, else in the first empty span.
    ///
    /// A lane with a `head_start` begins that far after the hint, and takes no empty span.
    ///
    /// This is one flat loop over plain numbers, because every value that lives through it costs a
    /// register in every kernel that allocates.
    #[inline]
    fn reserve(self, class: Class, wanted: u32, head_start: u32) -> (u32, Grant) {
        let first_hint = self.hinted_position(class);
        let mut position = first_hint + head_start;
        let mut set = Set::open(class);
        let (mut hinted, mut losses) = (head_start == 0, 0);
        loop {
            if !hinted {
                let from = position;
                position = self.next_member(set, from);
                if position >= self.spans {
                    if from == 0 && (set == Set::EMPTY || head_start != 0) {
                        return (0, Grant::NOTHING);
                    }
                    // Wrap around; or, after the open slabs, go on to the empty spans.
                    (set, position) =
                        if from == 0 { (Set::EMPTY, self.sidestep(losses)) } else { (set, 0) };
                    continue;
                }
            }
            let span = self.mirror(Set::EMPTY, position);
            let grant = self.reserve_in(span, class, wanted);
            let mut news = grant.has(Grant::NEWS);
            // A slab that becomes a shard's own leaves the index, or all shards would crowd into it.
            // It stays if others of this shard are searching too.
            let adopts = grant.count() != 0 && !hinted && head_start == 0;
            let shared = adopts && (losses != 0 || self.hinted_position(class) != first_hint);
            if !hinted && (adopts || grant.has(Grant::NO_ROOM)) {
                self.remove(set, span);
                news |= shared || !adopts;
            }
            if news {
                self.announce(span);
            }
            if adopts {
                self.slab_hint(class).store(u64::from(position ^ self.shard()), Relaxed);
            }
            if grant.count() != 0 {
                let scraps = adopts && grant.ticket() != 0 && 2 * grant.count() < wanted;
                return (span, grant.with(Grant::SCRAPS, scraps));
            }
            // A span that the index calls empty has probably just gone to another warp. All that
            // have lost it then spread out at once, over as many spans as they will need.
            let is_late = set == Set::EMPTY && position != first_hint && losses < self.crowd.into();
            if is_late || grant.has(Grant::CROWDED) {
                losses = self.demand(class, wanted).max(losses + 1);
            }
            let stays_ahead = losses != 0 || head_start != 0;
            position = if stays_ahead { position + self.sidestep(losses) } else { 0 };
            (set, hinted) = (Set::open(class), false);
        }
    }

    /// Where this shard last found room for `class`. It is stored XORed with the shard's number, so
    /// that shards start apart.
    #[inline]
    fn hinted_position(self, class: Class) -> u32 {
        // ORDERING: relaxed, here and in the store, as a hint guards nothing.
        self.slab_hint(class).load(Relaxed) as u32 ^ self.shard()
    }

    /// Reserves up to `wanted` chunks in `span`, making it a slab of `class` if it is empty.
    #[inline]
    fn reserve_in(self, span: u32, class: Class, wanted: u32) -> Grant {
        let capacity = self.chunks_per_slab(class);
        let mut state = self.state(span);
        let mut crowded = false;
        if state.class() != Some(class) && state.is_empty() {
            let count = wanted.min(capacity);
            match self.seize(span, state, state.into_slab(class, count)) {
                Ok(()) => return Grant::new(0, count),
                Err(now) => state = now,
            }
            crowded = state.class() == Some(class);
        }
        if state.class() != Some(class) || state.count() >= capacity {
            return Grant(Grant::NO_ROOM).with(Grant::CROWDED, crowded);
        }

        let asked = wanted.min(capacity - state.count());
        // ORDERING: as in `seize`, which another warp may just have done to this span.
        let before = State(self.state_word(span).fetch_add(asked.into(), Acquire));
        let ticket = if before.class() == Some(class) { before.count() } else { capacity };
        let count = asked.min(capacity.saturating_sub(ticket));
        let news = count < asked && self.unreserve(span, asked - count);
        Grant::new(ticket, count)
            .with(Grant::NEWS, news)
            .with(Grant::NO_ROOM, ticket + count >= capacity)
            .with(Grant::CROWDED, count == 0)
    }

    /// Gives back the reservations of `count` chunks, whose bits are clear. Returns whether the
    /// index needs to hear of the span: it is empty now, or was full.
    #[inline(always)]
    #[must_use]
    pub(crate) fn unreserve(self, span: u32, count: u32) -> bool {
        // ORDERING: pairs with the acquires in `reserve_in` and `seize`, for the cleared bits
        // and the chunks' contents.
        let before = State(self.state_word(span).fetch_sub(count.into(), Release));
        before.count() == count || !self.has_free_chunk(before)
    }
}
