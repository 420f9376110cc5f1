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
}

#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
mod implementation {
    pub(crate) use libm::{
        ceil, ceilf, floor, floorf, fma, fmaf, rint, rintf, round, roundf, sqrt, sqrtf, trunc,
        truncf,
    };
}
