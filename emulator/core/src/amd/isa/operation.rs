//! Turns a function of one lane's values into a step for a whole wave.
//!
//! The function's types say how wide each operand is, and so how the decoder reads a constant.

use crate::amd::registers::{Place, Registers, lanes_of};
use crate::program::has_vector_unit;

/// A step that touches only registers.
pub type Compute = Box<dyn Fn(&mut Registers) + Send + Sync>;

/// What an operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Absent,
    /// One bit for each lane, in scalar registers. For a scalar instruction it is SCC.
    Bit,
    B16,
    F16,
    B32,
    F32,
    U64,
    I64,
    F64,
}

impl Kind {
    pub fn bits(self) -> u32 {
        match self {
            Kind::Absent | Kind::Bit => 0,
            Kind::B16 | Kind::F16 => 16,
            Kind::B32 | Kind::F32 => 32,
            Kind::U64 | Kind::I64 | Kind::F64 => 64,
        }
    }
}

/// The type of an operand.
pub trait Value: Copy + 'static {
    const KIND: Kind;
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    #[inline(always)]
    fn read(place: Place, registers: &Registers, lane: usize) -> Self {
        Self::from_bits(match Self::KIND {
            Kind::Absent => 0,
            Kind::Bit => place.pair(registers, 0) >> lane & 1,
            Kind::U64 | Kind::I64 => place.pair(registers, lane),
            Kind::F64 => place.double(registers, lane),
            _ => place.word(registers, lane).into(),
        })
    }
}

macro_rules! values {
    ($($type:ty, $kind:ident, $from:expr, $to:expr;)*) => {$(
        impl Value for $type {
            const KIND: Kind = Kind::$kind;
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                const FROM: fn(u64) -> $type = $from;
                FROM(bits)
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                const TO: fn($type) -> u64 = $to;
                TO(self)
            }
        }
    )*};
}

/// The bits of a floating-point number of 16 bits.
#[derive(Clone, Copy)]
pub struct Half(pub u16);

values! {
    (), Absent, |_| (), |()| 0;
    bool, Bit, |bits| bits != 0, u64::from;
    u16, B16, |bits| bits as u16, u64::from;
    i16, B16, |bits| bits as i16, |value| (value as u16).into();
    Half, F16, |bits| Half(bits as u16), |value| value.0.into();
    u32, B32, |bits| bits as u32, u64::from;
    i32, B32, |bits| bits as i32, |value| (value as u32).into();
    f32, F32, |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    u64, U64, |bits| bits, |value| value;
    i64, I64, |bits| bits as i64, |value| value as u64;
    f64, F64, f64::from_bits, f64::to_bits;
}

/// Where an operation finds its operands.
#[derive(Clone, Copy)]
pub struct Operands {
    /// The lanes that take part. A scalar instruction is an operation on lane 0.
    pub active: Place,
    pub sources: [Place; 4],
    pub result: Place,
    /// It gets a bit for each lane, which is zero for those that take no part.
    pub flags: Place,
}

/// What an instruction computes.
pub struct Operation {
    pub sources: [Kind; 4],
    pub result: Kind,
    pub sets_flags: bool,
    pub bind: Box<dyn FnOnce(Operands) -> Compute>,
}

/// The general case. `Flag` is `bool` or `()`.
pub fn general<A: Value, B: Value, C: Value, D: Value, R: Value, Flag: Value>(
    function: impl Fn(A, B, C, D) -> (R, Flag) + Send + Sync + 'static,
) -> Operation {
    let bind = move |operands: Operands| -> Compute {
        Box::new(move |registers: &mut Registers| match operands.active.pair(registers, 0) {
            // Every scalar instruction, and a program with one thread. With a known lane, no index
            // is computed.
            1 => in_lanes(&function, &operands, registers, [0]),
            mask => in_many_lanes(&function, &operands, registers, mask),
        })
    };
    Operation {
        sources: [A::KIND, B::KIND, C::KIND, D::KIND],
        result: R::KIND,
        sets_flags: Flag::KIND == Kind::Bit,
        bind: Box::new(bind),
    }
}

#[inline(never)]
fn in_many_lanes<A: Value, B: Value, C: Value, D: Value, R: Value, Flag: Value>(
    function: &impl Fn(A, B, C, D) -> (R, Flag),
    operands: &Operands,
    registers: &mut Registers,
    mask: u64,
) {
    in_lanes(function, operands, registers, lanes_of(mask));
}

#[inline(always)]
fn in_lanes<A: Value, B: Value, C: Value, D: Value, R: Value, Flag: Value>(
    function: &impl Fn(A, B, C, D) -> (R, Flag),
    &Operands { sources: [a, b, c, d], result, flags, .. }: &Operands,
    registers: &mut Registers,
    lanes: impl IntoIterator<Item = usize>,
) {
    let mut set: u64 = 0;
    for lane in lanes {
        let (value, flag) = function(
            A::read(a, registers, lane),
            B::read(b, registers, lane),
            C::read(c, registers, lane),
            D::read(d, registers, lane),
        );
        match R::KIND.bits() {
            0 => {}
            _ if R::KIND == Kind::F64 => {
                result.set_bytes(registers, lane, &value.bits().to_le_bytes())
            }
            64 => result.set_pair(registers, lane, value.bits()),
            _ => result.set_word(registers, lane, value.bits() as u32),
        }
        set |= flag.bits() << lane;
    }
    if Flag::KIND == Kind::Bit {
        flags.set_pair(registers, 0, set);
    }
}

/// As [`general`], for a function that is much faster where the CPU can fuse a product and a sum.
pub fn fusing<T: Value, D: Value>(
    function: impl Fn(T, T, T, D) -> T + Copy + Send + Sync + 'static,
) -> Operation {
    /// A closure has the features of the function that makes it.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "fma"))]
    unsafe fn bind<T: Value, D: Value>(
        function: impl Fn(T, T, T, D) -> (T, ()) + Send + Sync + 'static,
        operands: Operands,
    ) -> Compute {
        Box::new(move |registers: &mut Registers| match operands.active.pair(registers, 0) {
            1 => in_lanes(&function, &operands, registers, [0]),
            mask => in_lanes(&function, &operands, registers, lanes_of(mask)),
        })
    }
    let function = move |a, b, c, d| (function(a, b, c, d), ());
    let plain: Operation = general(function);
    if !has_vector_unit() {
        return plain;
    }
    // SAFETY: the CPU has that feature.
    Operation { bind: Box::new(move |operands| unsafe { bind(function, operands) }), ..plain }
}

pub fn unary<A: Value, R: Value>(function: impl Fn(A) -> R + Send + Sync + 'static) -> Operation {
    general(move |a, (), (), ()| (function(a), ()))
}

pub fn binary<A: Value, B: Value, R: Value>(
    function: impl Fn(A, B) -> R + Send + Sync + 'static,
) -> Operation {
    general(move |a, b, (), ()| (function(a, b), ()))
}

pub fn ternary<A: Value, B: Value, C: Value, R: Value>(
    function: impl Fn(A, B, C) -> R + Send + Sync + 'static,
) -> Operation {
    general(move |a, b, c, ()| (function(a, b, c), ()))
}

/// One with a carry, or with a new SCC. It takes `()` for the sources that it does not have.
pub fn flagged<A: Value, B: Value, C: Value, R: Value>(
    function: impl Fn(A, B, C) -> (R, bool) + Send + Sync + 'static,
) -> Operation {
    general(move |a, b, c, ()| function(a, b, c))
}

/// One whose only result is the flag.
pub fn test<A: Value, B: Value>(
    function: impl Fn(A, B) -> bool + Send + Sync + 'static,
) -> Operation {
    general(move |a, b, (), ()| ((), function(a, b)))
}
