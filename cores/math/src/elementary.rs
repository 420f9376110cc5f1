//! The transcendental functions that `libm` has, with their errors.

use crate::checked::is_ordinary;
use crate::float::power_of_two;
use crate::hardware::{fma, rint};
use crate::pair::Pair;
use crate::{Checked, Error, Float, copysign};

macro_rules! from_libm {
    ($($(#[$doc:meta])* $name:ident, $single:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name<F: Float>(x: F) -> Checked<F> {
            Checked::of(x.map(libm::$single, libm::$name), x)
        }
    )*};
}

from_libm! {
    /// The arc cosine.
    acos, acosf;
    /// The arc sine.
    asin, asinf;
    /// The arc tangent.
    atan, atanf;
    /// The cosine.
    cos, cosf;
    /// The sine.
    sin, sinf;
    /// The tangent.
    tan, tanf;
    /// The inverse hyperbolic sine.
    asinh, asinhf;
    /// The inverse hyperbolic tangent.
    atanh, atanhf;
    /// The hyperbolic cosine.
    cosh, coshf;
    /// The hyperbolic sine.
    sinh, sinhf;
    /// The hyperbolic tangent.
    tanh, tanhf;
    /// e<sup>x</sup> − 1.
    expm1, expm1f;
    /// The natural logarithm.
    log, logf;
    /// The logarithm to base 10.
    log10, log10f;
    /// The natural logarithm of 1 + x.
    log1p, log1pf;
    /// The logarithm to base 2.
    log2, log2f;
    /// The cube root.
    cbrt, cbrtf;
    /// The error function.
    erf, erff;
}

/// The result of a function that is zero for no finite argument.
#[inline(always)]
fn never_zero<F: Float>(value: F, x: F) -> Checked<F> {
    Checked::of(value, x).or_underflow(x.widen().is_finite())
}

/// e<sup>x</sup>.
pub fn exp<F: Float>(x: F) -> Checked<F> {
    never_zero(x.map(libm::expf, libm::exp), x)
}

/// 2<sup>x</sup>.
pub fn exp2<F: Float>(x: F) -> Checked<F> {
    never_zero(x.map(libm::exp2f, libm::exp2), x)
}

/// 10<sup>x</sup>.
pub fn exp10<F: Float>(x: F) -> Checked<F> {
    // libm's `exp10` rounds three times, and is off by several ULP.
    never_zero(x.map(|x| libm::powf(10.0, x), |x| libm::pow(10.0, x)), x)
}

/// 1 − erf(x).
pub fn erfc<F: Float>(x: F) -> Checked<F> {
    never_zero(x.map(libm::erfcf, libm::erfc), x)
}

/// The gamma function.
pub fn tgamma<F: Float>(x: F) -> Checked<F> {
    never_zero(x.map(libm::tgammaf, libm::tgamma), x)
}

/// The logarithm of the magnitude of the gamma function, and the sign of that function.
pub fn lgamma_r<F: Float>(x: F) -> (Checked<F>, i32) {
    // Double precision absorbs the cancellation near the zeros on the negative axis.
    let (value, sign) = libm::lgamma_r(x.widen());
    (Checked::of(F::narrow(value), x), sign)
}

/// The inverse hyperbolic cosine.
pub fn acosh<F: Float>(x: F) -> Checked<F> {
    // libm returns a number for some negative arguments.
    if x.widen() < 1.0 {
        return Checked::new(F::narrow(f64::NAN), true, Error::Domain);
    }
    Checked::of(x.map(libm::acoshf, libm::acosh), x)
}

/// The sine and the cosine.
pub fn sincos<F: Float>(x: F) -> (Checked<F>, F) {
    let (sine, cosine) = if F::BITS == 32 {
        let (sine, cosine) = libm::sincosf(f32::narrow(x.widen()));
        (sine.widen(), cosine.widen())
    } else {
        libm::sincos(x.widen())
    };
    (Checked::of(F::narrow(sine), x), F::narrow(cosine))
}

/// The angle of the point (x, y).
pub fn atan2<F: Float>(y: F, x: F) -> Checked<F> {
    Checked::of2(y.map2(x, libm::atan2f, libm::atan2), y.widen(), x.widen())
        .or_underflow(is_ordinary(y) & x.widen().is_finite())
}

/// The distance of the point (x, y) from the origin.
pub fn hypot<F: Float>(x: F, y: F) -> Checked<F> {
    Checked::of2(x.map2(y, libm::hypotf, libm::hypot), x.widen(), y.widen())
}

/// x<sup>y</sup>.
pub fn pow<F: Float>(x: F, y: F) -> Checked<F> {
    let mut value = x.map2(y, libm::powf, libm::pow);
    let (x, y) = (x.widen(), y.widen());
    if y.abs() > power_of_two(27)
        && !value.widen().is_nan()
        && let Some(magnitude) = huge_power(x.abs(), y)
    {
        value = copysign(F::narrow(magnitude), value);
    }
    Checked::of2(value, x, y).or_underflow(is_ordinary(x) & y.is_finite())
}

/// x<sup>y</sup> for a huge `y`, unless it is far out of range.
///
/// libm's shortcut for these is off by hundreds of ULP, and in single precision overflows early.
#[cold]
fn huge_power(x: f64, y: f64) -> Option<f64> {
    // Where the result is in range, |t| < 2^-17, so five terms of the series give log x.
    let t = x - 1.0;
    let square = Pair::product(t, t);
    let log = Pair::sum(t, -0.5 * square.high);
    let tail = square.high * t * (1.0 / 3.0 - t * (0.25 - t * 0.2)) - 0.5 * square.low;
    let log2 = Pair::LOG2_E.times(log.high);
    let exponent = Pair { low: fma(log.low + tail, Pair::LOG2_E.high, log2.low), ..log2 }.times(y);
    let whole = rint(exponent.high);
    (t.abs() < power_of_two(-16) && whole.abs() < 1100.0)
        .then(|| libm::scalbn(libm::exp2((exponent.high - whole) + exponent.low), whole as i32))
}
