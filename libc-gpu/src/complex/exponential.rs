//! Roots, logarithms, and the exponential with the functions made from it.

use c_math::complex::{self, Complex};

use super::{c_double_complex, c_float_complex, c_longdouble_complex};

in_every_format! {
    /// C17: the square root.
    fn csqrt(z) -> Complex { Complex::narrow(complex::csqrt(z.widen())) }
    /// C17: the natural logarithm.
    fn clog(z) -> Complex { Complex::narrow(complex::clog(z.widen())) }
    /// C17: e to the power z.
    fn cexp(z) -> Complex { Complex::narrow(complex::cexp(z.widen())) }
    /// C17: z to the power w.
    fn cpow(z, w) -> Complex { Complex::narrow(complex::cpow(z.widen(), w.widen())) }
    /// C17: the cosine.
    fn ccos(z) -> Complex { Complex::narrow(complex::ccos(z.widen())) }
    /// C17: the sine.
    fn csin(z) -> Complex { Complex::narrow(complex::csin(z.widen())) }
    /// C17: the tangent.
    fn ctan(z) -> Complex { Complex::narrow(complex::ctan(z.widen())) }
    /// C17: the hyperbolic cosine.
    fn ccosh(z) -> Complex { Complex::narrow(complex::ccosh(z.widen())) }
    /// C17: the hyperbolic sine.
    fn csinh(z) -> Complex { Complex::narrow(complex::csinh(z.widen())) }
    /// C17: the hyperbolic tangent.
    fn ctanh(z) -> Complex { Complex::narrow(complex::ctanh(z.widen())) }
}
