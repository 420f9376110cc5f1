//! What a kernel did wrong, where, and in which threads.

use crate::launch::{Config, Schedule};

/// The end of a kernel that went wrong. It displays as a report of several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What happened.
    pub kind: FaultKind,
    /// The thread at fault or, after a deadlock or an endless spin, every stuck group.
    pub threads: Vec<Threads>,
    /// The earlier events that have led to it.
    pub notes: Vec<Note>,
    /// The schedule of the run.
    pub schedule: Schedule,
    /// The seed that repeats the run.
    pub seed: u64,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, threads: Vec<Threads>, config: Config) -> Box<Fault> {
        let Config { schedule, seed, .. } = config;
        Box::new(Fault { kind, threads, notes: Vec::new(), schedule, seed })
    }
}

/// An earlier event that has a part in a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What happened.
    pub text: String,
    /// In which thread, and where.
    pub thread: Threads,
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A load, store or atomic operation that is not allowed.
    Access(BadAccess),
    /// A `trap` or `brkpt` instruction.
    Trap,
    /// A call or `alloca` that does not fit in the stack.
    StackOverflow {
        /// The bytes of stack that the thread would need.
        needed: u64,
        /// The bytes that it has.
        limit: u64,
    },
    /// A `stackrestore` to this address, which is outside the function's part of the stack.
    BadStackRestore(u64),
    /// An indirect call to this address, which is not that of a device function of the module.
    NotAFunction(u64),
    /// An indirect call whose prototype does not fit the function.
    WrongSignature {
        /// The function called.
        callee: String,
        /// The sizes of its parameters and results.
        defined: String,
        /// Those of the prototype.
        called: String,
    },
    /// A return from a function that the caller knows as `.noreturn`.
    ReturnFromNoReturn,
    /// A `brx.idx` with this index, which is past its list of labels.
    BadBranchIndex(u32),
    /// A `.sync` operation with this mask, which leaves out the lane that executes it.
    LaneNotInMask(u32),
    /// Two parts of a warp are in one function at once, each using its result of one `activemask`.
    MixedActiveMasks,
    /// A barrier whose number is over 15, or whose thread count is no multiple of 32.
    BadBarrier {
        /// The number of the barrier.
        number: u32,
        /// The thread count, if one was given.
        threads: Option<u32>,
    },
    /// The lanes of a warp come to an aligned barrier by different paths.
    DivergentBarrier,
    /// No thread of a block can run again.
    Deadlock,
    /// Every thread that can run goes round a loop, and nothing is left that could end it.
    EndlessSpin,
    /// The registers and stacks of the running threads need more than this many bytes.
    ThreadMemoryLimit(u64),
    /// A value that nobody has written decides something.
    Uninitialised(Use),
    /// Two threads access the same bytes, one of them writes, and nothing orders them.
    DataRace {
        /// What the later access does.
        kind: AccessKind,
        /// Its address.
        address: u64,
        /// Its size in bytes.
        size: u64,
        /// Where the address lies, relative to the nearest memory.
        whereabouts: Option<String>,
        /// Whether both are atomic, but with a scope that leaves out the other thread.
        too_narrow: bool,
    },
    /// Two threads each load a `volatile`, change the value and store it, and nothing orders them.
    LostUpdate {
        /// Its address.
        address: u64,
        /// Where that lies, relative to the nearest memory.
        whereabouts: Option<String>,
    },
    /// A block is freed, and nothing orders that after another thread's access.
    RacingFree {
        /// The pointer to it.
        pointer: u64,
        /// Its size in bytes.
        size: u64,
    },
    /// An access through a pointer to the stack of another thread.
    ForeignStack,
    /// An integer `div` or `rem` by zero.
    DivisionByZero,
    /// A copy between blocks that must not overlap, and do.
    OverlappingCopy {
        /// The bytes to copy.
        size: u64,
        /// How far apart the blocks are.
        distance: u64,
    },
    /// A check that the compiler has put in has found this.
    Misuse(String),
    /// A call of the driver's own `__assertfail`, which has printed the message.
    Assertion,
    /// The host is given data that no release of system scope covers.
    UnreleasedToHost,
    /// What the host has written to this address is read with no acquire of system scope.
    UnacquiredFromHost(u64),
    /// A heap block is freed or resized after it has been freed.
    DoubleFree,
    /// The allocator's hook is given this pointer, which is not that of a heap block.
    NotABlock(u64),
    /// The allocator hands out bytes that belong to a live block.
    OverlappingBlocks,
    /// An instruction that the emulator cannot run.
    Unsupported(String),
    /// An instruction of a code object breaks this rule of the hardware's.
    BadInstruction(String),
    /// Heap blocks to which no pointer is left.
    Leak {
        /// Their size in all.
        bytes: u64,
        /// Their number.
        blocks: u64,
    },
}

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// To choose a path.
    Branch,
    /// As a pointer to data or to a function.
    Address,
    /// In an atomic operation, a barrier, a lane mask or an `alloca`.
    Operand,
    /// As a byte that leaves the program.
    Output {
        /// The place of the first such byte.
        offset: u64,
        /// How many bytes there are in all.
        size: u64,
    },
}

/// A memory access that is not allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadAccess {
    /// Load, store or read-modify-write.
    pub kind: AccessKind,
    /// The address, in the state space of the instruction.
    pub address: u64,
    /// The number of bytes.
    pub size: u64,
    /// Why it is not allowed.
    pub problem: Problem,
    /// Where the address lies, relative to the nearest memory.
    pub whereabouts: Option<String>,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// It reads.
    Load,
    /// It writes.
    Store,
    /// It reads, modifies and writes.
    Atomic,
}

/// Why an access is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The address is zero, or a small offset from it.
    Null,
    /// The address is no multiple of the size.
    Misaligned,
    /// The bytes are not all within one variable, allocation, mapping or stack.
    OutOfBounds,
    /// It writes to constant memory or to a kernel parameter.
    ReadOnly,
    /// It is a read-modify-write on host memory, which a PCIe bus does not make atomic.
    AtomicOnHost,
    /// It is a read-modify-write on local memory, which PTX does not define.
    AtomicOnLocal,
    /// The bytes are not all within the heap block that the pointer is from.
    OutsideBlock,
    /// The heap block that the pointer is from has been freed.
    Freed,
    /// The bytes are just outside a local variable.
    OutsideLocal,
    /// The pointer stands for something that has been closed.
    Closed,
}

/// Threads of one warp that are at the same place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threads {
    /// Their block.
    pub block: [u32; 3],
    /// The first of them.
    pub thread: [u32; 3],
    /// Their lanes in the warp, or in their half of a wave of 64.
    pub lanes: u32,
    /// Where they are, then each caller.
    pub backtrace: Vec<Location>,
    /// What they wait for, in a deadlock.
    pub wait: Option<Wait>,
}

/// What stuck threads wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// The other threads at the barrier with this number.
    Barrier(u32),
    /// These lanes, at a `.sync` operation of the same kind and mask.
    Lanes(u32),
    /// The rest of the warp, where a branch reconverges.
    Reconvergence,
    /// A change of the memory at this address.
    Memory(u64),
    /// Their turn, while other lanes of the warp run.
    Turn,
}

/// An instruction of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Its function, demangled if it is a Rust or C++ function.
    pub function: String,
    /// Its line in the PTX text, or 0 in a code object.
    pub ptx_line: u32,
    /// Its address in a code object, as `llvm-objdump` prints it.
    pub address: Option<u64>,
    /// The source file and line, when the module has line tables.
    pub source: Option<(String, u32)>,
}
