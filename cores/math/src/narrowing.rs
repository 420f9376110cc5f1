//! Operations on doubles whose result is rounded once, to a format that may be narrower
//! (C23 7.12.14).
//!
//! Each finds the double result and the sign of its rounding error, and from them the result
//! *rounded to odd*. That never lands on a tie of a narrower format unless the true result does,
//! so the second rounding is the correct one.

use crate::checked::is_ordinary;
use crate::float::power_of_two;
use crate::pair::Pair;
use crate::{Checked, Float, hardware};

/// x + y.
pub fn add<F: Float>(x: f64, y: f64) -> Checked<F> {
    let Pair { high, low } = Pair::sum(x, y);
    Checked::of2(round(high, low), x, y).or_underflow(x != -y)
}

/// x − y.
pub fn sub<F: Float>(x: f64, y: f64) -> Checked<F> {
    add(x, -y)
}

/// x · y.
pub fn mul<F: Float>(x: f64, y: f64) -> Checked<F> {
    let Pair { high, low } = Pair::product(x, y);
    Checked::of2(round(high, low), x, y).or_underflow(x != 0.0 && y != 0.0)
}

/// x / y.
pub fn div<F: Float>(x: f64, y: f64) -> Checked<F> {
    let quotient = x / y;
    // Scaling keeps the remainder from underflowing.
    let scale = if x.abs() < NEGLIGIBLE { 1.0 / NEGLIGIBLE } else { 1.0 };
    let rest = hardware::fma(-quotient, y * scale, x * scale);
    Checked::of2(round(quotient, if y < 0.0 { -rest } else { rest }), x, y)
        .or_underflow(x != 0.0 && y.is_finite())
}

/// The square root.
pub fn sqrt<F: Float>(x: f64) -> Checked<F> {
    let root = hardware::sqrt(x);
    Checked::of2(round(root, hardware::fma(-root, root, x)), x, x).or_underflow(x != 0.0)
}

/// x · y + z, for which glibc reports no error.
pub fn fma<F: Float>(x: f64, y: f64, z: f64) -> F {
    let value = hardware::fma(x, y, z);
    let product = Pair::product(x, y);
    let error = if is_ordinary(x) && is_ordinary(y) && product.high.abs() < NEGLIGIBLE {
        // The product may have underflowed, but only its sign can matter.
        1f64.copysign(product.high)
    } else {
        // Boldo and Muller's exact error of a fused multiply-add.
        let small = Pair::sum(z, product.low);
        let large = Pair::sum(product.high, small.high);
        ((large.high - value) + large.low) + small.low
    };
    round(value, error)
}

/// Far below every number of the narrower formats, and far above the underflow of doubles.
const NEGLIGIBLE: f64 = power_of_two(-500);

/// Rounds the true result, which lies on the side of `nearest` that the sign of `error` gives.
fn round<F: Float>(nearest: f64, error: f64) -> F {
    let inexact = error.abs() > 0.0;
    if F::BITS == 64 || !inexact || !is_ordinary(nearest) {
        return F::narrow(nearest);
    }
    let truncated = nearest.to_bits() - u64::from((error < 0.0) != (nearest < 0.0));
    F::narrow(f64::from_bits(truncated | 1))
}
