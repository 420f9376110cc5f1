//! The decoded form of an instruction.
//!
//! One PTX instruction becomes one or more of these. Only a branch has a guard: any other guarded
//! instruction is decoded as a branch around it.

use super::{Operation, Signature};
use crate::syntax::{Space, Type};

/// An index into a program's code.
pub type Pc = u32;

/// A register of the running function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u32);

impl Register {
    /// Always zero.
    pub const ZERO: Register = Register(0);
    /// The local address of the function's local variables.
    pub const FRAME: Register = Register(1);
    /// The instruction to return to and, in the high half, the top of the caller's stack.
    pub const LINK: Register = Register(2);
    /// Takes results that nobody reads.
    pub const SINK: Register = Register(3);
    /// In a checked launch, the site of the call.
    pub const SITE: Register = Register(4);
    /// How many registers have a fixed role.
    pub const RESERVED: u32 = 5;

    /// This register and its successors, as many as hold `bytes`.
    pub fn words(self, bytes: u64) -> impl Iterator<Item = Register> + Clone {
        (self.0..self.0 + bytes.div_ceil(8) as u32).map(Register)
    }
}

/// A register plus a constant. That covers literals, addresses and negated predicates alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Source {
    pub register: Register,
    pub addend: u64,
}

impl Source {
    /// Also stands in for an input that an operation does not have.
    pub const ZERO: Source = Source::constant(0);

    pub const fn constant(value: u64) -> Source {
        Source { register: Register::ZERO, addend: value }
    }

    pub fn plus(self, addend: u64) -> Source {
        Source { addend: self.addend.wrapping_add(addend), ..self }
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.register == Register::ZERO).then_some(self.addend)
    }
}

impl From<Register> for Source {
    fn from(register: Register) -> Source {
        Source { register, addend: 0 }
    }
}

pub struct Instruction {
    pub op: Op,
    /// Whether this is the first part of a PTX instruction, and so counts as one.
    pub counted: bool,
}

#[repr(u8)]
pub enum Op {
    Copy(Register, Source),
    Compute {
        result: Register,
        sources: [Source; 3],
        operation: Operation,
    },
    /// Fills a register with garbage.
    Undefine(Register),
    Load(Access, Register),
    Store(Access, Source),
    Jump(Pc),
    /// Taken where bit 0 of the predicate is set.
    Branch {
        predicate: Source,
        target: Pc,
        rejoin: Rejoin,
    },
    Switch {
        index: Source,
        targets: Box<[Pc]>,
        rejoin: Rejoin,
    },
    Call(Box<Call>),
    Return(Box<[Source]>),
    /// Follows a call that must not return.
    Unreachable,
    Exit,
    Trap,
    Atomic(Box<Atomic>),
    Fence(Order, Scope),
    Sleep(Source),
    Special(Special, Register),
    Collective(Box<Collective>),
    Barrier(Box<Barrier>),
    Alloca {
        result: Register,
        size: Source,
        alignment: u32,
    },
    StackSave(Register),
    StackRestore(Source),
    /// The sources are a pointer and a size.
    Hook(Hook, Register, [Source; 2]),
    /// The source makes a call here through a prototype that is not the function's.
    Mismatch(Box<Mismatch>),
    /// Only a program that is decoded for checked launches has these.
    Check(Check, [Source; 2]),
    BuiltIn(Box<BuiltInCall>),
    /// An instruction of PTX's, with this opcode, that the emulator cannot run.
    Unsupported(Box<str>),
}

/// What the checker is asked to verify of two values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// A divisor is not zero within a mask.
    Divisor,
    /// Two blocks that are this far apart and have this size do not overlap, unless they are the same.
    Apart,
    /// The bytes at this address and of this number have been written.
    Defined,
    /// No access touches these bytes, for as long as their frame lasts.
    Guard,
    /// The program has found a fault of its own, and these bytes say which.
    Fail,
}

/// The work of one of the driver's own functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Print,
    Assert,
    Take,
    Release,
}

pub struct BuiltInCall {
    pub function: BuiltIn,
    pub result: Register,
    pub sources: [Source; 4],
}

/// What an instruction does with a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Written,
}

impl Op {
    /// Visits the registers that the instruction reads, and then those that it writes.
    pub fn visit_registers(&mut self, mut visit: impl FnMut(&mut Register, Role)) {
        use std::slice::from_mut as one;
        let mut both = |sources: &mut [Source], results: &mut [Register]| {
            sources.iter_mut().for_each(|source| visit(&mut source.register, Role::Read));
            results.iter_mut().for_each(|result| visit(result, Role::Written));
        };
        match self {
            Op::Copy(result, source) | Op::Alloca { result, size: source, .. } => {
                both(one(source), one(result));
            }
            Op::Compute { result, sources, .. } => both(sources, one(result)),
            Op::Undefine(result) | Op::Special(_, result) | Op::StackSave(result) => {
                both(&mut [], one(result));
            }
            Op::Load(access, result) => both(one(&mut access.address), one(result)),
            Op::Store(access, value) => {
                both(one(&mut access.address), &mut []);
                both(one(value), &mut []);
            }
            Op::Branch { predicate: source, .. }
            | Op::Switch { index: source, .. }
            | Op::Sleep(source)
            | Op::StackRestore(source) => both(one(source), &mut []),
            Op::Call(call) => {
                if let Callee::Indirect(pointer, _) = &mut call.callee {
                    both(one(pointer), &mut []);
                }
                both(&mut call.arguments, &mut call.results);
            }
            Op::Return(results) => both(results, &mut []),
            Op::Atomic(atomic) => {
                both(one(&mut atomic.access.address), &mut []);
                both(&mut atomic.sources, &mut atomic.results);
            }
            Op::Collective(collective) => {
                both(one(&mut collective.members), &mut []);
                both(&mut collective.sources, &mut collective.results);
            }
            Op::Barrier(barrier) => {
                both(barrier.threads.as_mut_slice(), &mut []);
                both(one(&mut barrier.number), &mut []);
                both(one(&mut barrier.predicate), one(&mut barrier.result));
            }
            Op::Hook(_, result, sources) => both(sources, one(result)),
            Op::Check(_, sources) => both(sources, &mut []),
            Op::BuiltIn(call) => both(&mut call.sources, one(&mut call.result)),
            Op::Jump(_)
            | Op::Unsupported(_)
            | Op::Unreachable
            | Op::Exit
            | Op::Trap
            | Op::Fence(..)
            | Op::Mismatch(_) => {}
        }
    }

    /// The instructions that it can jump to.
    pub fn targets(&mut self) -> &mut [Pc] {
        match self {
            Op::Jump(target) | Op::Branch { target, .. } => std::slice::from_mut(target),
            Op::Switch { targets, .. } => targets,
            _ => &mut [],
        }
    }

    pub fn scope(&self) -> Option<Scope> {
        match self {
            Op::Load(access, _) | Op::Store(access, _) => Some(access.scope),
            Op::Atomic(atomic) => Some(atomic.access.scope),
            Op::Fence(_, scope) => Some(*scope),
            _ => None,
        }
    }

    /// Whether the next instruction can follow it.
    pub fn falls_through(&self) -> bool {
        use Op::{Exit, Jump, Return, Switch, Trap, Unreachable};
        !matches!(self, Jump(_) | Switch { .. } | Return(_) | Unreachable | Exit | Trap)
    }
}

/// What an allocator tells the emulator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    /// A block now belongs to the program. Yields the pointer to hand out.
    Allocate,
    /// The same, for a block whose bytes are defined.
    AllocateZeroed,
    /// These bytes, as they are, stand for something that is open, until they are freed. Yields the
    /// pointer to hand out.
    Open,
    /// A block has a new size.
    Resize,
    /// The program gives a block back. Yields the pointer that the allocator knows.
    Free,
    /// Yields the pointer that the allocator knows.
    Plain,
    /// Yields the size that the program may use.
    Size,
    /// These bytes of a block are a new frame of a stack, and so undefined.
    Frame,
}

/// Where lanes that part at a branch come together again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejoin {
    At(Pc),
    AfterReturn,
    Never,
}

/// The memory that a load, store or atomic operation touches. A vector is one access an element.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: Source,
    /// Never `Param`: kernel parameters are constant memory, and the others are registers.
    pub space: Space,
    pub bytes: u8,
    /// The bytes to check: those of the whole vector for its first element, else `bytes`.
    pub checked_bytes: u8,
    /// Whether it is a later element of a vector.
    pub continues: bool,
    pub signed: bool,
    /// Whether it is the store of a volatile read-modify-write, which is not atomic.
    pub is_update: bool,
    pub order: Order,
    pub scope: Scope,
}

impl Access {
    pub fn weak(address: Source, space: Space, bytes: u8) -> Access {
        let (order, scope) = (Order::Weak, Scope::System);
        let (checked_bytes, continues, signed, is_update) = (bytes, false, false, false);
        Access { address, space, bytes, checked_bytes, continues, signed, is_update, order, scope }
    }

    /// The bits of the address that count.
    #[inline(always)]
    pub fn address_bits(&self) -> u64 {
        if matches!(self.space, Space::Local | Space::Shared) { u32::MAX.into() } else { u64::MAX }
    }

    /// The accesses of a vector of `count` elements that starts with this one.
    pub fn elements(self, count: usize) -> impl Iterator<Item = Access> {
        (0..count as u8).map(move |index| Access {
            address: self.address.plus((index * self.bytes).into()),
            checked_bytes: if index == 0 { self.bytes * count as u8 } else { self.bytes },
            continues: index != 0,
            ..self
        })
    }
}

/// The semantics of an access or a fence in the memory model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Weak,
    Volatile,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
}

/// The threads with which an access or a fence can synchronise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Block,
    Device,
    System,
}

pub struct Atomic {
    pub access: Access,
    pub update: Update,
    /// The low and high word of the first operand, then those of the second.
    pub sources: [Source; 4],
    /// The low and high word of the old value.
    pub results: [Register; 2],
}

pub enum Update {
    Exchange,
    CompareAndSwap,
    /// The new value, from the old one and the first operand.
    Apply(Operation),
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Source>,
    pub results: Vec<Register>,
    /// The number of the caller's registers, which those of the callee follow.
    pub caller_registers: u32,
    /// The prototype in the source, if the compiler has given the call another.
    pub source_signature: Option<Box<Signature>>,
}

pub struct Mismatch {
    pub callee: String,
    pub defined: Signature,
    pub called: Signature,
}

pub enum Callee {
    Direct(usize),
    Indirect(Source, Signature),
}

/// A value that depends on who asks, or when.
#[derive(Clone, Copy)]
pub enum Special {
    Thread(u8),
    BlockSize(u8),
    Block(u8),
    GridSize(u8),
    Lane,
    Warp,
    /// The place of the block among the resident ones.
    Processor,
    Processors,
    ActiveMask,
    Clock,
    DynamicSharedBytes,
    TotalSharedBytes,
    GridWorkspace,
}

/// A `.sync` operation, in which the lanes of a mask exchange values.
pub struct Collective {
    pub exchange: Exchange,
    pub members: Source,
    /// The `activemask` that gave it, where the checker is to watch that.
    pub mask_from: Option<Pc>,
    pub sources: [Source; 3],
    /// A value and a predicate.
    pub results: [Register; 2],
}

/// Lanes meet only in equal exchanges.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Exchange {
    #[default]
    Nothing,
    Shuffle(Shuffle),
    All,
    Any,
    Uniform,
    Ballot,
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Reduction, Type),
    Elect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

pub struct Barrier {
    pub kind: BarrierKind,
    /// Whether the lanes of a warp must all come to this very instruction.
    pub is_aligned: bool,
    pub number: Source,
    pub threads: Option<Source>,
    pub predicate: Source,
    pub result: Register,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BarrierKind {
    Sync,
    Arrive,
    Count,
    All,
    Any,
}
