//! Trigonometry in radians.

use super::report;

in_every_format! {
    /// C17: the arc cosine.
    fn acos(x: F) -> F { report(c_math::acos(x)) }
    /// C17: the arc sine.
    fn asin(x: F) -> F { report(c_math::asin(x)) }
    /// C17: the arc tangent.
    fn atan(x: F) -> F { report(c_math::atan(x)) }
    /// C17: the angle of the point (x, y).
    fn atan2(y: F, x: F) -> F { report(c_math::atan2(y, x)) }
    /// C17: the cosine.
    fn cos(x: F) -> F { report(c_math::cos(x)) }
    /// C17: the sine.
    fn sin(x: F) -> F { report(c_math::sin(x)) }
    /// C17: the tangent.
    fn tan(x: F) -> F { report(c_math::tan(x)) }
    /// GNU: the sine and the cosine.
    fn sincos(x: F, sine: (&mut F), cosine: (&mut F)) -> () {
        let both = c_math::sincos(x);
        sine.write(report(both.0));
        cosine.write(both.1);
    }
}
