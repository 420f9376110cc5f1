//! Half precision on the host. Stable Rust has no `f16`, and the `half` crate rounds twice.

use crate::Float;

/// C's `_Float16`, as its encoding.
#[derive(Clone, Copy, Debug)]
pub struct Half(pub u16);

impl Float for Half {
    const BITS: u32 = 16;
    const FRACTION_BITS: u32 = 10;

    fn bits(self) -> u64 {
        self.0.into()
    }

    fn with_bits(bits: u64) -> Self {
        Self(bits as u16)
    }

    fn widen(self) -> f64 {
        let fraction = f64::from(self.0 & 0x3ff);
        let magnitude = match self.0 >> 10 & 31 {
            0 => libm::scalbn(fraction, -24),
            31 if fraction == 0.0 => f64::INFINITY,
            31 => f64::NAN,
            exponent => libm::scalbn(fraction + 1024.0, i32::from(exponent) - 25),
        };
        if self.0 >> 15 == 0 { magnitude } else { -magnitude }
    }

    fn narrow(wide: f64) -> Self {
        let sign = u16::from(wide.is_sign_negative()) << 15;
        if wide.is_nan() {
            return Self(sign | 0x7e00);
        }
        let magnitude = wide.abs().min(65536.0);
        let exponent = libm::ilogb(magnitude).max(-14);
        // The leading bit, and a carry out of the rounding, add to the exponent field.
        let significand = libm::rint(libm::scalbn(magnitude, 10 - exponent)) as u16;
        Self(sign | ((((exponent + 14) as u16) << 10) + significand))
    }
}
