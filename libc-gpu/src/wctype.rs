//! `wctype.h`.

use core::ffi::{c_int, c_ulong};

use c_unicode::{Class, Encoding};

use crate::locale::{self, encoding_of};
use crate::runtime::ffi::Str;
use crate::sys_types::locale_t;
pub use crate::wchar::{WEOF, wint_t};

/// A class of characters, or 0 for none.
pub type wctype_t = c_ulong;
/// A mapping of characters, or 0 for none.
pub type wctrans_t = c_ulong;

const TO_UPPER: wctrans_t = 1;
const TO_LOWER: wctrans_t = 2;

/// Defines each function for the current locale and for a given one.
macro_rules! in_locales {
    ($($what:literal $name:ident($($parameter:ident: $type:ty),*) -> $result:ty = |$encoding:pat_param| $value:expr;)*) => {$(
        #[doc = concat!("C17: ", $what)]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($($parameter: $type),*) -> $result {
            let $encoding = locale::encoding();
            $value
        }

        #[doc = concat!("POSIX: ", $what)]
        #[unsafe(no_mangle)]
        pub extern "C" fn ${concat($name, _l)}($($parameter: $type,)* locale: locale_t) -> $result {
            let $encoding = encoding_of(locale);
            $value
        }
    )*};
}

macro_rules! classes {
    ($($name:ident: $class:ident),*) => {
        in_locales! {$(
            "is the character in the class of this name?"
            $name(wide: wint_t) -> c_int = |encoding| encoding.is(Class::$class, wide as u32).into();
        )*}
    };
}

classes! {
    iswalnum: Alnum, iswalpha: Alpha, iswblank: Blank, iswcntrl: Cntrl,
    iswdigit: Digit, iswgraph: Graph, iswlower: Lower, iswprint: Print,
    iswpunct: Punct, iswspace: Space, iswupper: Upper, iswxdigit: Xdigit
}

in_locales! {
    "makes a capital letter small."
    towlower(wide: wint_t) -> wint_t = |encoding| map(encoding, wide, TO_LOWER);
    "makes a small letter a capital."
    towupper(wide: wint_t) -> wint_t = |encoding| map(encoding, wide, TO_UPPER);
    "applies a mapping."
    towctrans(wide: wint_t, mapping: wctrans_t) -> wint_t = |encoding| map(encoding, wide, mapping);
    "is the character in a class?"
    iswctype(wide: wint_t, class: wctype_t) -> c_int = |encoding| is(encoding, wide, class).into();
    "finds a class by name."
    wctype(name: Str<'_>) -> wctype_t = |_| {
        let found = Class::ALL.iter().find(|(_, known)| *known == name.bytes());
        found.map_or(0, |&(class, _)| class as wctype_t)
    };
    "finds a mapping by name."
    wctrans(name: Str<'_>) -> wctrans_t = |_| match name.bytes() {
        b"toupper" => TO_UPPER,
        b"tolower" => TO_LOWER,
        _ => 0,
    };
}

fn is(encoding: Encoding, wide: wint_t, class: wctype_t) -> bool {
    let class = Class::ALL.get((class as usize).wrapping_sub(1));
    class.is_some_and(|&(class, _)| encoding.is(class, wide as u32))
}

#[inline(always)]
fn map(encoding: Encoding, wide: wint_t, mapping: wctrans_t) -> wint_t {
    match mapping {
        TO_UPPER => encoding.to_upper(wide as u32) as wint_t,
        TO_LOWER => encoding.to_lower(wide as u32) as wint_t,
        _ => wide,
    }
}
