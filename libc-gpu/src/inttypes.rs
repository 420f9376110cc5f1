//! `inttypes.h`.

use core::ffi::c_long;

/// The widest signed integer.
pub type intmax_t = c_long;

/// A quotient and a remainder.
#[repr(C)]
pub struct imaxdiv_t {
    /// Rounded toward zero.
    pub quot: intmax_t,
    /// Has the sign of the dividend.
    pub rem: intmax_t,
}

crate::stdlib::integer_arithmetic! { intmax_t: imaxabs, imaxdiv -> imaxdiv_t }
