//! The one place where a fault becomes text.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::{AccessKind, BadAccess, Fault, FaultKind, Location, Problem, Threads, Use, Wait};

/// A longer backtrace loses its middle.
const FRAMES_AT_EACH_END: usize = 12;
/// How many stuck groups are shown for each place and kind of wait.
const GROUPS_AT_EACH_PLACE: usize = 32;

impl std::error::Error for Fault {}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "error: {}", self.kind)?;
        let (mut seen, mut hidden) = (HashMap::new(), 0);
        for threads in &self.threads {
            let places = threads.backtrace.iter().map(|place| (place.ptx_line, place.address));
            let path: Vec<(u32, Option<u64>)> = places.collect();
            let count =
                seen.entry((path, threads.wait.as_ref().map(std::mem::discriminant))).or_insert(0);
            *count += 1;
            if *count <= GROUPS_AT_EACH_PLACE {
                write!(f, "{threads}")?;
            } else {
                hidden += threads.lanes.count_ones();
            }
        }
        if hidden > 0 {
            writeln!(f, "  ... and {hidden} more threads at the same places")?;
        }
        if let FaultKind::Access(BadAccess { whereabouts: Some(whereabouts), .. })
        | FaultKind::LostUpdate { whereabouts: Some(whereabouts), .. }
        | FaultKind::DataRace { whereabouts: Some(whereabouts), .. } = &self.kind
        {
            writeln!(f, "note: the address is {whereabouts}")?;
        }
        for note in &self.notes {
            write!(f, "note: {}\n{}", note.text, note.thread)?;
        }
        writeln!(f, "note: schedule {}, seed {}", self.schedule, self.seed)?;
        write!(f, "help: {}", self.kind.help())
    }
}

impl FaultKind {
    fn help(&self) -> &'static str {
        match self {
            FaultKind::Trap => "the kernel stopped itself; the backtrace shows where",
            FaultKind::StackOverflow { .. } => {
                "recurse less deeply, or raise the stack size: with --stack-size for gpu-loader, \
                 LIBOMPTARGET_STACK_SIZE for OpenMP, or cudaLimitStackSize for CUDA"
            }
            FaultKind::LostUpdate { .. } => "`volatile` is not atomic: use an atomic operation",
            FaultKind::RacingFree { .. } => {
                "order the other thread's last access before the `free`, with a barrier, or a release \
                 and an acquire"
            }
            FaultKind::ForeignStack => {
                "a thread's stack is private: put the variable in static, shared or heap memory"
            }
            FaultKind::OverlappingCopy { .. } => "use `memmove`",
            FaultKind::Deadlock => {
                "every thread that a barrier or a mask names must reach it, or else exit"
            }
            FaultKind::DivergentBarrier => {
                "move the barrier out of the branch, or use `barrier.sync`, which is not aligned"
            }
            FaultKind::MixedActiveMasks => {
                "NVIDIA's assembler takes its result to be uniform: join that with `%lanemask_eq` by `or`, \
                 or build with gpu-cc, which does that"
            }
            FaultKind::EndlessSpin => {
                "a thread can wait only for one that is running: not for a block that has yet to \
                 start, nor in lockstep for a lane of its own warp"
            }
            FaultKind::DataRace { too_narrow: true, .. } => {
                "widen the scope so that it takes in both threads"
            }
            FaultKind::DataRace { .. } => {
                "order them with a barrier, or a release and an acquire whose scope takes in both"
            }
            FaultKind::UnreleasedToHost => {
                "put a release of system scope between the data and the signal, and a barrier \
                 before it if another lane has written the data"
            }
            FaultKind::UnacquiredFromHost(_) => {
                "put an acquire of system scope between the signal and the data"
            }
            FaultKind::Leak { .. } => "free each block, or keep a pointer to it in a variable",
            FaultKind::ThreadMemoryLimit(_) => {
                "this is a limit of the emulator; recurse less deeply, or launch fewer threads"
            }
            FaultKind::Unsupported(_) => {
                "this is a limit of the emulator, not a fault of the kernel"
            }
            _ => "the kernel is at fault, not the emulator",
        }
    }
}

impl Display for FaultKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const UNDEFINED: &str = "undefined behavior";
        match self {
            FaultKind::Access(access) => write!(f, "{UNDEFINED}: {access}"),
            FaultKind::Trap => write!(f, "the kernel executed a trap"),
            FaultKind::StackOverflow { needed, limit } => {
                write!(f, "stack overflow: the thread needs {needed} bytes and has {limit}")
            }
            FaultKind::BadStackRestore(address) => {
                write!(f, "{UNDEFINED}: `stackrestore` to {address:#x}, outside the frame")
            }
            FaultKind::NotAFunction(address) => {
                write!(f, "{UNDEFINED}: call to {address:#x}, which is not a function")
            }
            FaultKind::WrongSignature { callee, defined, called } => write!(
                f,
                "{UNDEFINED}: call with the wrong signature: `{callee}` is {defined} \
                 but is called as {called}"
            ),
            FaultKind::ReturnFromNoReturn => {
                write!(f, "{UNDEFINED}: a no-return function returned")
            }
            FaultKind::BadBranchIndex(index) => {
                write!(f, "{UNDEFINED}: `brx.idx` index {index} is past its list of labels")
            }
            FaultKind::LaneNotInMask(mask) => {
                write!(f, "{UNDEFINED}: a lane is not in the mask {mask:#010x} that it passes")
            }
            FaultKind::MixedActiveMasks => {
                write!(
                    f,
                    "two parts of a warp use one `activemask` at once, and a GPU may mix their exchanges"
                )
            }
            FaultKind::BadBarrier { number, threads: None } => {
                write!(f, "{UNDEFINED}: there is no barrier {number}")
            }
            FaultKind::BadBarrier { number, threads: Some(threads) } => {
                write!(f, "{UNDEFINED}: there is no barrier {number} for {threads} threads")
            }
            FaultKind::DivergentBarrier => {
                write!(
                    f,
                    "{UNDEFINED}: the lanes of a warp reach an aligned barrier by different paths"
                )
            }
            FaultKind::Deadlock => write!(f, "deadlock: no thread of the block can run again"),
            FaultKind::EndlessSpin => write!(f, "endless spin: no thread can make progress"),
            FaultKind::Uninitialised(purpose) => {
                let subject = match purpose {
                    Use::Branch => "a branch",
                    Use::Address => "an address",
                    Use::Operand => "an operand",
                    Use::Output { offset, size } => {
                        return write!(
                            f,
                            "uninitialised memory is written to a file: byte {offset} of {size}"
                        );
                    }
                };
                write!(f, "{UNDEFINED}: {subject} depends on uninitialised memory")
            }
            FaultKind::DataRace { kind, address, size, .. } => {
                write!(f, "{UNDEFINED}: data race: {size}-byte {kind} at {address:#x}")
            }
            FaultKind::LostUpdate { address, .. } => {
                write!(
                    f,
                    "{UNDEFINED}: data race: two threads update the `volatile` at {address:#x}"
                )
            }
            FaultKind::RacingFree { pointer, size } => {
                write!(f, "{UNDEFINED}: data race: free of the {size}-byte block at {pointer:#x}")
            }
            FaultKind::ForeignStack => {
                write!(f, "{UNDEFINED}: access through a pointer to another thread's stack")
            }
            FaultKind::DivisionByZero => write!(f, "{UNDEFINED}: integer division by zero"),
            FaultKind::OverlappingCopy { size, distance } => write!(
                f,
                "{UNDEFINED}: `memcpy` of {size} bytes between blocks that overlap, {distance} bytes apart"
            ),
            FaultKind::Misuse(text) => write!(f, "{UNDEFINED}: {text}"),
            FaultKind::Assertion => write!(f, "an assertion has failed"),
            FaultKind::UnreleasedToHost => {
                write!(
                    f,
                    "{UNDEFINED}: data race with the host: its data is not released at system scope"
                )
            }
            FaultKind::UnacquiredFromHost(address) => write!(
                f,
                "{UNDEFINED}: data race with the host: its write to {address:#x} is not acquired at system scope"
            ),
            FaultKind::DoubleFree => {
                write!(f, "{UNDEFINED}: double free, or other use of a freed block")
            }
            FaultKind::NotABlock(pointer) => {
                write!(f, "{UNDEFINED}: {pointer:#x} is not the start of a heap block")
            }
            FaultKind::Unsupported(text) => write!(f, "the emulator does not support `{text}`"),
            FaultKind::BadInstruction(rule) => write!(f, "{UNDEFINED}: {rule}"),
            FaultKind::OverlappingBlocks => {
                write!(f, "the allocator hands out memory that is in use")
            }
            FaultKind::Leak { bytes, blocks: 1 } => {
                write!(f, "memory leak: {bytes} bytes in 1 block")
            }
            FaultKind::Leak { bytes, blocks } => {
                write!(f, "memory leak: {bytes} bytes in {blocks} blocks")
            }
            FaultKind::ThreadMemoryLimit(bytes) => {
                write!(f, "registers and stacks need more than {} MiB of host memory", bytes >> 20)
            }
        }
    }
}

impl Display for AccessKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            AccessKind::Load => "load",
            AccessKind::Store => "store",
            AccessKind::Atomic => "atomic read-modify-write",
        })
    }
}

impl Display for BadAccess {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let BadAccess { kind, size, address, .. } = self;
        let problem = match self.problem {
            Problem::Null => "through a null pointer",
            Problem::Misaligned => "is misaligned",
            Problem::OutOfBounds => "is out of bounds",
            Problem::ReadOnly => "to constant memory",
            Problem::AtomicOnHost => "on host memory",
            Problem::AtomicOnLocal => "on local memory",
            Problem::OutsideBlock => "overflows its heap block",
            Problem::Freed => "of freed memory",
            Problem::OutsideLocal => "overflows a local variable",
            Problem::Closed => "uses a stream that is closed",
        };
        write!(f, "{size}-byte {kind} {problem}, at {address:#x}")
    }
}

impl Display for Threads {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((place, callers)) = self.backtrace.split_first() else { return Ok(()) };
        let triple = |[x, y, z]: [u32; 3]| format!("({x},{y},{z})");
        write!(f, "  --> {place}, block {} thread {}", triple(self.block), triple(self.thread))?;
        if self.lanes.count_ones() > 1 {
            write!(f, " and {} more (lanes {:#010x})", self.lanes.count_ones() - 1, self.lanes)?;
        }
        match self.wait {
            None => writeln!(f),
            Some(Wait::Barrier(number)) => writeln!(f, ", waiting at barrier {number}"),
            Some(Wait::Lanes(lanes)) => writeln!(f, ", waiting for lanes {lanes:#010x}"),
            Some(Wait::Reconvergence) => writeln!(f, ", waiting to reconverge"),
            Some(Wait::Memory(address)) => writeln!(f, ", waiting for {address:#x} to change"),
            Some(Wait::Turn) => writeln!(f, ", waiting for the other side of a branch"),
        }?;
        let hidden = FRAMES_AT_EACH_END..callers.len().saturating_sub(FRAMES_AT_EACH_END);
        for (depth, caller) in callers.iter().enumerate() {
            if !hidden.contains(&depth) {
                writeln!(f, "      called from {caller}")?;
            } else if depth == hidden.start {
                writeln!(f, "      ... {} more calls ...", hidden.len())?;
            }
        }
        Ok(())
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let place = match self.address {
            Some(address) => format!("address {address:#x}"),
            None => format!("PTX line {}", self.ptx_line),
        };
        match &self.source {
            Some((file, line)) => write!(f, "{file}:{line} ({place})"),
            None => f.write_str(&place),
        }?;
        write!(f, ", in `{}`", self.function)
    }
}
