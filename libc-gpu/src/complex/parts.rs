//! Parts, polar coordinates and reflections.

use super::{c_double_complex, c_float_complex, c_longdouble_complex};
use crate::math::report;
use crate::runtime::ffi::c_longdouble;

in_every_format! {
    /// C17: the real part.
    fn creal(z) -> Real { z.re }
    /// C17: the imaginary part.
    fn cimag(z) -> Real { z.im }
    /// C17: the modulus.
    fn cabs(z) -> Real { report(c_math::hypot(z.re, z.im)) }
    /// C17: the argument.
    fn carg(z) -> Real { report(c_math::atan2(z.im, z.re)) }
    /// C17: the conjugate.
    fn conj(z) -> Complex { c_math::complex::conj(z) }
    /// C17: the projection onto the Riemann sphere.
    fn cproj(z) -> Complex { c_math::complex::cproj(z) }
}
