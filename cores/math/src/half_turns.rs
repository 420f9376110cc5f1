//! Trigonometry with angles in half-turns: the `pi` functions.

use crate::checked::is_ordinary;
use crate::float::power_of_two;
use crate::hardware::{fma, rint};
use crate::pair::Pair;
use crate::{Checked, Float};

/// sin(πx).
pub fn sinpi<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(sine(x.widen())), x)
}

/// cos(πx).
pub fn cospi<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(cosine(x.widen())), x)
}

/// tan(πx).
pub fn tanpi<F: Float>(x: F) -> Checked<F> {
    Checked::of(F::narrow(tangent(x.widen())), x)
}

/// acos(x) / π.
pub fn acospi<F: Float>(x: F) -> Checked<F> {
    Checked::of(from_radians(libm::acos(x.widen())), x)
}

/// asin(x) / π.
pub fn asinpi<F: Float>(x: F) -> Checked<F> {
    Checked::of(from_radians(libm::asin(x.widen())), x).or_underflow(is_ordinary(x))
}

/// atan(x) / π.
pub fn atanpi<F: Float>(x: F) -> Checked<F> {
    Checked::of(from_radians(libm::atan(x.widen())), x).or_underflow(is_ordinary(x))
}

/// atan2(y, x) / π.
pub fn atan2pi<F: Float>(y: F, x: F) -> Checked<F> {
    let (y, x) = (y.widen(), x.widen());
    Checked::of2(from_radians(libm::atan2(y, x)), y, x).or_underflow(is_ordinary(y) & x.is_finite())
}

fn from_radians<F: Float>(angle: f64) -> F {
    F::narrow(Pair::FRAC_1_PI.scale(angle))
}

/// Below this, the sine and the tangent equal the angle.
const TINY: f64 = power_of_two(-60);

fn sine(x: f64) -> f64 {
    if x.abs() < TINY {
        return Pair::PI.scale(x);
    }
    let (quadrant, angle) = reduce(x);
    let value = sine_in_quadrant(quadrant, angle).high;
    if value == 0.0 { 0f64.copysign(x) } else { value }
}

fn cosine(x: f64) -> f64 {
    let (quadrant, angle) = reduce(x);
    // Every zero of the cosine is positive.
    sine_in_quadrant(quadrant + 1, angle).high + 0.0
}

fn tangent(x: f64) -> f64 {
    if x.abs() < TINY {
        return Pair::PI.scale(x);
    }
    let (quadrant, angle) = reduce(x);
    if angle.high == 0.0 {
        // Zeros and poles take their signs from the quotient.
        return sine(x) / cosine(x);
    }
    sine_in_quadrant(quadrant, angle).over(sine_in_quadrant(quadrant + 1, angle))
}

/// Splits πx into quarter-turns, modulo 4, and a rest of at most π/4 radians.
fn reduce(x: f64) -> (i32, Pair) {
    // Both subtractions are exact.
    let within_turn = x - 2.0 * rint(0.5 * x);
    let quadrant = rint(2.0 * within_turn);
    (quadrant as i32, Pair::PI.times(within_turn - 0.5 * quadrant))
}

/// The sine of `quadrant` quarter-turns plus `angle`.
fn sine_in_quadrant(quadrant: i32, angle: Pair) -> Pair {
    const SINE: [f64; 7] = taylor_coefficients(5);
    const COSINE: [f64; 7] = taylor_coefficients(4);
    let Pair { high: x, low } = angle;
    let square = Pair::product(x, x);
    let series = |terms: [f64; 7]| terms.iter().rfold(0.0, |sum, &c| fma(sum, square.high, c));
    // The first two terms are summed exactly; `low` enters through the derivative.
    let (head, tail) = if quadrant & 1 == 0 {
        let cube = square.times(x);
        let tail = fma(cube.high * square.high, series(SINE), cube.low * (-1.0 / 6.0));
        (Pair::sum(x, cube.high * (-1.0 / 6.0)), fma(low, 1.0 - 0.5 * square.high, tail))
    } else {
        let tail = fma(square.high * square.high, series(COSINE), -0.5 * square.low);
        (Pair::sum(1.0, -0.5 * square.high), fma(-low, x, tail))
    };
    let sign = if quadrant & 2 == 0 { 1.0 } else { -1.0 };
    Pair::sum(sign * head.high, sign * (head.low + tail))
}

/// 1/n!, −1/(n + 2)!, 1/(n + 4)! and so on, from n = `first`.
const fn taylor_coefficients<const N: usize>(first: usize) -> [f64; N] {
    let mut coefficients = [0.0; N];
    let (mut index, mut n, mut factorial) = (0, 1, 1.0);
    while index < N {
        if n == first + 2 * index {
            coefficients[index] = if index % 2 == 0 { 1.0 } else { -1.0 } / factorial;
            index += 1;
        }
        n += 1;
        factorial *= n as f64;
    }
    coefficients
}
