//! Exponents, and steps to neighbouring numbers.

use crate::checked::is_ordinary;
use crate::{Checked, Error, Float};

/// A fraction of magnitude in [0.5, 1) and the power of two that scales it to `x`.
pub fn frexp<F: Float>(x: F) -> (F, i32) {
    // libm's recurses, which would leave a kernel's stack without a static bound.
    if !is_ordinary(x) {
        return (x, 0);
    }
    let fraction = x.magnitude() << subnormal_shift(x) & (F::MIN_NORMAL - 1);
    (F::with_bits(x.bits() & F::SIGN | F::narrow(0.5).bits() | fraction), exponent(x) + 1)
}

/// How far the leading bit of a nonzero `x` lies below that of the least normal number.
fn subnormal_shift<F: Float>(x: F) -> u32 {
    x.magnitude().leading_zeros().saturating_sub(F::MIN_NORMAL.leading_zeros())
}

/// The binary exponent of a finite, nonzero `x`.
fn exponent<F: Float>(x: F) -> i32 {
    let field = |x: F| (x.magnitude() >> F::FRACTION_BITS) as i32;
    field(x).max(1) - field(F::narrow(1.0)) - subnormal_shift(x) as i32
}

/// The binary exponent: `i32::MAX` for an infinity, and `i32::MIN` for a zero or a NaN.
pub fn ilogb<F: Float>(x: F) -> Checked<i32> {
    let special = if x.widen().is_infinite() { i32::MAX } else { i32::MIN };
    Checked::new(if is_ordinary(x) { exponent(x) } else { special }, !is_ordinary(x), Error::Domain)
}

/// The binary exponent: `i64::MAX` for an infinity, and `i64::MIN` for a zero or a NaN.
pub fn llogb<F: Float>(x: F) -> Checked<i64> {
    let Checked { value, error } = ilogb(x);
    let value = match value {
        i32::MIN => i64::MIN,
        i32::MAX => i64::MAX,
        exponent => exponent.into(),
    };
    Checked { value, error }
}

/// The binary exponent as a floating-point number.
pub fn logb<F: Float>(x: F) -> F {
    F::narrow(match x.widen() {
        _ if is_ordinary(x) => exponent(x).into(),
        0.0 => f64::NEG_INFINITY,
        other => other * other,
    })
}

/// x · 2<sup>n</sup>. This is also `ldexp`.
pub fn scalbn<F: Float>(x: F, n: i32) -> Checked<F> {
    let value = if F::BITS == 32 {
        libm::scalbnf(f32::narrow(x.widen()), n).widen()
    } else {
        libm::scalbn(x.widen(), n)
    };
    Checked::of(F::narrow(value), x).or_underflow(is_ordinary(x))
}

/// x · 2<sup>n</sup>.
pub fn scalbln<F: Float>(x: F, n: i64) -> Checked<F> {
    scalbn(x, n.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// The least number above `x`.
pub fn nextup<F: Float>(x: F) -> F {
    match x.widen() {
        wide if wide.is_nan() => crate::canonicalize(x),
        f64::INFINITY => x,
        0.0 => F::with_bits(1),
        ..0.0 => F::with_bits(x.bits() - 1),
        _ => F::with_bits(x.bits() + 1),
    }
}

/// The greatest number below `x`.
pub fn nextdown<F: Float>(x: F) -> F {
    let negate = |x: F| F::with_bits(x.bits() ^ F::SIGN);
    negate(nextup(negate(x)))
}

/// The neighbour of `x` in the direction of `y`.
pub fn nextafter<F: Float>(x: F, y: F) -> Checked<F> {
    nexttoward(x, y.widen())
}

/// The neighbour of `x` in the direction of `y`.
pub fn nexttoward<F: Float>(x: F, y: f64) -> Checked<F> {
    let wide = x.widen();
    let value = if wide < y {
        nextup(x)
    } else if wide > y {
        nextdown(x)
    } else {
        return Checked { value: F::narrow(if wide == y { y } else { wide + y }), error: None };
    };
    // glibc reports no underflow for the step away from zero.
    let normal = (F::MIN_NORMAL..F::INFINITE).contains(&value.magnitude());
    Checked::new(value, !normal && wide != 0.0, Error::Range)
}
