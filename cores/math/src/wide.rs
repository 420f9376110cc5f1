//! Conversions between 128-bit integers and floats, in 64-bit steps.
//!
//! A plain cast would crash the NVPTX back end, which has no such conversion.

use crate::Float;
use crate::float::power_of_two;

/// The number nearest to `value`.
pub fn from_unsigned<F: Float>(value: u128) -> F {
    // Keep the bits that convert exactly or round once, with a sticky bit for the others.
    let kept = if F::BITS == 64 { 64 } else { 53 };
    let dropped = (128 - value.leading_zeros()).saturating_sub(kept);
    let top = (value >> dropped) as u64 | u64::from(value.trailing_zeros() < dropped);
    F::narrow(top as f64 * power_of_two(dropped as i32))
}

/// The number nearest to `value`.
pub fn from_signed<F: Float>(value: i128) -> F {
    let sign = if value < 0 { F::SIGN } else { 0 };
    F::with_bits(from_unsigned::<F>(value.unsigned_abs()).bits() | sign)
}

/// `x` rounded toward zero, or the nearest integer that there is.
pub fn to_unsigned<F: Float>(x: F) -> u128 {
    let high = (x.widen() * power_of_two(-64)) as u64;
    let low = (x.widen() - high as f64 * power_of_two(64)) as u64;
    if x.widen() >= power_of_two(128) {
        u128::MAX
    } else {
        u128::from(high) << 64 | u128::from(low)
    }
}

/// `x` rounded toward zero, or the nearest integer that there is.
pub fn to_signed<F: Float>(x: F) -> i128 {
    let magnitude = to_unsigned(x.widen().abs());
    if x.widen() < 0.0 {
        0i128.saturating_sub_unsigned(magnitude)
    } else {
        0i128.saturating_add_unsigned(magnitude)
    }
}
