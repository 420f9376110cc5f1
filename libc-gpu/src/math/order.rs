//! Maxima, minima and the total order.

use core::ffi::c_int;

in_every_format! {
    /// C17: the greater number, ignoring a NaN.
    fn fmax(x: F, y: F) -> F { c_math::fmax(x, y) }
    /// C17: the lesser number, ignoring a NaN.
    fn fmin(x: F, y: F) -> F { c_math::fmin(x, y) }
    /// C23: the greater number, or a NaN if either is one.
    fn fmaximum(x: F, y: F) -> F { c_math::fmaximum(x, y) }
    /// C23: the lesser number, or a NaN if either is one.
    fn fminimum(x: F, y: F) -> F { c_math::fminimum(x, y) }
    /// C23: the greater number, ignoring a NaN.
    fn fmaximum_num(x: F, y: F) -> F { c_math::fmaximum_num(x, y) }
    /// C23: the lesser number, ignoring a NaN.
    fn fminimum_num(x: F, y: F) -> F { c_math::fminimum_num(x, y) }
    /// C23: the number of greater magnitude, or a NaN if either is one.
    fn fmaximum_mag(x: F, y: F) -> F { c_math::fmaximum_mag(x, y) }
    /// C23: the number of lesser magnitude, or a NaN if either is one.
    fn fminimum_mag(x: F, y: F) -> F { c_math::fminimum_mag(x, y) }
    /// C23: the number of greater magnitude, ignoring a NaN.
    fn fmaximum_mag_num(x: F, y: F) -> F { c_math::fmaximum_mag_num(x, y) }
    /// C23: the number of lesser magnitude, ignoring a NaN.
    fn fminimum_mag_num(x: F, y: F) -> F { c_math::fminimum_mag_num(x, y) }
    /// C23: is x at or before y in the order of all encodings?
    fn totalorder(x: (&F), y: (&F)) -> c_int { c_math::totalorder(*x, *y).into() }
    /// C23: the same for their magnitudes.
    fn totalordermag(x: (&F), y: (&F)) -> c_int { c_math::totalordermag(*x, *y).into() }
}
