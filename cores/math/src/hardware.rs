//! The operations that a GPU does exactly, and their software twins for tests on the host.

pub(crate) use implementation::*;

#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod implementation {
    pub(crate) use core::f32::math::{
        ceil as ceilf, floor as floorf, mul_add as fmaf, round as roundf, round_ties_even as rintf,
        sqrt as sqrtf, trunc as truncf,
    };
    pub(crate) use core::f64::math::{
        ceil, floor, mul_add as fma, round, round_ties_even as rint, sqrt, trunc,
    };

    #[inline(always)]
    pub(crate) fn widen_half(bits: u16) -> f64 {
        f16::from_bits(bits) as f64
    }

    #[inline(always)]
    pub(crate) fn narrow_to_half(wide: f64) -> u16 {
        (wide as f16).to_bits()
    }
}

// Stable Rust has no `f16`, and the `half` crate rounds a double twice.
#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
mod implementation {
    pub(crate) use libm::{
        ceil, ceilf, floor, floorf, fma, fmaf, rint, rintf, round, roundf, sqrt, sqrtf, trunc,
        truncf,
    };

    pub(crate) fn widen_half(bits: u16) -> f64 {
        let fraction = f64::from(bits & 0x3ff);
        let magnitude = match bits >> 10 & 31 {
            0 => libm::scalbn(fraction, -24),
            31 if fraction == 0.0 => f64::INFINITY,
            31 => f64::NAN,
            exponent => libm::scalbn(fraction + 1024.0, i32::from(exponent) - 25),
        };
        if bits >> 15 == 0 { magnitude } else { -magnitude }
    }

    pub(crate) fn narrow_to_half(wide: f64) -> u16 {
        let sign = u16::from(wide.is_sign_negative()) << 15;
        if wide.is_nan() {
            return sign | 0x7e00;
        }
        let magnitude = wide.abs().min(65536.0);
        let exponent = libm::ilogb(magnitude).max(-14);
        // The leading bit, and a carry out of the rounding, add to the exponent field.
        let significand = rint(libm::scalbn(magnitude, 10 - exponent)) as u16;
        sign | ((((exponent + 14) as u16) << 10) + significand)
    }
}
