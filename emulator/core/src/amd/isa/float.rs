//! The vector unit's floating-point instructions, in the mode that kernels start in: IEEE's NaNs,
//! rounding to nearest, and subnormal numbers kept.

use std::f64::consts::TAU;

use super::real::Real;
use super::{Half, Kind, Operation, binary, division, flagged, fusing, ternary, unary};
use crate::arithmetic::{Round, soft};
use crate::syntax::Type;

fn power_of_two(power: i32) -> f64 {
    f64::from_bits(((power + 1023) as u64) << 52)
}

/// `a * 2^power`, rounded once.
#[inline]
pub fn scaled<T: Real>(a: T, power: i32) -> T {
    // Such a power of two is a number, and its product with a narrower `a` is exact.
    if power.unsigned_abs() <= 512 {
        return T::nearest(a.wide() * power_of_two(power));
    }
    let (fraction, exponent) = split(a.wide());
    let power = exponent.saturating_add(power).clamp(-2000, 2000);
    T::nearest(fraction * power_of_two(power / 2) * power_of_two(power - power / 2))
}

/// As C's `frexp`.
fn split(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let boost = if value.is_normal() { 0 } else { 64 };
    let normal = value * power_of_two(boost);
    let fraction = f64::from_bits(normal.to_bits() & !(0x7ff << 52) | 1022 << 52);
    (fraction, normal.exponent() - 1022 - boost)
}

/// The greater or the lesser. A quiet NaN loses to a number, and -0 is less than 0.
fn extreme<T: Real>(a: T, b: T, greatest: bool) -> T {
    let (first, second) = (a.wide(), b.wide());
    match () {
        () if a.is_signalling() => a.quiet(),
        () if b.is_signalling() => b.quiet(),
        () if first.is_nan() => b,
        () if second.is_nan() || first.total_cmp(&second).is_gt() == greatest => a,
        () => b,
    }
}

fn min<T: Real>(a: T, b: T) -> T {
    extreme(a, b, false)
}

fn max<T: Real>(a: T, b: T) -> T {
    extreme(a, b, true)
}

fn median<T: Real>(a: T, b: T, c: T) -> T {
    if [a, b, c].iter().any(|value| value.wide().is_nan()) {
        return min(min(a, b), c);
    }
    max(min(a, b), min(max(a, b), c))
}

fn exact<T: Real>(function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Operation {
    unary(move |a: T| if a.wide().is_nan() { a.quiet() } else { T::nearest(function(a.wide())) })
}

/// For `f32`, these take and give no subnormal number.
fn approximate<T: Real>(function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Operation {
    let flush = |a: T| if T::TYPE == Type::F32 { a.flushed() } else { a };
    unary(move |a: T| flush(T::nearest(function(flush(a).wide()))))
}

/// It rounds twice, and knows no subnormal number.
fn multiply_then_add(a: f32, b: f32, c: f32) -> f32 {
    ((a.flushed() * b.flushed()).flushed() + c.flushed()).flushed()
}

/// `fmac` has its result as a last source.
fn of_format<T: Real>(name: &str) -> Option<Operation> {
    Some(match name {
        "add" => binary(|a: T, b: T| T::nearest(a.wide() + b.wide())),
        "sub" => binary(|a: T, b: T| T::nearest(a.wide() - b.wide())),
        "subrev" => binary(|a: T, b: T| T::nearest(b.wide() - a.wide())),
        "mul" => binary(|a: T, b: T| T::nearest(a.wide() * b.wide())),
        "fma" | "fmac" | "fmaak" | "fmamk" => fusing(|a: T, b, c, ()| a.fused(b, c)),
        "min" => binary(min::<T>),
        "max" => binary(max::<T>),
        "min3" => ternary(|a: T, b, c| min(min(a, b), c)),
        "max3" => ternary(|a: T, b, c| max(max(a, b), c)),
        "minmax" => ternary(|a: T, b, c| max(min(a, b), c)),
        "maxmin" => ternary(|a: T, b, c| min(max(a, b), c)),
        "med3" => ternary(median::<T>),
        "trunc" => exact::<T>(f64::trunc),
        "floor" => exact::<T>(f64::floor),
        "ceil" => exact::<T>(f64::ceil),
        "rndne" => exact::<T>(f64::round_ties_even),
        "fract" => exact::<T>(|a| {
            let below_one = T::from_bits(T::nearest(1.0).bits() - 1).wide();
            let fraction = a - a.floor();
            if fraction > below_one { below_one } else { fraction }
        }),
        "frexp_mant" => exact::<T>(|a| split(a).0),
        "frexp_exp_i32" => unary(|a: T| split(a.wide()).1),
        "frexp_exp_i16" => unary(|a: T| split(a.wide()).1 as i16),
        "ldexp" if T::TYPE == Type::F16 => binary(|a: T, power: i16| scaled(a, power.into())),
        "ldexp" => binary(scaled::<T>),
        "rcp" | "rcp_iflag" => approximate::<T>(f64::recip),
        "sqrt" => approximate::<T>(f64::sqrt),
        "rsq" => approximate::<T>(|a| a.sqrt().recip()),
        "exp" => approximate::<T>(f64::exp2),
        "log" => approximate::<T>(f64::log2),
        "sin" => approximate::<T>(|turns| (turns.fract() * TAU).sin()),
        "cos" => approximate::<T>(|turns| (turns.fract() * TAU).cos()),
        "div_scale" => flagged(division::scale::<T>),
        "div_fmas" => fusing(division::finish::<T>),
        "div_fixup" => ternary(division::fix_up::<T>),
        "cvt_i32" => unary(|a: T| a.wide() as i32),
        "cvt_u32" => unary(|a: T| a.wide() as u32),
        "cvt_i16" => unary(|a: T| a.wide() as i16),
        "cvt_u16" => unary(|a: T| a.wide() as u16),
        "cvt_f16" => unary(|a: T| Half::nearest(a.wide())),
        "cvt_f32" => unary(|a: T| f32::nearest(a.wide())),
        "cvt_f64" => unary(T::wide),
        _ => return None,
    })
}

fn from_byte(byte: u32) -> Operation {
    unary(move |a: u32| f32::from((a >> (8 * byte)) as u8))
}

pub fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        "cvt_f16_i16" => unary(|a: i16| Half::nearest(a.into())),
        "cvt_f16_u16" => unary(|a: u16| Half::nearest(a.into())),
        "cvt_f32_i32" => unary(|a: i32| a as f32),
        "cvt_f32_u32" => unary(|a: u32| a as f32),
        "cvt_f64_i32" => unary(|a: i32| f64::from(a)),
        "cvt_f64_u32" => unary(|a: u32| f64::from(a)),
        "cvt_f32_ubyte0" => from_byte(0),
        "cvt_f32_ubyte1" => from_byte(1),
        "cvt_f32_ubyte2" => from_byte(2),
        "cvt_f32_ubyte3" => from_byte(3),
        "cvt_flr_i32_f32" | "cvt_floor_i32_f32" => unary(|a: f32| a.floor() as i32),
        "cvt_rpi_i32_f32" | "cvt_nearest_i32_f32" => unary(|a: f32| (a + 0.5).floor() as i32),
        "cvt_pkrtz_f16_f32" | "cvt_pk_rtz_f16_f32" => binary(|a: f32, b: f32| {
            let [low, high] = [a, b].map(|a| soft::narrow(Type::F16, a.into(), Round::TowardZero));
            (low | high << 16) as u32
        }),
        "pack_b32_f16" => binary(|a: Half, b: Half| u32::from(a.0) | u32::from(b.0) << 16),
        "mad_f32" | "mac_f32" | "madak_f32" | "madmk_f32" => ternary(multiply_then_add),
        _ => match name.rsplit_once('_')? {
            (stem, "f16") => of_format::<Half>(stem)?,
            (stem, "f32") => of_format::<f32>(stem)?,
            (stem, "f64") => of_format::<f64>(stem)?,
            _ => return None,
        },
    })
}

/// The modifier `clamp`, on a result of this kind. It makes 0 of a NaN.
pub fn clamp(kind: Kind) -> Option<Operation> {
    fn of<T: Real>() -> Operation {
        unary(|a: T| T::nearest(if a.wide() > 0.0 { a.wide().min(1.0) } else { 0.0 }))
    }
    match kind {
        Kind::F16 => Some(of::<Half>()),
        Kind::F32 => Some(of::<f32>()),
        Kind::F64 => Some(of::<f64>()),
        _ => None,
    }
}

/// The bits of an inline constant, for an operand of this kind.
pub fn constant(value: f64, kind: Kind) -> u64 {
    match kind {
        Kind::F16 => Half::nearest(value).0.into(),
        _ if kind.bits() == 64 => value.to_bits(),
        _ => (value as f32).to_bits().into(),
    }
}
