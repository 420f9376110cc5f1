//! `ctype.h`. In both locales that the library has, only ASCII bytes belong to a class.

use core::ffi::c_int;

use crate::sys_types::locale_t;

macro_rules! character_functions {
    ($($name:ident, $in_locale:ident, $what:literal: |$character:ident| $value:expr;)*) => {$(
        #[doc = concat!("C17: ", $what)]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($character: c_int) -> c_int {
            $value.into()
        }

        #[doc = concat!("POSIX: ", $what)]
        #[unsafe(no_mangle)]
        pub extern "C" fn $in_locale(character: c_int, _locale: locale_t) -> c_int {
            $name(character)
        }
    )*};
}

fn is(character: c_int, class: fn(&u8) -> bool) -> bool {
    u8::try_from(character).is_ok_and(|byte| class(&byte))
}

fn convert(character: c_int, case: fn(&u8) -> u8) -> c_int {
    match character {
        0..=255 => case(&(character as u8)).into(),
        // glibc takes a negative `char` for the byte that it stands for.
        -128..=-2 => character + 256,
        _ => character,
    }
}

character_functions! {
    isalnum, isalnum_l, "is it a letter or a digit?": |c| is(c, u8::is_ascii_alphanumeric);
    isalpha, isalpha_l, "is it a letter?": |c| is(c, u8::is_ascii_alphabetic);
    isblank, isblank_l, "is it a space or a tab?": |c| matches!(c, 9 | 32);
    iscntrl, iscntrl_l, "is it a control character?": |c| is(c, u8::is_ascii_control);
    isdigit, isdigit_l, "is it a decimal digit?": |c| is(c, u8::is_ascii_digit);
    isgraph, isgraph_l, "does it print, and not as a space?": |c| is(c, u8::is_ascii_graphic);
    islower, islower_l, "is it a small letter?": |c| is(c, u8::is_ascii_lowercase);
    isprint, isprint_l, "does it print?": |c| matches!(c, 32..127);
    ispunct, ispunct_l, "is it punctuation?": |c| is(c, u8::is_ascii_punctuation);
    isspace, isspace_l, "is it white space?": |c| matches!(c, 9..=13 | 32);
    isupper, isupper_l, "is it a capital letter?": |c| is(c, u8::is_ascii_uppercase);
    isxdigit, isxdigit_l, "is it a hexadecimal digit?": |c| is(c, u8::is_ascii_hexdigit);
    tolower, tolower_l, "makes a capital letter small.": |c| convert(c, u8::to_ascii_lowercase);
    toupper, toupper_l, "makes a small letter a capital.": |c| convert(c, u8::to_ascii_uppercase);
}

/// POSIX: is it a 7-bit character?
#[unsafe(no_mangle)]
pub extern "C" fn isascii(character: c_int) -> c_int {
    is(character, u8::is_ascii).into()
}

/// POSIX: keeps the low 7 bits.
#[unsafe(no_mangle)]
pub extern "C" fn toascii(character: c_int) -> c_int {
    character & 0x7f
}
