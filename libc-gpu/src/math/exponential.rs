//! Exponentials.

use super::report;

in_every_format! {
    /// C17: e to the power x.
    fn exp(x: F) -> F { report(c_math::exp(x)) }
    /// C17: 2 to the power x.
    fn exp2(x: F) -> F { report(c_math::exp2(x)) }
    /// C23: 10 to the power x.
    fn exp10(x: F) -> F { report(c_math::exp10(x)) }
    /// C17: exp(x) − 1.
    fn expm1(x: F) -> F { report(c_math::expm1(x)) }
    /// C23: exp2(x) − 1.
    fn exp2m1(x: F) -> F { report(c_math::exp2m1(x)) }
    /// C23: exp10(x) − 1.
    fn exp10m1(x: F) -> F { report(c_math::exp10m1(x)) }
}
