//! Powers and roots.

use super::report;

in_every_format! {
    /// C17: the cube root.
    fn cbrt(x: F) -> F { report(c_math::cbrt(x)) }
    /// C17: the distance of the point (x, y) from the origin.
    fn hypot(x: F, y: F) -> F { report(c_math::hypot(x, y)) }
    /// C17: x to the power y.
    fn pow(x: F, y: F) -> F { report(c_math::pow(x, y)) }
    /// C17: the square root.
    fn sqrt(x: F) -> F { report(c_math::sqrt(x)) }
}
