//! `__builtin_powi`.

use core::ffi::c_int;

#[unsafe(no_mangle)]
extern "C" fn __powidf2(x: f64, n: c_int) -> f64 {
    c_math::powi(x, n)
}

#[unsafe(no_mangle)]
extern "C" fn __powisf2(x: f32, n: c_int) -> f32 {
    c_math::powi(x, n)
}
