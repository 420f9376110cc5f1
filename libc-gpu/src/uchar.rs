//! `uchar.h`.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use c_unicode::Form;

use crate::runtime::multibyte::{self, with_state};
use crate::runtime::text::{char8_t, char16_t, char32_t};
use crate::wchar::mbstate_t;

macro_rules! conversions {
    ($($origin:literal $unit:ident, $form:ident: $decode:ident, $encode:ident;)*) => {$(
        #[doc = concat!($origin, ": reads a multibyte character, and gives one code unit of it a call.")]
        ///
        /// # Safety
        /// `bytes` is null, or readable up to `size` bytes or the end of the character.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $decode(
            unit: Option<&mut MaybeUninit<$unit>>,
            bytes: *const c_char,
            size: usize,
            state: Option<&mut mbstate_t>,
        ) -> usize {
            // SAFETY: the caller makes the same promise.
            with_state!(state, |state| unsafe {
                multibyte::decode(state, Form::$form, (bytes, size), unit, |unit| unit as $unit)
            })
        }

        #[doc = concat!($origin, ": takes a code unit, and writes the character that it completes.")]
        ///
        /// # Safety
        /// `bytes` is null or has room for that.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $encode(bytes: *mut c_char, unit: $unit, state: Option<&mut mbstate_t>) -> usize {
            // SAFETY: the caller makes the same promise.
            with_state!(state, |state| unsafe { multibyte::encode(state, Form::$form, bytes, unit.into()) })
        }
    )*};
}

conversions! {
    "C23" char8_t, Utf8: mbrtoc8, c8rtomb;
    "C17" char16_t, Utf16: mbrtoc16, c16rtomb;
    "C17" char32_t, Utf32: mbrtoc32, c32rtomb;
}
