//! Numbers of twice the precision of a double, and the exact operations that make them.

use crate::hardware::fma;
use core::f64::consts;

/// The sum of two doubles, where `low` is far smaller than `high`.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub high: f64,
    pub low: f64,
}

impl Pair {
    pub const PI: Self = Self { high: consts::PI, low: 1.2246467991473532e-16 };
    pub const FRAC_1_PI: Self = Self { high: consts::FRAC_1_PI, low: -1.9678676675182486e-17 };
    pub const LN_2: Self = Self { high: consts::LN_2, low: 2.3190468138462996e-17 };
    pub const LN_10: Self = Self { high: consts::LN_10, low: -2.1707562233822494e-16 };
    pub const LOG2_E: Self = Self { high: consts::LOG2_E, low: 2.0355273740931033e-17 };
    pub const LOG10_E: Self = Self { high: consts::LOG10_E, low: 1.098319650216765e-17 };

    /// `x + y`, exactly unless it overflows (Knuth's two-sum).
    #[inline]
    pub fn sum(x: f64, y: f64) -> Self {
        let high = x + y;
        let from_y = high - x;
        Self { high, low: (x - (high - from_y)) + (y - from_y) }
    }

    /// `x * y`, exactly unless it overflows or `low` underflows.
    #[inline]
    pub fn product(x: f64, y: f64) -> Self {
        let high = x * y;
        Self { high, low: fma(x, y, -high) }
    }

    /// `self * x`.
    #[inline]
    pub fn times(self, x: f64) -> Self {
        let Self { high, low } = Self::product(self.high, x);
        Self { high, low: fma(self.low, x, low) }
    }

    /// The double nearest to `self * x`, for a positive `self` and a finite `x`.
    #[inline]
    pub fn scale(self, x: f64) -> f64 {
        fma(self.high, x, self.low * x).copysign(x)
    }

    /// The double nearest to `self / divisor`.
    #[inline]
    pub fn over(self, divisor: Self) -> f64 {
        let quotient = self.high / divisor.high;
        let rest = fma(-quotient, divisor.high, self.high) + fma(-quotient, divisor.low, self.low);
        quotient + rest / divisor.high
    }
}
