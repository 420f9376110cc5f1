//! Trigonometry in half-turns.

use super::report;

in_every_format! {
    /// C23: acos(x) / π.
    fn acospi(x: F) -> F { report(c_math::acospi(x)) }
    /// C23: asin(x) / π.
    fn asinpi(x: F) -> F { report(c_math::asinpi(x)) }
    /// C23: atan(x) / π.
    fn atanpi(x: F) -> F { report(c_math::atanpi(x)) }
    /// C23: atan2(y, x) / π.
    fn atan2pi(y: F, x: F) -> F { report(c_math::atan2pi(y, x)) }
    /// C23: cos(πx).
    fn cospi(x: F) -> F { report(c_math::cospi(x)) }
    /// C23: sin(πx).
    fn sinpi(x: F) -> F { report(c_math::sinpi(x)) }
    /// C23: tan(πx).
    fn tanpi(x: F) -> F { report(c_math::tanpi(x)) }
}
