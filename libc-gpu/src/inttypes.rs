//! `inttypes.h`.

use core::ffi::{c_char, c_long, c_ulong};

use crate::runtime::ffi::Str;
use crate::runtime::numbers::integer_readers;
use crate::runtime::text::{WideStr, wchar_t};

/// The widest signed integer.
pub type intmax_t = c_long;
/// The widest unsigned integer.
pub type uintmax_t = c_ulong;

/// A quotient and a remainder.
#[repr(C)]
pub struct imaxdiv_t {
    /// Rounded toward zero.
    pub quot: intmax_t,
    /// Has the sign of the dividend.
    pub rem: intmax_t,
}

crate::stdlib::integer_arithmetic! { intmax_t: imaxabs, imaxdiv -> imaxdiv_t }

integer_readers! {
    Str of c_char:
    strtoimax -> intmax_t, signed;
    strtoumax -> uintmax_t, unsigned;
}

integer_readers! {
    WideStr of wchar_t:
    wcstoimax -> intmax_t, signed;
    wcstoumax -> uintmax_t, unsigned;
}
