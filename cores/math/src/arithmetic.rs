//! Signs, roots, fused operations and remainders, all exact or rounded once.

use crate::{Checked, Float, hardware, narrowing};

/// The magnitude.
pub fn fabs<F: Float>(x: F) -> F {
    F::with_bits(x.magnitude())
}

/// The magnitude of `x` with the sign of `y`.
pub fn copysign<F: Float>(x: F, y: F) -> F {
    F::with_bits(x.magnitude() | y.bits() & F::SIGN)
}

/// The square root.
pub fn sqrt<F: Float>(x: F) -> Checked<F> {
    Checked::of(x.map(hardware::sqrtf, hardware::sqrt), x)
}

/// x · y + z, rounded once.
pub fn fma<F: Float>(x: F, y: F, z: F) -> F {
    let (x, y, z) = (x.widen(), y.widen(), z.widen());
    match F::BITS {
        32 => F::narrow(hardware::fmaf(x as f32, y as f32, z as f32).widen()),
        _ => narrowing::fma(x, y, z),
    }
}

/// x − y if that is positive, else zero.
pub fn fdim<F: Float>(x: F, y: F) -> Checked<F> {
    let value = x.map2(y, libm::fdimf, libm::fdim);
    Checked::of2(value, x.widen(), y.widen())
}

/// The remainder of x / y, with the quotient rounded toward zero.
pub fn fmod<F: Float>(x: F, y: F) -> Checked<F> {
    Checked::of2(x.map2(y, libm::fmodf, libm::fmod), x.widen(), y.widen())
}

/// The remainder of x / y, with the quotient rounded to nearest.
pub fn remainder<F: Float>(x: F, y: F) -> Checked<F> {
    Checked::of2(remquo(x, y).0, x.widen(), y.widen())
}

/// The [`remainder`], and the sign and the low 31 bits of the quotient.
pub fn remquo<F: Float>(x: F, y: F) -> (F, i32) {
    if F::BITS == 64 {
        let (rest, quotient) = libm::remquo(x.widen(), y.widen());
        (F::narrow(rest), quotient)
    } else {
        let (rest, quotient) = libm::remquof(x.widen() as f32, y.widen() as f32);
        (F::narrow(rest.widen()), quotient)
    }
}

/// x<sup>n</sup> by repeated squaring, as `__builtin_powi` computes it.
pub fn powi<F: Float>(x: F, n: i32) -> F {
    let times = |x: F, y: F| F::narrow(x.widen() * y.widen());
    let (mut power, mut square, mut rest) = (F::narrow(1.0), x, n.unsigned_abs());
    while rest != 0 {
        if rest & 1 == 1 {
            power = times(power, square);
        }
        square = times(square, square);
        rest >>= 1;
    }
    if n < 0 { F::narrow(1.0 / power.widen()) } else { power }
}
