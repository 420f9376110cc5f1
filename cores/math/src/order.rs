//! Maxima, minima and the total order.

use crate::Float;

/// The greater number, ignoring a NaN.
pub fn fmax<F: Float>(x: F, y: F) -> F {
    x.map2(y, f32::max, f64::max)
}

/// The lesser number, ignoring a NaN.
pub fn fmin<F: Float>(x: F, y: F) -> F {
    x.map2(y, f32::min, f64::min)
}

/// The greater number, where +0 exceeds −0, or a NaN if either is one.
pub fn fmaximum<F: Float>(x: F, y: F) -> F {
    x.map2(y, libm::fmaximumf, libm::fmaximum)
}

/// The lesser number, where +0 exceeds −0, or a NaN if either is one.
pub fn fminimum<F: Float>(x: F, y: F) -> F {
    x.map2(y, libm::fminimumf, libm::fminimum)
}

/// [`fmaximum`], ignoring a NaN.
pub fn fmaximum_num<F: Float>(x: F, y: F) -> F {
    x.map2(y, libm::fmaximum_numf, libm::fmaximum_num)
}

/// [`fminimum`], ignoring a NaN.
pub fn fminimum_num<F: Float>(x: F, y: F) -> F {
    x.map2(y, libm::fminimum_numf, libm::fminimum_num)
}

/// The number of greater magnitude, else the [`fmaximum`].
pub fn fmaximum_mag<F: Float>(x: F, y: F) -> F {
    by_magnitude(x, y).map_or_else(|| fmaximum(x, y), |(_, greater)| greater)
}

/// The number of lesser magnitude, else the [`fminimum`].
pub fn fminimum_mag<F: Float>(x: F, y: F) -> F {
    by_magnitude(x, y).map_or_else(|| fminimum(x, y), |(lesser, _)| lesser)
}

/// The number of greater magnitude, else the [`fmaximum_num`].
pub fn fmaximum_mag_num<F: Float>(x: F, y: F) -> F {
    by_magnitude(x, y).map_or_else(|| fmaximum_num(x, y), |(_, greater)| greater)
}

/// The number of lesser magnitude, else the [`fminimum_num`].
pub fn fminimum_mag_num<F: Float>(x: F, y: F) -> F {
    by_magnitude(x, y).map_or_else(|| fminimum_num(x, y), |(lesser, _)| lesser)
}

/// The two in order of magnitude, unless that is equal or one is a NaN.
fn by_magnitude<F: Float>(x: F, y: F) -> Option<(F, F)> {
    if x.widen().abs() < y.widen().abs() {
        Some((x, y))
    } else if y.widen().abs() < x.widen().abs() {
        Some((y, x))
    } else {
        None
    }
}

/// Whether `x` is at or before `y` in IEEE 754's order of all encodings.
pub fn totalorder<F: Float>(x: F, y: F) -> bool {
    let rank = |x: F| if x.bits() & F::SIGN == 0 { x.bits() as i64 } else { !x.magnitude() as i64 };
    rank(x) <= rank(y)
}

/// The [`totalorder`] of the magnitudes.
pub fn totalordermag<F: Float>(x: F, y: F) -> bool {
    x.magnitude() <= y.magnitude()
}
