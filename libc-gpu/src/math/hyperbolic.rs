//! Hyperbolic functions.

use super::report;

in_every_format! {
    /// C17: the inverse hyperbolic cosine.
    fn acosh(x: F) -> F { report(c_math::acosh(x)) }
    /// C17: the inverse hyperbolic sine.
    fn asinh(x: F) -> F { report(c_math::asinh(x)) }
    /// C17: the inverse hyperbolic tangent.
    fn atanh(x: F) -> F { report(c_math::atanh(x)) }
    /// C17: the hyperbolic cosine.
    fn cosh(x: F) -> F { report(c_math::cosh(x)) }
    /// C17: the hyperbolic sine.
    fn sinh(x: F) -> F { report(c_math::sinh(x)) }
    /// C17: the hyperbolic tangent.
    fn tanh(x: F) -> F { report(c_math::tanh(x)) }
}
