//! The inverse circular and hyperbolic functions.

use c_math::complex::{self, Complex};

use super::{c_double_complex, c_float_complex, c_longdouble_complex};

in_every_format! {
    /// C17: the arc cosine.
    fn cacos(z) -> Complex { Complex::narrow(complex::cacos(z.widen())) }
    /// C17: the arc sine.
    fn casin(z) -> Complex { Complex::narrow(complex::casin(z.widen())) }
    /// C17: the arc tangent.
    fn catan(z) -> Complex { Complex::narrow(complex::catan(z.widen())) }
    /// C17: the inverse hyperbolic cosine.
    fn cacosh(z) -> Complex { Complex::narrow(complex::cacosh(z.widen())) }
    /// C17: the inverse hyperbolic sine.
    fn casinh(z) -> Complex { Complex::narrow(complex::casinh(z.widen())) }
    /// C17: the inverse hyperbolic tangent.
    fn catanh(z) -> Complex { Complex::narrow(complex::catanh(z.widen())) }
}
