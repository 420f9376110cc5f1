//! Complex functions, with the special cases of Annex G.
//!
//! They work in double precision; narrower formats [`widen`](Complex::widen) first and
//! [`narrow`](Complex::narrow) afterwards. None sets `errno`.

mod arithmetic;
mod exponential;
mod inverse;

pub use arithmetic::{divide, multiply};
pub use exponential::{ccos, ccosh, cexp, clog, cpow, csin, csinh, csqrt, ctan, ctanh};
pub use inverse::{cacos, cacosh, casin, casinh, catan, catanh};

use crate::pair::Pair;
use crate::{Float, copysign};

/// A complex number, laid out as C's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Complex<F = f64> {
    /// The real part.
    pub re: F,
    /// The imaginary part.
    pub im: F,
}

impl<F: Float> Complex<F> {
    /// `re` + `im` · i.
    #[inline(always)]
    pub fn new(re: F, im: F) -> Self {
        Self { re, im }
    }

    /// The same number in double precision.
    #[inline(always)]
    pub fn widen(self) -> Complex {
        Complex::new(self.re.widen(), self.im.widen())
    }

    /// The nearest number of this format.
    #[inline(always)]
    pub fn narrow(wide: Complex) -> Self {
        Self::new(F::narrow(wide.re), F::narrow(wide.im))
    }
}

impl Complex {
    const NAN: Self = Self { re: f64::NAN, im: f64::NAN };

    /// Whether either part is infinite, even if the other is a NaN.
    fn is_infinite(self) -> bool {
        self.re.is_infinite() || self.im.is_infinite()
    }

    fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    /// The greater magnitude of the parts, ignoring a NaN.
    fn size(self) -> f64 {
        self.re.abs().max(self.im.abs())
    }

    /// i times the conjugate. Around an odd function, this turns circular into hyperbolic and back.
    fn swap(self) -> Self {
        Self::new(self.im, self.re)
    }

    /// |z|² − 1, with a small relative error even beside the unit circle.
    fn norm_less_one(self) -> f64 {
        let (x, y) = (Pair::product(self.re, self.re), Pair::product(self.im, self.im));
        let (highs, lows) = (Pair::sum(x.high, y.high), Pair::sum(x.low, y.low));
        let middle = Pair::sum(highs.low, lows.high);
        (((highs.high - 1.0) + middle.high) + middle.low) + lows.low
    }
}

/// The conjugate.
pub fn conj<F: Float>(z: Complex<F>) -> Complex<F> {
    Complex::new(z.re, F::with_bits(z.im.bits() ^ F::SIGN))
}

/// The projection onto the Riemann sphere, which has one infinity.
pub fn cproj<F: Float>(z: Complex<F>) -> Complex<F> {
    if z.widen().is_infinite() {
        Complex::new(F::narrow(f64::INFINITY), copysign(F::narrow(0.0), z.im))
    } else {
        z
    }
}
