//! Tells a warp that spins for ever from one that is merely busy.
//!
//! While no memory changes, a lane that comes back to the same registers and stack will do so
//! again and again. A backoff loop also counts its attempts, so it never repeats exactly; it is
//! taken for endless once it has both slept and polled in vain very often.

use super::groups::{Group, State};
use crate::exec::{Position, Stop, Warp};
use crate::launch::Schedule;
use crate::program::{Lanes, WARP_SIZE};

/// How often a backoff loop has to sleep, within one watch, before it can be given up on.
const SLEEPS_IN_VAIN: u32 = 4096;

/// What a lane was like at some moment.
struct Snapshot {
    at: Position,
    registers: Vec<u64>,
    stack: Vec<u8>,
}

/// What a warp has done since the last change of memory, or some later moment.
#[derive(Default)]
pub struct Watch {
    /// Each lane as it was when it first stopped.
    snapshots: [Option<Snapshot>; WARP_SIZE],
    ran: Lanes,
    repeated: Lanes,
    sleeps: [u32; WARP_SIZE],
}

impl Watch {
    /// Takes note of a group that has just stopped.
    pub fn observe(&mut self, warp: &Warp, group: &Group, stop: Stop, has_moved: bool) {
        if !has_moved {
            return;
        }
        self.ran |= group.lanes;
        // The other stops can leave a lane at an instruction that it has yet to carry out.
        if !matches!(
            stop,
            Stop::OutOfFuel
                | Stop::Joined
                | Stop::Polled
                | Stop::Slept(_)
                | Stop::Barrier
                | Stop::Collective(_)
        ) {
            return;
        }
        for lane in group.lanes - self.repeated {
            self.sleeps[lane] +=
                u32::from(matches!(stop, Stop::Slept(_)) && warp.polled[lane] != 0);
            let (registers, stack) =
                (warp.rows.iter().map(|row| row.0[lane]), warp.stacks.used(lane));
            match &self.snapshots[lane] {
                None => {
                    let (registers, stack) = (registers.collect(), stack.to_vec());
                    self.snapshots[lane] = Some(Snapshot { at: group.at, registers, stack });
                }
                Some(then) => {
                    if then.at == group.at
                        && registers.eq(then.registers.iter().copied())
                        && then.stack == stack
                    {
                        self.repeated |= Lanes::only(lane);
                    }
                }
            }
        }
    }

    /// Whether `group` has run during the watch.
    pub fn saw_run(&self, group: &Group) -> bool {
        !(group.lanes & self.ran).is_empty()
    }

    /// Whether the warp will never do anything new. `is_late` allows giving up on backoff loops.
    pub fn is_hopeless(&self, groups: &[Group], schedule: Schedule, is_late: bool) -> bool {
        let given_up = self.ran.such_that(|lane| is_late && self.sleeps[lane] >= SLEEPS_IN_VAIN);
        let can_move = |group: &Group| matches!(group.state, State::Ready | State::Joining);
        let overlooked = |group: &Group| can_move(group) && !self.ran.covers(group.lanes);
        (self.repeated | given_up) == self.ran
            && match schedule {
                Schedule::Lockstep => {
                    !self.ran.is_empty() || groups.iter().all(|group| group.state != State::Ready)
                }
                _ => !groups.iter().any(overlooked),
            }
    }
}
