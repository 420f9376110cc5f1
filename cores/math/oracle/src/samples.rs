//! The floating-point formats, and seeded arguments that go where errors are largest.

use crate::mpfr::Exact;
use crate::{Arguments, Function};
use fastrand::Rng;
use std::f64::consts::FRAC_PI_2;

/// An IEEE 754 binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `_Float16`.
    Half,
    /// `float`.
    Single,
    /// `double`.
    Double,
}

impl Format {
    /// All three, the narrowest first.
    pub const ALL: [Self; 3] = [Self::Half, Self::Single, Self::Double];

    /// The number of significant bits.
    pub fn precision(self) -> i32 {
        [11, 24, 53][self as usize]
    }

    /// The exponent of the least normal number.
    pub fn least_exponent(self) -> i32 {
        [-14, -126, -1022][self as usize]
    }

    /// The nearest number of this format.
    pub fn round(self, x: f64) -> f64 {
        match self {
            Self::Half if x.abs() >= 65520.0 => f64::INFINITY.copysign(x),
            Self::Half => (x / half_unit(x)).round_ties_even() * half_unit(x),
            Self::Single => f64::from(x as f32),
            Self::Double => x,
        }
    }

    /// Both signs of the numbers at which functions change their behaviour, and a NaN.
    pub fn specials(self) -> Vec<f64> {
        let (normal, unit) = (2f64.powi(self.least_exponent()), 2f64.powi(1 - self.precision()));
        let largest = (2.0 - unit) * (2.0 / normal);
        let magnitudes = [0.0, normal * unit, normal, 0.5, 1.0, 1.5, 2.0, 3.0, largest];
        let numbers = magnitudes.into_iter().chain([f64::INFINITY]).flat_map(|x| [x, -x]);
        numbers.chain([f64::NAN]).collect()
    }

    /// A finite number: from any binade, of everyday size, or close to a multiple of ½ or π/2.
    pub fn sample(self, rng: &mut Rng) -> f64 {
        let fraction = rng.f64();
        let (least, precision) = (self.least_exponent(), self.precision());
        let magnitude = match rng.u8(..8) {
            0 | 1 => {
                let exponent = rng.i32(least - precision..=1 - least);
                (1.0 + fraction) * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
            }
            2 | 3 => (1.0 + fraction) * 2f64.powi(rng.i32(-4..1)),
            4 | 5 => (1.0 + fraction) * 2f64.powi(rng.i32(-4..10)),
            6 => {
                f64::from(rng.u8(..6)) / 2.0 + (fraction - 0.5) * 2f64.powi(-rng.i32(0..precision))
            }
            _ => f64::from(rng.u16(..) >> rng.u8(2..16)) * FRAC_PI_2,
        };
        let x = self.round(if rng.bool() { magnitude } else { -magnitude });
        if x.is_finite() { x } else { self.sample(rng) }
    }
}

/// The unit in the last place of half precision, at `x`.
fn half_unit(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & 0x7ff << 52).max(2f64.powi(-14)) / 1024.0
}

impl Function {
    /// `count` seeded calls, after every combination of special numbers if the function is real.
    ///
    /// Where `count` is enough for every argument that there is, those are the calls.
    pub fn samples(&self, format: Format, count: usize) -> Vec<Arguments> {
        let specials = format.specials();
        let mut calls: Vec<Arguments> = match self.exact {
            Exact::Unary(_) => specials.iter().map(|&x| [x, 0.0, 0.0, 0.0]).collect(),
            Exact::Binary(_) => specials
                .iter()
                .flat_map(|&x| specials.iter().map(move |&y| [x, y, 0.0, 0.0]))
                .collect(),
            _ => Vec::new(),
        };
        if format == Format::Half && matches!(self.exact, Exact::Unary(_)) && count >= 1 << 16 {
            let next = |x: &f64| Some(x + half_unit(*x)).filter(|&x| x < 65536.0);
            let magnitudes = std::iter::successors(Some(0.0), next);
            calls.extend(magnitudes.flat_map(|x| [x, -x]).map(|x| [x, 0.0, 0.0, 0.0]));
            return calls;
        }
        let mut rng = Rng::with_seed(1);
        calls.extend((0..count).map(|_| self.sample(format, &mut rng).map(|x| format.round(x))));
        calls
    }

    fn sample(&self, format: Format, rng: &mut Rng) -> Arguments {
        // MPC's time grows with the exponents, and the error of `cpow` with w log z.
        let sizes = match self.name {
            "cpow" => 0.0625..4.0,
            "__divdc3" => 0.0..f64::INFINITY,
            _ if self.exact.is_complex() => 1e-20..700.0,
            _ => 0.0..f64::INFINITY,
        };
        let mut draw = || loop {
            let x = format.sample(rng);
            if sizes.contains(&x.abs()) && x != 0.0 {
                return x;
            }
        };
        let [a, b, c, d] = [draw(), draw(), draw(), draw()];
        match self.exact {
            Exact::Unary(_) => [a, 0.0, 0.0, 0.0],
            // Aim at the whole range of finite results.
            Exact::Binary(_) if self.name == "pow" && rng.bool() => {
                let exponent = f64::from(format.least_exponent()) * (2.0 * rng.f64() - 1.0);
                [a.abs(), exponent / a.abs().log2(), 0.0, 0.0]
            }
            Exact::Binary(_) => [a, b, 0.0, 0.0],
            // Beside the unit circle, where logarithms cancel.
            Exact::ComplexUnary(_) if rng.u8(..8) == 0 => [a.cos(), a.sin(), 0.0, 0.0],
            _ => [a, b, c, d],
        }
    }
}
