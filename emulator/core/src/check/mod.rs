//! The bookkeeping behind [`Config::check`](crate::Config::check).
//!
//! `heap` knows the blocks of an allocator, `undefined` the bits that nobody has written,
//! `order` what happens before what, `history` the last accesses of each byte, and `host` what
//! the host can have seen. `exec` tells them what the lanes do.

mod clock;
mod handovers;
mod heap;
mod history;
mod host;
mod masks;
mod order;
mod site;
mod sparse;
mod undefined;

pub use clock::Clock;
pub use handovers::{Handover, Handovers};
pub use heap::Heap;
pub use history::{History, Race, Stamp};
pub use host::{HostModel, HostRace};
pub use masks::MaskUses;
pub use order::{Releases, WarpOrder};
pub use site::{Event, Locate, Site, Sites};
pub use sparse::ByteMap;
pub use undefined::{Shadow, undefined_bits};

use crate::launch::Config;
use crate::report::{Fault, FaultKind, Note, Threads};

/// What the checker keeps from one launch to the next.
#[derive(Default)]
pub struct Checker {
    pub sites: Sites,
    pub heap: Heap,
    /// The undefined bits of global memory.
    pub undefined: ByteMap,
    /// The bytes around the local variables of frames that are in global memory.
    pub guards: ByteMap,
    pub global_accesses: u64,
}

/// What it keeps about a launch. The end of one comes before everything in the next.
#[derive(Default)]
pub struct LaunchCheck {
    pub global: Traffic,
    pub host_traffic: Traffic,
    pub host: HostModel,
    pub handovers: Handovers,
}

/// What it keeps about the shared memory of a block.
#[derive(Default)]
pub struct BlockCheck {
    pub undefined: ByteMap,
    pub shared: Traffic,
    /// What the threads that have come to each barrier know.
    pub barriers: [Clock; 16],
    /// What the warps that have exited know.
    pub exited: Clock,
}

/// What it keeps about a warp.
pub struct WarpCheck {
    pub shadow: Shadow,
    pub order: WarpOrder,
    pub masks: MaskUses,
}

/// What threads have done to one state space.
#[derive(Default)]
pub struct Traffic {
    pub history: History,
    pub releases: Releases,
}

/// A fault, with the events that have led to it.
pub struct Finding {
    pub kind: FaultKind,
    pub notes: Vec<(String, Event)>,
}

impl Finding {
    pub fn new(kind: FaultKind) -> Finding {
        Finding { kind, notes: Vec::new() }
    }

    pub fn note(mut self, text: impl Into<String>, event: Event) -> Finding {
        self.notes.push((text.into(), event));
        self
    }

    pub fn into_fault(
        self,
        threads: Vec<Threads>,
        sites: &Sites,
        locate: Locate,
        config: Config,
    ) -> Box<Fault> {
        let mut fault = Fault::new(self.kind, threads, config);
        let note = |(text, event)| Note { text, thread: sites.describe(event, locate) };
        fault.notes = self.notes.into_iter().map(note).collect();
        fault
    }
}
