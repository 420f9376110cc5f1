//! Integer arithmetic.

use core::ffi::{c_int, c_long, c_longlong, c_void};

macro_rules! quotient_types {
    ($($name:ident: $type:ident),*) => {$(
        /// A quotient and a remainder.
        #[repr(C)]
        pub struct $name {
            /// Rounded toward zero.
            pub quot: $type,
            /// Has the sign of the dividend.
            pub rem: $type,
        }
    )*};
}

quotient_types!(div_t: c_int, ldiv_t: c_long, lldiv_t: c_longlong);

macro_rules! integer_arithmetic {
    ($($type:ident: $abs:ident, $div:ident -> $pair:ident)*) => {$(
        /// C17: the absolute value.
        #[unsafe(no_mangle)]
        pub extern "C" fn $abs(value: $type) -> $type {
            value.wrapping_abs()
        }

        /// C17: divides. It traps if the divisor is zero.
        #[unsafe(no_mangle)]
        pub extern "C" fn $div(dividend: $type, divisor: $type) -> $pair {
            $pair { quot: dividend.wrapping_div(divisor), rem: dividend.wrapping_rem(divisor) }
        }
    )*};
}

pub(crate) use integer_arithmetic;

integer_arithmetic! {
    c_int: abs, div -> div_t
    c_long: labs, ldiv -> ldiv_t
    c_longlong: llabs, lldiv -> lldiv_t
}

/// C23: the largest power of two that divides an address, or 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn memalignment(pointer: *const c_void) -> usize {
    pointer.addr() & pointer.addr().wrapping_neg()
}
