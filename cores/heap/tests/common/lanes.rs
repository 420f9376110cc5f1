//! A warp whose lanes are coroutines. They run in a random order between two exchanges, and an
//! exchange whose lanes do not all arrive, with the same set, fails the test.

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};
use rpc_proto::{LaneMask, Warp};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Exchange {
    Sync,
    Read { from: u32 },
    Ballot,
}

#[derive(Clone, Copy)]
struct Arrival {
    call: (Exchange, LaneMask),
    value: u32,
}

#[derive(Clone, Copy)]
pub struct Lane<'a> {
    number: u32,
    active: LaneMask,
    yielder: &'a Yielder<u64, Arrival>,
}

impl Lane<'_> {
    fn meet(self, exchange: Exchange, lanes: LaneMask, value: u32) -> u64 {
        assert!(lanes.lanes().any(|lane| lane == self.number));
        self.yielder.suspend(Arrival { call: (exchange, lanes), value })
    }
}

// SAFETY: `run` resumes a lane only once all the lanes that it named have made the same call.
unsafe impl Warp for Lane<'_> {
    fn width(self) -> u32 {
        64
    }
    fn lane(self) -> u32 {
        self.number
    }
    fn active(self) -> LaneMask {
        self.active
    }
    fn sync(self, lanes: LaneMask) {
        self.meet(Exchange::Sync, lanes, 0);
    }
    fn read_lane(self, lanes: LaneMask, from: u32, value: u32) -> u32 {
        self.meet(Exchange::Read { from }, lanes, value) as u32
    }
    fn ballot(self, lanes: LaneMask, vote: bool) -> LaneMask {
        LaneMask(self.meet(Exchange::Ballot, lanes, vote.into()))
    }
    fn pause(self, _: u32) {
        panic!("the allocator never waits");
    }
}

/// Runs `work` on each of the `active` lanes, to the end.
pub fn run(active: LaneMask, seed: u64, work: impl Fn(Lane<'_>)) {
    let work = &work;
    let mut lanes: Vec<_> = (0..64)
        .map(|number| {
            let body = move |yielder: &Yielder<_, _>, _| work(Lane { number, active, yielder });
            // SAFETY: the coroutines are dropped here, before what they borrow.
            unsafe { Coroutine::with_stack_unchecked(DefaultStack::default(), body) }
        })
        .collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut ready: Vec<(u32, u64)> = active.lanes().map(|lane| (lane, 0)).collect();
    let mut meetings: Vec<((Exchange, LaneMask), u64, u64)> = Vec::new();

    while !ready.is_empty() {
        let (lane, answer) = ready.swap_remove(rng.usize(..ready.len()));
        let Some(Arrival { call, value }) = lanes[lane as usize].resume(answer).as_yield() else {
            continue;
        };
        let index = meetings.iter().position(|meeting| meeting.0 == call).unwrap_or_else(|| {
            meetings.push((call, 0, 0));
            meetings.len() - 1
        });
        let (_, arrived, answer) = &mut meetings[index];
        *arrived |= 1 << lane;
        match call.0 {
            Exchange::Read { from } if from == lane => *answer = value.into(),
            Exchange::Ballot => *answer |= u64::from(value) << lane,
            _ => {}
        }
        if *arrived == call.1.0 {
            let (.., answer) = meetings.swap_remove(index);
            ready.extend(call.1.lanes().map(|lane| (lane, answer)));
        }
    }
    assert!(meetings.is_empty(), "lanes wait for ever: {meetings:x?}");
}
