//! Logarithms.

use super::report;

in_every_format! {
    /// C17: the natural logarithm.
    fn log(x: F) -> F { report(c_math::log(x)) }
    /// C17: the logarithm to base 2.
    fn log2(x: F) -> F { report(c_math::log2(x)) }
    /// C17: the logarithm to base 10.
    fn log10(x: F) -> F { report(c_math::log10(x)) }
    /// C17: log(1 + x).
    fn log1p(x: F) -> F { report(c_math::log1p(x)) }
    /// C23: log(1 + x).
    fn logp1(x: F) -> F { report(c_math::log1p(x)) }
    /// C23: log2(1 + x).
    fn log2p1(x: F) -> F { report(c_math::log2p1(x)) }
    /// C23: log10(1 + x).
    fn log10p1(x: F) -> F { report(c_math::log10p1(x)) }
}
