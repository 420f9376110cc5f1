//! How numbers and money are written, which is the same in both locales.

use core::ffi::c_char;

macro_rules! conventions {
    ($($text:ident = $value:literal),*; $($number:ident),*) => {
        /// The conventions of a locale.
        #[repr(C)]
        #[allow(missing_docs, reason = "the fields are C's")]
        pub struct lconv {
            $(pub $text: *mut c_char,)*
            $(pub $number: c_char,)*
        }

        static mut CONVENTIONS: lconv = lconv {
            $($text: $value.as_ptr().cast_mut(),)*
            $($number: NOT_AVAILABLE,)*
        };
    };
}

/// C's `CHAR_MAX`.
const NOT_AVAILABLE: c_char = 127;

conventions! {
    decimal_point = c".", thousands_sep = c"", grouping = c"",
    int_curr_symbol = c"", currency_symbol = c"", mon_decimal_point = c"", mon_thousands_sep = c"",
    mon_grouping = c"", positive_sign = c"", negative_sign = c"";
    int_frac_digits, frac_digits, p_cs_precedes, p_sep_by_space, n_cs_precedes, n_sep_by_space,
    p_sign_posn, n_sign_posn, int_p_cs_precedes, int_p_sep_by_space, int_n_cs_precedes,
    int_n_sep_by_space, int_p_sign_posn, int_n_sign_posn
}

/// C17: the conventions of the current locale.
#[unsafe(no_mangle)]
pub extern "C" fn localeconv() -> *mut lconv {
    &raw mut CONVENTIONS
}
