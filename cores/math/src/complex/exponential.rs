//! Roots, logarithms, and the exponential with the functions made from it.

use super::{Complex, multiply};
use crate::float::power_of_two;
use crate::hardware::sqrt;
use core::f64::consts::LN_2;
use libm::{atan2, cosh, exp, hypot, log, log1p, sincos, sinh, tanh};

/// The square root, with its cut along the negative real axis.
pub fn csqrt(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    if y.is_infinite() {
        return Complex::new(f64::INFINITY, y);
    }
    if x == 0.0 && y == 0.0 {
        return Complex::new(0.0, y);
    }
    let (scale, unscale) = match z.size() {
        size if size > power_of_two(1000) => (0.25, 2.0),
        size if size < power_of_two(-1000) => (power_of_two(200), power_of_two(-100)),
        _ => (1.0, 1.0),
    };
    let larger = unscale * sqrt(0.5 * (x.abs() * scale + hypot(x * scale, y * scale)));
    let smaller = y.abs() / (2.0 * larger);
    if x < 0.0 {
        Complex::new(smaller, larger.copysign(y))
    } else {
        Complex::new(larger, smaller.copysign(y))
    }
}

/// The natural logarithm, with its cut along the negative real axis.
pub fn clog(z: Complex) -> Complex {
    Complex::new(log_modulus(z), atan2(z.im, z.re))
}

/// log |z|.
pub(super) fn log_modulus(z: Complex) -> f64 {
    let shift = match z.size() {
        0.5..2.0 => return 0.5 * log1p(z.norm_less_one()),
        size if size > power_of_two(1000) => -1,
        size if size < power_of_two(-1000) => 54,
        _ => 0,
    };
    let scale = power_of_two(shift);
    log(hypot(z.re * scale, z.im * scale)) - f64::from(shift) * LN_2
}

/// e<sup>z</sup>.
pub fn cexp(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    if y == 0.0 {
        return Complex::new(exp(x), y);
    }
    if x.is_infinite() && !y.is_finite() {
        return if x < 0.0 {
            Complex::new(0.0, 0f64.copysign(y))
        } else {
            Complex::new(x, f64::NAN)
        };
    }
    let (sine, cosine) = sincos(y);
    times_exp(Complex::new(cosine, sine), x, 1.0)
}

/// The greatest whole number whose exponential is finite.
const EXP_LIMIT: f64 = 709.0;

/// z · e<sup>x</sup> · `factor`, even where e<sup>x</sup> alone overflows.
fn times_exp(mut z: Complex, mut x: f64, mut factor: f64) -> Complex {
    const EXP_OF_LIMIT: f64 = 8.218407461554972e307;
    // After two steps, even the least subnormal overflows with the rest.
    for _ in 0..2 {
        if x > EXP_LIMIT {
            let step = EXP_OF_LIMIT * factor;
            (z, x, factor) = (Complex::new(z.re * step, z.im * step), x - EXP_LIMIT, 1.0);
        }
    }
    let rest = exp(x) * factor;
    Complex::new(z.re * rest, z.im * rest)
}

/// z<sup>w</sup>, as e<sup>w log z</sup>.
pub fn cpow(z: Complex, w: Complex) -> Complex {
    cexp(multiply(w, clog(z)))
}

/// `even` · cosh x + i · `odd` · sinh x.
fn hyperbolic(x: f64, even: f64, odd: f64) -> Complex {
    if x.abs() > EXP_LIMIT {
        times_exp(Complex::new(even, odd * x.signum()), x.abs(), 0.5)
    } else {
        Complex::new(even * cosh(x), odd * sinh(x))
    }
}

/// The hyperbolic cosine.
pub fn ccosh(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    if y == 0.0 {
        return Complex::new(cosh(x), y * 1f64.copysign(x));
    }
    if !y.is_finite() {
        let re = if x.is_infinite() { f64::INFINITY } else { f64::NAN };
        return Complex::new(re, if x == 0.0 { 0.0 } else { f64::NAN });
    }
    let (sine, cosine) = sincos(y);
    hyperbolic(x, cosine, sine)
}

/// The hyperbolic sine.
pub fn csinh(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    if y == 0.0 {
        return Complex::new(sinh(x), y);
    }
    if !y.is_finite() {
        return Complex::new(if x == 0.0 || x.is_infinite() { x } else { f64::NAN }, f64::NAN);
    }
    let (sine, cosine) = sincos(y);
    hyperbolic(x, sine, cosine).swap()
}

/// The hyperbolic tangent.
pub fn ctanh(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    if y == 0.0 {
        return Complex::new(tanh(x), y);
    }
    if !y.is_finite() {
        return match x.abs() {
            f64::INFINITY => Complex::new(x.signum(), 0f64.copysign(y)),
            0.0 => Complex::new(x, f64::NAN),
            _ => Complex::NAN,
        };
    }
    let (sine, cosine) = sincos(y);
    if x.abs() > 22.0 {
        // sinh x and cosh x agree to the last bit, and their squares may overflow.
        let decay = exp(-x.abs());
        return Complex::new(x.signum(), 4.0 * sine * cosine * decay * decay);
    }
    let sinh_x = sinh(x);
    let denominator = sinh_x * sinh_x + cosine * cosine;
    Complex::new(sinh_x * cosh(x) / denominator, sine * cosine / denominator)
}

/// The cosine.
pub fn ccos(z: Complex) -> Complex {
    ccosh(Complex::new(-z.im, z.re))
}

/// The sine.
pub fn csin(z: Complex) -> Complex {
    csinh(z.swap()).swap()
}

/// The tangent.
pub fn ctan(z: Complex) -> Complex {
    ctanh(z.swap()).swap()
}
