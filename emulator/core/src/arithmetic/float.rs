//! Floating-point arithmetic.

pub use super::soft::Basic;
use super::{Comparison, Round, soft};
use crate::program::{Operation, binary, scalar, ternary, unary};
use crate::syntax::Type;

/// The modifiers that floating-point instructions share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    pub round: Round,
    /// `.ftz`
    pub flush: bool,
    /// `.sat`
    pub saturate: bool,
    /// `.relu`
    pub rectify: bool,
}

impl Mode {
    pub const PLAIN: Mode =
        Mode { round: Round::NearestTiesToEven, flush: false, saturate: false, rectify: false };

    pub(super) fn input(self, ty: Type, bits: u64) -> u64 {
        if self.flush { soft::flush(ty, bits) } else { bits }
    }

    pub(super) fn value(self, ty: Type, bits: u64) -> f64 {
        soft::widen(ty, self.input(ty, bits))
    }

    /// Only `.f64` keeps the payload of a NaN.
    pub(super) fn result(self, ty: Type, bits: u64) -> u64 {
        let value = soft::widen(ty, bits);
        if (self.saturate && value.is_nan()) || ((self.saturate || self.rectify) && value <= 0.0) {
            0
        } else if self.saturate && value > 1.0 {
            soft::narrow(ty, 1.0, self.round)
        } else if value.is_nan() {
            if ty == Type::F64 { bits | QUIET } else { soft::sign_bit(ty) - 1 }
        } else {
            self.input(ty, bits)
        }
    }

    /// The same for `bits` that were rounded from an `exact` value. `.ftz` also flushes a `.f32` that
    /// is normal only because subnormal numbers have fewer digits.
    pub(super) fn rounded_result(self, ty: Type, bits: u64, exact: impl FnOnce() -> f64) -> u64 {
        let size = |bits: u64| f32::read(bits).abs();
        let is_tiny: bool = self.flush
            && ty == Type::F32
            && size(bits) == f32::MIN_POSITIVE
            && size(soft::narrow(ty, 2.0 * exact(), self.round)) < 2.0 * f32::MIN_POSITIVE;
        self.result(ty, if is_tiny { bits & soft::sign_bit(ty) } else { bits })
    }
}

/// A format that the host computes in.
pub(super) trait Native: Copy + PartialOrd {
    fn read(register: u64) -> Self;
    fn register(self) -> u64;
}

impl Native for f32 {
    #[inline(always)]
    fn read(register: u64) -> f32 {
        f32::from_bits(register as u32)
    }

    #[inline(always)]
    fn register(self) -> u64 {
        (if self.is_nan() { 0x7fff_ffff } else { self.to_bits() }).into()
    }
}

impl Native for f64 {
    #[inline(always)]
    fn read(register: u64) -> f64 {
        f64::from_bits(register)
    }

    #[inline(always)]
    fn register(self) -> u64 {
        self.to_bits()
    }
}

/// The bit that makes a `.f64` NaN quiet.
const QUIET: u64 = 1 << 51;

/// Which NaN a `.f64` operation gives: the first among these operands, or else one of its own.
#[inline(always)]
fn passed_on(basic: Basic, [a, b, c]: [u64; 3]) -> u64 {
    let or = |first: u64, other: u64| if f64::read(first).is_nan() { first | QUIET } else { other };
    let own: u64 = (-f64::INFINITY).to_bits() | QUIET;
    match basic {
        Basic::Add | Basic::Subtract | Basic::Multiply => or(b, or(a, own)),
        Basic::MultiplyAdd => or(b, or(c, or(a, own))),
        Basic::Divide => or(a, or(b, own)),
        Basic::SquareRoot => or(a, own),
    }
}

macro_rules! native {
    ($float:ty, $basic:expr) => {
        native!($float, $basic, a b c; Add a + b, Subtract a - b, Multiply a * b,
            MultiplyAdd a.mul_add(b, c), Divide a / b, SquareRoot a.sqrt())
    };
    ($float:ty, $basic:expr, $a:ident $b:ident $c:ident; $($name:ident $result:expr),*) => {
        match $basic {$(
            Basic::$name => ternary(|a, b, c| {
                #[allow(unused_variables, reason = "not every operation has three operands")]
                let [$a, $b, $c] = [a, b, c].map(<$float>::read);
                let result: $float = $result;
                // The host gives the card's NaN for these, and may swap the operands of the others.
                let is_as_on_host: bool = matches!(Basic::$name, Basic::Divide | Basic::SquareRoot);
                if size_of::<$float>() == 8 && !is_as_on_host && result.is_nan() {
                    std::hint::cold_path();
                    return passed_on(Basic::$name, [a, b, c]);
                }
                result.register()
            }),
        )*}
    };
}

pub fn basic(basic: Basic, ty: Type, mode: Mode) -> Operation {
    // `rcp` takes `.ftz` for `.f64`, and ignores it.
    let mode = Mode { flush: mode.flush && ty != Type::F64, ..mode };
    match ty {
        Type::F32 if mode == Mode::PLAIN => native!(f32, basic),
        Type::F64 if mode == Mode::PLAIN => native!(f64, basic),
        _ => scalar(move |a, b, c| {
            let inputs = [a, b, c].map(|bits| mode.input(ty, bits));
            let result: u64 = soft::apply(basic, ty, inputs, mode.round);
            if ty == Type::F64 && f64::read(result).is_nan() {
                return passed_on(basic, inputs);
            }
            let exact = || {
                let wide = inputs.map(|bits| soft::widen(ty, bits).to_bits());
                f64::read(soft::apply(basic, Type::F64, wide, mode.round))
            };
            mode.rounded_result(ty, result, exact)
        }),
    }
}

pub fn one(ty: Type) -> u64 {
    soft::narrow(ty, 1.0, Round::NearestTiesToEven)
}

/// `abs`, or else `neg`. They are arithmetic, so they do not set the sign of a NaN.
pub fn set_sign(ty: Type, mode: Mode, absolute: bool) -> Operation {
    let (sign, infinity) = (soft::sign_bit(ty), soft::infinity(ty));
    let (kept, flipped) = if absolute { (!sign, 0) } else { (u64::MAX, sign) };
    let nan_bits = if ty == Type::F64 { u64::MAX } else { 0 };
    let apply = move |a: u64| match a & (sign - 1) > infinity {
        true => (a | QUIET) & nan_bits | (sign - 1) & !nan_bits,
        false => a & kept ^ flipped,
    };
    if mode.flush { scalar(move |a, _, _| apply(mode.input(ty, a))) } else { unary(apply) }
}

/// `b` with the sign of `a`.
pub fn copy_sign(ty: Type) -> Operation {
    let sign = soft::sign_bit(ty);
    binary(move |a, b| a & sign | b & !sign)
}

/// `max` or `min`, for which negative zero is the lesser. A NaN loses, unless it `propagates`.
pub fn extreme(ty: Type, mode: Mode, greatest: bool, propagates: bool) -> Operation {
    scalar(move |a, b, _| {
        let (x, y) = (mode.value(ty, a), mode.value(ty, b));
        let first = match (x.is_nan(), y.is_nan()) {
            (false, false) => x.total_cmp(&y).is_gt() == greatest,
            (first_is_nan, _) => first_is_nan == propagates,
        };
        mode.result(ty, if first { a } else { b })
    })
}

pub fn compare(ty: Type, mode: Mode, comparison: Comparison) -> Operation {
    match ty {
        Type::F32 if !mode.flush => {
            binary(move |a, b| comparison.holds(f32::read(a), f32::read(b)))
        }
        Type::F64 => binary(move |a, b| comparison.holds(f64::read(a), f64::read(b))),
        _ => scalar(move |a, b, _| comparison.holds(mode.value(ty, a), mode.value(ty, b))),
    }
}

/// `testp`, for the property called `name`.
pub fn test(ty: Type, name: &str) -> Option<Operation> {
    let test: fn(f64, bool) -> bool = match name {
        "finite" => |value, _| value.is_finite(),
        "infinite" => |value, _| value.is_infinite(),
        "number" => |value, _| !value.is_nan(),
        "notanumber" => |value, _| value.is_nan(),
        // PTX counts zero as normal.
        "normal" => |value, subnormal| value.is_finite() && !subnormal,
        "subnormal" => |_, subnormal| subnormal,
        _ => return None,
    };
    Some(scalar(move |a, _, _| {
        let value = soft::widen(ty, a);
        test(value, value != 0.0 && a & soft::infinity(ty) == 0).into()
    }))
}
