//! Tells a wave that spins for ever from one that is merely busy, by the rules that hold for a warp.
//! All its lanes stop together, so the whole wave is compared.

use super::code::Entry;
use super::dispatch::Launch;
use super::turn::Stop;
use super::wave::Wave;
use crate::schedule::watchdog::{INSTRUCTIONS_PER_COMPARISON, Tally};

struct Snapshot {
    at: (usize, Entry),
    registers: Vec<u32>,
    scratch: Vec<Vec<u8>>,
}

impl Snapshot {
    fn take(wave: &Wave, launch: &Launch) -> Snapshot {
        Snapshot {
            at: (wave.function, wave.next),
            registers: wave.named_registers(launch).flatten().copied().collect(),
            scratch: wave.scratch.to_vec(),
        }
    }

    fn matches(&self, wave: &Wave, launch: &Launch) -> bool {
        self.at == (wave.function, wave.next)
            && self.registers.iter().eq(wave.named_registers(launch).flatten())
            && self.scratch == wave.scratch
    }
}

/// What a wave has done since some moment after the last change of memory.
pub struct Watch {
    /// The wave as it was when it first stopped.
    snapshot: Option<Snapshot>,
    comparisons_left: u64,
    has_repeated: bool,
    tally: Tally,
}

impl Watch {
    /// A watch that starts when nothing has changed for `quiet` instructions.
    pub fn new(quiet: u64) -> Watch {
        let comparisons_left = quiet / INSTRUCTIONS_PER_COMPARISON;
        Watch { snapshot: None, comparisons_left, has_repeated: false, tally: Tally::default() }
    }

    /// Takes note of a wave that has stopped after issuing some `instructions`.
    pub fn observe(&mut self, wave: &Wave, launch: &Launch, stop: Stop, instructions: u64) {
        self.tally.instructions += instructions;
        self.tally.sleeps += u64::from(matches!(stop, Stop::Slept(_)));
        self.tally.polls += u64::from(stop == Stop::Polled);
        match &self.snapshot {
            None => self.snapshot = Some(Snapshot::take(wave, launch)),
            Some(then) if !self.has_repeated && self.comparisons_left > 0 => {
                self.comparisons_left -= 1;
                self.has_repeated = then.matches(wave, launch);
            }
            Some(_) => {}
        }
    }

    /// Whether it has had no turn.
    pub fn is_blank(&self) -> bool {
        self.snapshot.is_none()
    }

    /// Whether the wave will never do anything new, after `quiet` instructions without a change.
    pub fn is_hopeless(&self, wave: &Wave, quiet: u64) -> bool {
        self.has_repeated || self.tally.is_in_vain(quiet, wave.polled != 0)
    }
}
