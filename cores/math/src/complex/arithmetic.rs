//! The operators `*` and `/` (C23 G.5.2), for which compilers call the library.

use super::Complex;
use crate::float::power_of_two;
use crate::hardware::fma;
use crate::{Float, frexp};

/// z · w. An infinity times anything but zero or a NaN is an infinity.
pub fn multiply(z: Complex, w: Complex) -> Complex {
    let product = plain_product(z, w);
    if !(product.re.is_nan() && product.im.is_nan()) {
        return product;
    }
    let overflowed = Complex::new(z.re * w.re, z.im * w.im).is_infinite()
        || Complex::new(z.re * w.im, z.im * w.re).is_infinite();
    if z.is_infinite() || w.is_infinite() || overflowed {
        to_infinity(plain_product(direction(z), direction(w)))
    } else {
        product
    }
}

/// z / w, where neither part overflows or underflows unless its true value does.
pub fn divide(z: Complex, w: Complex) -> Complex {
    let conjugate = super::conj(w);
    if w.re == 0.0 && w.im == 0.0 {
        let infinity = f64::INFINITY.copysign(w.re);
        Complex::new(infinity * z.re, infinity * z.im)
    } else if is_moderate(z.re) & is_moderate(z.im) & is_moderate(w.re) & is_moderate(w.im) {
        let norm = dot(w.re, w.re, w.im, w.im);
        Complex::new(dot(z.re, w.re, z.im, w.im) / norm, dot(z.im, w.re, -z.re, w.im) / norm)
    } else if z.is_finite() && w.is_finite() {
        divide_extremes(z, w)
    } else if z.is_infinite() && w.is_finite() {
        to_infinity(plain_product(direction(z), conjugate))
    } else if z.is_finite() && w.is_infinite() {
        let signs = plain_product(z, direction(conjugate));
        Complex::new(0f64.copysign(signs.re), 0f64.copysign(signs.im))
    } else {
        Complex::NAN
    }
}

fn plain_product(z: Complex, w: Complex) -> Complex {
    Complex::new(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)
}

/// A finite number that points the way of `z`, taking a NaN for zero.
fn direction(z: Complex) -> Complex {
    let part = |x: f64| match x {
        _ if x.is_infinite() => 1f64.copysign(x),
        _ if x.is_nan() || z.is_infinite() => 0f64.copysign(x),
        _ => x,
    };
    Complex::new(part(z.re), part(z.im))
}

fn to_infinity(z: Complex) -> Complex {
    Complex::new(f64::INFINITY * z.re, f64::INFINITY * z.im)
}

/// Whether the product of two such numbers, and its rounding error, are safely in range.
fn is_moderate(x: f64) -> bool {
    x == 0.0 || (power_of_two(-400)..power_of_two(400)).contains(&x.abs())
}

/// a · b + c · d, accurate however much cancels (Kahan's method).
fn dot(a: f64, b: f64, c: f64, d: f64) -> f64 {
    let rounded = c * d;
    fma(a, b, rounded) - fma(-c, d, rounded)
}

#[cold]
fn divide_extremes(z: Complex, w: Complex) -> Complex {
    let (norm, norm_exponent) = scaled_dot(w.re, w.re, w.im, w.im);
    let over_norm = |(x, exponent): (f64, i32)| libm::scalbn(x / norm, exponent - norm_exponent);
    Complex::new(
        over_norm(scaled_dot(z.re, w.re, z.im, w.im)),
        over_norm(scaled_dot(z.im, w.re, -z.re, w.im)),
    )
}

/// [`dot`] as a moderate number and a power of two.
#[inline(never)]
fn scaled_dot(a: f64, b: f64, c: f64, d: f64) -> (f64, i32) {
    let split = |x: f64| if x.magnitude() == 0 { (x, -10_000) } else { frexp(x) };
    let ((a, ea), (b, eb), (c, ec), (d, ed)) = (split(a), split(b), split(c), split(d));
    let exponent = (ea + eb).max(ec + ed);
    let align = |x: f64, own: i32| x * power_of_two((own - exponent).max(-400));
    (dot(align(a, ea + eb), b, align(c, ec + ed), d), exponent)
}
