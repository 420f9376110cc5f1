//! Finding a slab and reserving room in it. One lane does this for its group.

use core::ptr::NonNull;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use rpc_proto::{Group, Warp};

use crate::Heap;
use crate::class::Class;
use crate::index::Set;
use crate::span::State;

/// The right to `count` chunks of a slab. It does not say which.
#[derive(Clone, Copy, Default)]
struct Reservation {
    span: u32,
    count: u32,
    /// How many were reserved before: in a slab that fills in order, the first free chunk.
    ticket: u32,
}

enum Refusal {
    /// The span is full, or serves something else.
    NoRoom,
    /// It had room, and others were faster.
    Crowded,
}

impl Heap {
    /// A chunk of `class` for each lane, from as few slabs as have the room.
    #[inline]
    pub(crate) fn allocate_chunks<W: Warp>(
        self,
        group: Group<W>,
        class: Class,
    ) -> Option<NonNull<u8>> {
        let mut block = None;
        let mut waiting = group.lanes().count();
        while waiting != 0 {
            let [span, packed] = group.elect(|| {
                let reservation = self.reserve(class, waiting).unwrap_or_default();
                [reservation.span, reservation.ticket << 8 | reservation.count]
            });
            let (ticket, count) = (packed >> 8, packed & 0xFF);
            if count == 0 {
                if self.reindex(group, Set::open(class)) {
                    continue;
                }
                break;
            }
            waiting -= count;
            group.split(group.rank().wrapping_sub(waiting) < count, |takers| {
                let chunk = self.take_chunks(takers, span, self.chunks_per_slab(class), ticket);
                let offset = ((span as usize) << self.span_shift) + (chunk * class.size()) as usize;
                block = self.at(offset);
            });
        }
        block
    }

    /// Reserves 1 to `wanted` chunks: in the slab that this shard used last, else in the first one
    /// with room, else in the first empty span.
    #[inline]
    fn reserve(self, class: Class, wanted: u32) -> Option<Reservation> {
        // ORDERING: relaxed, as a hint guards nothing. It is a position, stored XORed with the
        // shard's number so that shards start apart.
        let hint = self.slab_hint(class);
        let hinted = hint.load(Relaxed) as u32 ^ self.shard();
        let (mut position, mut source) = (hinted, Set::EMPTY);
        let mut losses = 0;
        loop {
            let span = self.mirror(Set::EMPTY, position);
            match self.reserve_in(span, class, wanted) {
                Ok(reservation) => {
                    if position != hinted {
                        hint.store(u64::from(position ^ self.shard()), Relaxed);
                    }
                    return Some(reservation);
                }
                Err(Refusal::Crowded) => losses += 1,
                Err(Refusal::NoRoom) => self.prune(source, span),
            }
            let from = if losses == 0 { 0 } else { position + self.sidestep(losses) };
            (position, source) = self.candidate(class, from)?;
        }
    }

    /// An open slab, or else an empty span; at the position `from` or later if there is one.
    #[inline]
    fn candidate(self, class: Class, from: u32) -> Option<(u32, Set)> {
        let (mut set, mut start) = (Set::open(class), from);
        loop {
            if let Some(position) = self.next_member(set, start) {
                return Some((position, set));
            }
            (set, start) = match (set, start) {
                (Set::EMPTY, 0) => return None,
                (_, 0) => (Set::EMPTY, from),
                _ => (set, 0),
            };
        }
    }

    /// ORDERING: both acquires pair with the releases in `unreserve` and `release_pages`. They make
    /// the span's detail words zero, and its memory ours, if it has served something else.
    #[inline]
    fn reserve_in(self, span: u32, class: Class, wanted: u32) -> Result<Reservation, Refusal> {
        let capacity = self.chunks_per_slab(class);
        let mut state = self.state(span);
        let mut refusal = Refusal::NoRoom;
        while state.class() != Some(class) {
            if !state.is_empty() {
                return Err(Refusal::NoRoom);
            }
            let count = wanted.min(capacity);
            match self.replace_state(span, (state, state.into_slab(class, count)), Acquire) {
                Ok(()) => {
                    if count < capacity {
                        self.insert(Set::open(class), span);
                    }
                    return Ok(Reservation { span, count, ticket: 0 });
                }
                Err(now) => (state, refusal) = (now, Refusal::Crowded),
            }
        }
        if state.count() >= capacity {
            return Err(refusal);
        }

        let asked = wanted.min(capacity - state.count());
        let before = State(self.state_word(span).fetch_add(asked.into(), Acquire));
        let room =
            if before.class() == Some(class) { capacity.saturating_sub(before.count()) } else { 0 };
        let count = asked.min(room);
        if count < asked {
            self.unreserve(span, asked - count);
        }
        if count == 0 {
            return Err(Refusal::Crowded);
        }
        if before.count() == 0 && count < capacity {
            self.insert(Set::open(class), span);
        }
        Ok(Reservation { span, count, ticket: before.count() })
    }

    /// Gives back the reservations of `count` chunks, whose bits are clear.
    #[inline]
    pub(crate) fn unreserve(self, span: u32, count: u32) {
        // ORDERING: pairs with the acquires in `reserve_in` and `claim_pages`, for the cleared bits
        // and the chunks' contents.
        let before = State(self.state_word(span).fetch_sub(count.into(), Release));
        let Some(class) = before.class() else { return };
        let (left, capacity) = (before.count() - count, self.chunks_per_slab(class));
        if left == 0 {
            self.insert(Set::EMPTY, span);
            self.insert(Set::SPARE_PAGES, span);
        } else if left < capacity && before.count() >= capacity {
            self.insert(Set::open(class), span);
        }
    }
}
