//! Reading integers.

use core::ffi::{c_char, c_int, c_long, c_longlong, c_ulong, c_ulonglong};
use core::mem::MaybeUninit;

use crate::runtime::ffi::Str;
use crate::runtime::numbers::integer_readers;
use crate::sys_types::locale_t;

integer_readers! {
    Str of c_char:
    strtol -> c_long, signed;
    strtoll -> c_longlong, signed;
    strtoul -> c_ulong, unsigned;
    strtoull -> c_ulonglong, unsigned;
}

macro_rules! in_a_locale {
    ($($name:ident -> $type:ident),*) => {$(
        in_a_locale!(@one #[doc = "GNU: reads an integer. Both locales write it alike."] $name $type);
        in_a_locale!(@one #[doc(hidden)] ${concat(__isoc23_, $name)} $type);
    )*};
    (@one #[$doc:meta] $name:ident $type:ident) => {
        #[$doc]
        #[unsafe(no_mangle)]
        pub extern "C" fn ${concat($name, _l)}(
            text: Str<'_>,
            end: Option<&mut MaybeUninit<*mut c_char>>,
            base: c_int,
            _locale: locale_t,
        ) -> $type {
            $name(text, end, base)
        }
    };
}

in_a_locale!(strtol -> c_long, strtoll -> c_longlong, strtoul -> c_ulong, strtoull -> c_ulonglong);

/// C17: reads a decimal `int`.
#[unsafe(no_mangle)]
pub extern "C" fn atoi(text: Str<'_>) -> c_int {
    atol(text) as c_int
}

/// C17: reads a decimal `long`.
#[unsafe(no_mangle)]
pub extern "C" fn atol(text: Str<'_>) -> c_long {
    strtol(text, None, 10)
}

/// C17: reads a decimal `long long`.
#[unsafe(no_mangle)]
pub extern "C" fn atoll(text: Str<'_>) -> c_longlong {
    atol(text)
}
