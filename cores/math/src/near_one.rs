//! Powers less one and logarithms of one more, in bases 2 and 10: the `m1` and `p1` functions.

use crate::checked::is_ordinary;
use crate::hardware::fma;
use crate::pair::Pair;
use crate::{Checked, Float};

/// 2<sup>x</sup> − 1.
pub fn exp2m1<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(power_less_one(x.widen(), Pair::LN_2, libm::exp2)), x)
}

/// 10<sup>x</sup> − 1.
pub fn exp10m1<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(power_less_one(x.widen(), Pair::LN_10, |x| libm::pow(10.0, x))), x)
}

/// The logarithm to base 2 of 1 + x.
pub fn log2p1<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(log_of_one_more(x.widen(), Pair::LOG2_E, libm::log2)), x)
}

/// The logarithm to base 10 of 1 + x.
pub fn log10p1<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(log_of_one_more(x.widen(), Pair::LOG10_E, libm::log10)), x)
        .or_underflow(is_ordinary(x))
}

#[inline(always)]
fn power_less_one(x: f64, ln_base: Pair, power: fn(f64) -> f64) -> f64 {
    if x.abs() < 1.0 {
        let exponent = ln_base.times(x);
        let rough = libm::expm1(exponent.high);
        fma(exponent.low, rough + 1.0, rough).copysign(x)
    } else {
        // Little cancels here, and whole powers come out exact.
        power(x) - 1.0
    }
}

#[inline(always)]
fn log_of_one_more(x: f64, log_e: Pair, log: fn(f64) -> f64) -> f64 {
    if x.abs() < 0.5 {
        return log_e.scale(libm::log1p(x));
    }
    let sum = Pair::sum(1.0, x);
    let rough = log(sum.high);
    if rough.is_finite() { fma(sum.low / sum.high, log_e.high, rough) } else { rough }
}
