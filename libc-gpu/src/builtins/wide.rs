//! 128-bit integers. Both back ends expand the operators in line, so these cannot call themselves.
//!
//! A division by zero gives zero.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use c_math::wide;

macro_rules! helpers {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $type),*) -> $result $body
    )*};
}

helpers! {
    fn __multi3(a: i128, b: i128) -> i128 { a.wrapping_mul(b) }
    fn __divti3(a: i128, b: i128) -> i128 { if b == 0 { 0 } else { a.wrapping_div(b) } }
    fn __modti3(a: i128, b: i128) -> i128 { a.checked_rem(b).unwrap_or(0) }
    fn __udivti3(a: u128, b: u128) -> u128 { a.checked_div(b).unwrap_or(0) }
    fn __umodti3(a: u128, b: u128) -> u128 { a.checked_rem(b).unwrap_or(0) }
    fn __udivmodti4(a: u128, b: u128, rest: Option<&mut MaybeUninit<u128>>) -> u128 {
        let quotient = __udivti3(a, b);
        if let Some(rest) = rest {
            rest.write(a - quotient * b);
        }
        quotient
    }
    fn __muloti4(a: i128, b: i128, overflow: &mut MaybeUninit<c_int>) -> i128 {
        let (product, overflowed) = a.overflowing_mul(b);
        overflow.write(overflowed.into());
        product
    }
    fn __ashlti3(a: i128, count: c_int) -> i128 { a.wrapping_shl(count as u32) }
    fn __ashrti3(a: i128, count: c_int) -> i128 { a.wrapping_shr(count as u32) }
    fn __lshrti3(a: u128, count: c_int) -> u128 { a.wrapping_shr(count as u32) }
}

macro_rules! conversions {
    ($($F:ident: $from:ident $from_unsigned:ident $to:ident $to_unsigned:ident;)*) => {$(
        helpers! {
            fn $from(a: i128) -> $F { wide::from_signed(a) }
            fn $from_unsigned(a: u128) -> $F { wide::from_unsigned(a) }
            fn $to(x: $F) -> i128 { wide::to_signed(x) }
            fn $to_unsigned(x: $F) -> u128 { wide::to_unsigned(x) }
        }
    )*};
}

conversions! {
    f64: __floattidf __floatuntidf __fixdfti __fixunsdfti;
    f32: __floattisf __floatuntisf __fixsfti __fixunssfti;
    f16: __floattihf __floatuntihf __fixhfti __fixunshfti;
}
