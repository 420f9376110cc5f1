//! Exponents, and steps to neighbouring numbers.

use core::ffi::{c_int, c_long};

use super::report;
use crate::runtime::ffi::c_longdouble;

in_every_format! {
    /// C17: splits x into a fraction and a power of two.
    fn frexp(x: F, exponent: (&mut c_int)) -> F {
        let both = c_math::frexp(x);
        exponent.write(both.1);
        both.0
    }
    /// C17: the binary exponent as an `int`.
    fn ilogb(x: F) -> c_int { report(c_math::ilogb(x)) }
    /// C23: the binary exponent as a `long`.
    fn llogb(x: F) -> c_long { report(c_math::llogb(x)) }
    /// C17: the binary exponent.
    fn logb(x: F) -> F { c_math::logb(x) }
    /// C17: x times 2 to the power n.
    fn ldexp(x: F, n: c_int) -> F { report(c_math::scalbn(x, n)) }
    /// C17: x times 2 to the power n.
    fn scalbn(x: F, n: c_int) -> F { report(c_math::scalbn(x, n)) }
    /// C17: x times 2 to the power n.
    fn scalbln(x: F, n: c_long) -> F { report(c_math::scalbln(x, n)) }
    /// C17: the neighbour of x in the direction of y.
    fn nextafter(x: F, y: F) -> F { report(c_math::nextafter(x, y)) }
    /// C17: the same, toward a `long double`.
    fn nexttoward(x: F, y: c_longdouble) -> F { report(c_math::nexttoward(x, y)) }
    /// C23: the least number above x.
    fn nextup(x: F) -> F { c_math::nextup(x) }
    /// C23: the greatest number below x.
    fn nextdown(x: F) -> F { c_math::nextdown(x) }
}
