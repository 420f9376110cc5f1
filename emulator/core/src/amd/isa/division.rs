//! The three instructions that make a correctly rounded quotient of a reciprocal and some `fma`s.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert};

use super::float::scaled;
use super::real::Real;
use crate::syntax::Type;

/// The power of two by which an operand is scaled.
fn step<T: Real>() -> i32 {
    if T::TYPE == Type::F64 { 128 } else { 64 }
}

/// `v_div_scale`: `chosen` is one of the other two. The flag says that the quotient will be off scale.
#[inline]
pub fn scale<T: Real>(chosen: T, denominator: T, numerator: T) -> (T, bool) {
    // Near 1, none of the cases holds.
    let is_ordinary =
        |value: T| value.exponent().abs_diff(T::nearest(1.0).exponent()) < step::<T>() as u32 / 2;
    if is_ordinary(denominator) && is_ordinary(numerator) {
        return (chosen, false);
    }
    scale_extremes(chosen, denominator, numerator)
}

fn scale_extremes<T: Real>(chosen: T, denominator: T, numerator: T) -> (T, bool) {
    let (far_apart, tiny) = if T::TYPE == Type::F64 { (768, 53) } else { (96, 23) };
    let (below, above) = (denominator.wide(), numerator.wide());
    let up = || scaled(chosen, step::<T>());
    let up_if_it_is = |other: f64| if chosen.wide() == other { up() } else { chosen };
    let reciprocal_is_small = T::nearest(1.0 / below).is_subnormal();
    let quotient_is_small = T::nearest(above / below).exponent() == 0 && below.is_finite();

    if above == 0.0 || below == 0.0 {
        (T::nearest(f64::NAN), false)
    } else if numerator.exponent() - denominator.exponent() >= far_apart {
        (up_if_it_is(below), true)
    } else if denominator.is_subnormal() {
        (up(), false)
    } else if reciprocal_is_small && quotient_is_small {
        // The documents scale up here, which would overflow.
        (if chosen.wide() == below { scaled(chosen, -step::<T>()) } else { chosen }, true)
    } else if reciprocal_is_small {
        (scaled(chosen, -step::<T>()), false)
    } else if quotient_is_small {
        (up_if_it_is(above), true)
    } else {
        (if numerator.exponent() <= tiny { up() } else { chosen }, false)
    }
}

/// `v_div_fmas`: the last `fma`, which undoes the scaling and rounds once.
///
/// The documents give one fixed factor, which undoes neither case. A quotient was scaled towards 1, so
/// its size tells the direction.
#[inline]
pub fn finish<T: Real>(residue: T, reciprocal: T, quotient: T, is_off_scale: bool) -> T {
    match is_off_scale {
        false => residue.fused(reciprocal, quotient),
        true => finish_off_scale(residue, reciprocal, quotient),
    }
}

#[cold]
fn finish_off_scale<T: Real>(residue: T, reciprocal: T, quotient: T) -> T {
    let power = if quotient.wide().abs() >= 2.0 { step::<T>() } else { -step::<T>() };
    let quad = |value: T| -> Quad {
        Double::from_bits(value.wide().to_bits().into()).convert(&mut false).value
    };
    let exact = quad(residue).mul_add(quad(reciprocal), quad(quotient)).value.scalbn(power);
    let bits = if T::TYPE == Type::F64 {
        FloatConvert::<Double>::convert(exact, &mut false).value.to_bits()
    } else {
        FloatConvert::<rustc_apfloat::ieee::Single>::convert(exact, &mut false).value.to_bits()
    };
    T::from_bits(bits as u64)
}

/// `v_div_fixup`: the sign, and the cases that are not numbers.
pub fn fix_up<T: Real>(quotient: T, denominator: T, numerator: T) -> T {
    let (below, above) = (denominator.wide(), numerator.wide());
    let underflow = match T::TYPE {
        Type::F64 => -1075,
        _ => -150,
    };
    let size: f64 = if above.is_nan() {
        return numerator.quiet();
    } else if below.is_nan() {
        return denominator.quiet();
    } else if below == 0.0 && above == 0.0 || below.is_infinite() && above.is_infinite() {
        return T::nearest(-f64::NAN);
    } else if below == 0.0 || above.is_infinite() {
        f64::INFINITY
    } else if below.is_infinite()
        || above == 0.0
        || numerator.exponent() - denominator.exponent() < underflow
    {
        0.0
    } else if quotient.wide().is_nan() {
        // The steps before have overflowed.
        f64::INFINITY
    } else {
        quotient.wide().abs()
    };
    T::nearest(if below.is_sign_negative() == above.is_sign_negative() { size } else { -size })
}
