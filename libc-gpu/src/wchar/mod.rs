//! `wchar.h`.

mod duplicate;
mod formatted;
mod multibyte;
mod stream;
mod strings;

use core::ffi::{c_int, c_long, c_longlong, c_ulong, c_ulonglong};

pub use duplicate::*;
pub use formatted::*;
pub use multibyte::*;
pub use stream::*;
pub use strings::*;

use crate::runtime::ffi::c_longdouble;
use crate::runtime::numbers::{float_readers, integer_readers};
use crate::runtime::text::{WideStr, wchar_t};
use crate::time::{self, tm};

/// A wide character or `WEOF`. It is signed because clang's `__WINT_TYPE__` is, on both GPUs.
pub type wint_t = c_int;

/// The end of a file, or a failure.
pub const WEOF: wint_t = -1;

integer_readers! {
    WideStr of wchar_t:
    wcstol -> c_long, signed;
    wcstoll -> c_longlong, signed;
    wcstoul -> c_ulong, unsigned;
    wcstoull -> c_ulonglong, unsigned;
}

float_readers! {
    WideStr of wchar_t:
    wcstof -> f32, single;
    wcstod -> f64, double;
    wcstold -> c_longdouble, double;
}

/// C17: as `strftime`.
///
/// # Safety
/// `text` has room for `size` wide characters. `time.tm_zone` is null or a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wcsftime(
    text: *mut wchar_t,
    size: usize,
    format: WideStr<'_>,
    time: &tm,
) -> usize {
    // SAFETY: the caller makes the same promises.
    unsafe { time::format(text.cast(), size, format.units(), time) }
}
