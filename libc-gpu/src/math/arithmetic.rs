//! Signs, fused operations and remainders.

use core::ffi::c_int;

use super::report;

in_every_format! {
    /// C17: the magnitude of x with the sign of y.
    fn copysign(x: F, y: F) -> F { c_math::copysign(x, y) }
    /// C17: the magnitude.
    fn fabs(x: F) -> F { c_math::fabs(x) }
    /// C17: x − y if that is positive, else zero.
    fn fdim(x: F, y: F) -> F { report(c_math::fdim(x, y)) }
    /// C17: x · y + z, rounded once.
    fn fma(x: F, y: F, z: F) -> F { c_math::fma(x, y, z) }
    /// C17: the remainder of a division that is rounded toward zero.
    fn fmod(x: F, y: F) -> F { report(c_math::fmod(x, y)) }
    /// C17: the remainder of a division that is rounded to nearest.
    fn remainder(x: F, y: F) -> F { report(c_math::remainder(x, y)) }
    /// C17: the same, with the low bits of the quotient.
    fn remquo(x: F, y: F, quotient: (&mut c_int)) -> F {
        let both = c_math::remquo(x, y);
        quotient.write(both.1);
        both.0
    }
}
