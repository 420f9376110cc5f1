//! `stdbit.h`.

use core::ffi::{c_uchar, c_uint, c_ulong, c_ulonglong, c_ushort};

/// Defines each function for the five unsigned types. `Same` stands for the argument's type.
macro_rules! bit_functions {
    ($($what:literal $name:ident($value:ident) -> $result:ident = $body:expr;)*) => {$(
        bit_functions!(@one $what $name _uc c_uchar, $value, $result, $body);
        bit_functions!(@one $what $name _us c_ushort, $value, $result, $body);
        bit_functions!(@one $what $name _ui c_uint, $value, $result, $body);
        bit_functions!(@one $what $name _ul c_ulong, $value, $result, $body);
        bit_functions!(@one $what $name _ull c_ulonglong, $value, $result, $body);
    )*};
    (@one $what:literal $name:ident $suffix:ident $type:ident, $value:ident, Same, $body:expr) => {
        bit_functions!(@one $what $name $suffix $type, $value, $type, $body);
    };
    (@one $what:literal $name:ident $suffix:ident $type:ident, $value:ident, $result:ident, $body:expr) => {
        #[doc = concat!("C23: ", $what)]
        #[unsafe(no_mangle)]
        pub extern "C" fn ${concat($name, $suffix)}($value: $type) -> $result {
            $body
        }
    };
}

/// The position, from 1, of the bit that ends a run of `run` bits, or 0 if there is no such `bit`.
fn after(run: u32, bit: bool) -> c_uint {
    if bit { run + 1 } else { 0 }
}

bit_functions! {
    "counts the zeros at the top." stdc_leading_zeros(value) -> c_uint = value.leading_zeros();
    "counts the ones at the top." stdc_leading_ones(value) -> c_uint = value.leading_ones();
    "counts the zeros at the bottom." stdc_trailing_zeros(value) -> c_uint = value.trailing_zeros();
    "counts the ones at the bottom." stdc_trailing_ones(value) -> c_uint = value.trailing_ones();
    "finds the highest zero." stdc_first_leading_zero(value) -> c_uint =
        after(value.leading_ones(), !value != 0);
    "finds the highest one." stdc_first_leading_one(value) -> c_uint =
        after(value.leading_zeros(), value != 0);
    "finds the lowest zero." stdc_first_trailing_zero(value) -> c_uint =
        after(value.trailing_ones(), !value != 0);
    "finds the lowest one." stdc_first_trailing_one(value) -> c_uint =
        after(value.trailing_zeros(), value != 0);
    "counts the zeros." stdc_count_zeros(value) -> c_uint = value.count_zeros();
    "counts the ones." stdc_count_ones(value) -> c_uint = value.count_ones();
    "is it a power of two?" stdc_has_single_bit(value) -> bool = value.is_power_of_two();
    "counts the bits that it needs." stdc_bit_width(value) -> c_uint =
        value.checked_ilog2().map_or(0, |top| top + 1);
    "rounds down to a power of two." stdc_bit_floor(value) -> Same =
        value.checked_ilog2().map_or(0, |top| 1 << top);
    "rounds up to a power of two." stdc_bit_ceil(value) -> Same =
        value.checked_next_power_of_two().unwrap_or(0);
}
