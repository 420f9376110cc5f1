//! The inverse circular and hyperbolic functions.
//!
//! The arc sine and cosine use Kahan's formulas in √(1 − z) and √(1 + z), in which nothing cancels
//! and the sign of a zero picks the side of a cut.

use super::exponential::log_modulus;
use super::{Complex, csqrt};
use crate::float::power_of_two;
use core::f64::consts::{FRAC_PI_2, LN_2};
use libm::{asinh, atan2, hypot, log, log1p};

/// Beyond this size, 1 is nothing beside z².
const LARGE: f64 = power_of_two(30);

/// The arc sine, with cuts outside [−1, 1] on the real axis.
pub fn casin(z: Complex) -> Complex {
    if z.size() > LARGE {
        return Complex::new(atan2(z.re, z.im.abs()), (log_modulus(z) + LN_2).copysign(z.im));
    }
    let (below, above) = roots_about_one(z);
    let re =
        if z.re == 0.0 { z.re } else { atan2(z.re, below.re * above.re - below.im * above.im) };
    Complex::new(re, asinh(below.re * above.im - below.im * above.re))
}

/// The arc cosine, with cuts outside [−1, 1] on the real axis.
pub fn cacos(z: Complex) -> Complex {
    if z.size() > LARGE {
        return Complex::new(atan2(z.im.abs(), z.re), (log_modulus(z) + LN_2).copysign(-z.im));
    }
    let (below, above) = roots_about_one(z);
    let re = if z.re == 0.0 { FRAC_PI_2 } else { 2.0 * atan2(below.re, above.re) };
    Complex::new(re, asinh(above.re * below.im - above.im * below.re))
}

/// √(1 − z) and √(1 + z).
fn roots_about_one(z: Complex) -> (Complex, Complex) {
    (csqrt(Complex::new(1.0 - z.re, -z.im)), csqrt(Complex::new(1.0 + z.re, z.im)))
}

/// The inverse hyperbolic sine, with cuts outside [−i, i] on the imaginary axis.
pub fn casinh(z: Complex) -> Complex {
    casin(z.swap()).swap()
}

/// The inverse hyperbolic cosine, with its cut below 1 on the real axis.
pub fn cacosh(z: Complex) -> Complex {
    let angle = cacos(z);
    Complex::new(angle.im.abs(), angle.re.copysign(z.im))
}

/// The inverse hyperbolic tangent, with cuts outside [−1, 1] on the real axis.
pub fn catanh(z: Complex) -> Complex {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (re, im) = if z.is_infinite() {
        (0.0, if y.is_nan() { y } else { FRAC_PI_2 })
    } else if !z.is_finite() {
        (if x == 0.0 { x } else { f64::NAN }, f64::NAN)
    } else if z.size() > LARGE {
        // 1/z + iπ/2, where halving keeps the modulus finite.
        let half_modulus = hypot(0.5 * x, 0.5 * y);
        let over_norm = |part: f64| 0.25 * (part / half_modulus) / half_modulus;
        (over_norm(x), FRAC_PI_2 - over_norm(y))
    } else {
        let re = if x == 1.0 && y < 1.0 / LARGE {
            // y² may underflow.
            0.5 * (LN_2 - log(y))
        } else {
            0.25 * log1p(4.0 * x / ((1.0 - x) * (1.0 - x) + y * y))
        };
        (re, 0.5 * atan2(2.0 * y, 0.0 - z.norm_less_one()))
    };
    Complex::new(re.copysign(z.re), im.copysign(z.im))
}

/// The arc tangent, with cuts outside [−i, i] on the imaginary axis.
pub fn catan(z: Complex) -> Complex {
    catanh(z.swap()).swap()
}
