//! Floating numbers from text and to text.

use core::ffi::{c_char, c_int};
use core::mem::MaybeUninit;

use crate::errno::{Errno, OrSetErrno};
use crate::runtime::ffi::{Str, c_longdouble};
use crate::runtime::numbers::float_readers;
use crate::runtime::stream::Spool;
use crate::sys_types::locale_t;

float_readers! {
    Str of c_char:
    strtof -> f32, single;
    strtod -> f64, double;
    strtold -> c_longdouble, double;
}

/// C17: reads a `double`.
#[unsafe(no_mangle)]
pub extern "C" fn atof(text: Str<'_>) -> f64 {
    strtod(text, None)
}

macro_rules! for_each_type {
    ($($type:ident: $read:ident, $write:ident;)*) => {$(
        /// GNU: reads a floating number. Both locales write it alike.
        #[unsafe(no_mangle)]
        pub extern "C" fn ${concat($read, _l)}(
            text: Str<'_>,
            end: Option<&mut MaybeUninit<*mut c_char>>,
            _locale: locale_t,
        ) -> $type {
            $read(text, end)
        }

        /// C23: as `snprintf`, where the format is one directive.
        ///
        /// # Safety
        /// `text` has room for `size` bytes.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $write(text: *mut c_char, size: usize, format: Str<'_>, value: $type) -> c_int {
            // SAFETY: the caller makes the same promise.
            unsafe { write(text, size, format, value.into()) }
        }
    )*};
}

for_each_type! {
    f32: strtof, strfromf;
    f64: strtod, strfromd;
    c_longdouble: strtold, strfroml;
}

/// # Safety
/// `text` has room for `size` bytes.
unsafe fn write(text: *mut c_char, size: usize, format: Str<'_>, value: f64) -> c_int {
    let compose = |spool: &mut Spool| c_format::format_float(spool, format.bytes(), value);
    // SAFETY: the caller vouches for the room.
    unsafe { Spool::terminated(text, size, compose) }.map_err(Errno::from).or_set_errno(-1)
}
