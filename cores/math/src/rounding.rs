//! Rounding to integers.

use crate::{Checked, Error, Float, copysign, hardware};

/// Rounds up.
pub fn ceil<F: Float>(x: F) -> F {
    x.map(hardware::ceilf, hardware::ceil)
}

/// Rounds down.
pub fn floor<F: Float>(x: F) -> F {
    x.map(hardware::floorf, hardware::floor)
}

/// Rounds toward zero.
pub fn trunc<F: Float>(x: F) -> F {
    x.map(hardware::truncf, hardware::trunc)
}

/// Rounds to nearest, ties away from zero.
pub fn round<F: Float>(x: F) -> F {
    x.map(hardware::roundf, hardware::round)
}

/// Rounds to nearest, ties to even. This is also `nearbyint` and `roundeven`.
pub fn rint<F: Float>(x: F) -> F {
    x.map(hardware::rintf, hardware::rint)
}

/// [`round`] as an integer, or the nearest one that there is.
pub fn lround<F: Float>(x: F) -> i64 {
    round(x).widen() as i64
}

/// [`rint`] as an integer, or the nearest one that there is.
pub fn lrint<F: Float>(x: F) -> i64 {
    rint(x).widen() as i64
}

/// The fractional and the integral part, both with the sign of `x`.
pub fn modf<F: Float>(x: F) -> (F, F) {
    let whole = trunc(x);
    let fraction = if x.widen().is_infinite() { 0.0 } else { x.widen() - whole.widen() };
    (copysign(F::narrow(fraction), x), whole)
}

/// Rounds in an `FP_INT_` direction to a signed integer of `width` bits, or fails with a NaN.
pub fn fromfp<F: Float>(x: F, direction: i32, width: u32) -> Checked<F> {
    let limit = limit_of(width.saturating_sub(1));
    round_within(x, direction, width, -limit..limit)
}

/// Rounds in an `FP_INT_` direction to an unsigned integer of `width` bits, or fails with a NaN.
pub fn ufromfp<F: Float>(x: F, direction: i32, width: u32) -> Checked<F> {
    round_within(x, direction, width, 0.0..limit_of(width))
}

fn limit_of(bits: u32) -> f64 {
    if bits < 1024 { crate::float::power_of_two(bits as i32) } else { f64::INFINITY }
}

fn round_within<F: Float>(
    x: F,
    direction: i32,
    width: u32,
    range: core::ops::Range<f64>,
) -> Checked<F> {
    let rounded = match direction {
        0 => ceil(x),
        1 => floor(x),
        2 => trunc(x),
        3 => round(x),
        _ => rint(x),
    };
    let fits = width > 0 && x.widen().is_finite() && range.contains(&rounded.widen());
    Checked::new(if fits { rounded } else { F::narrow(f64::NAN) }, !fits, Error::Domain)
}
