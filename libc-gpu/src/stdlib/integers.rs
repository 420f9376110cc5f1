//! Reading integers.

use core::ffi::{c_char, c_int, c_long, c_ulong};
use core::mem::MaybeUninit;

use c_scan::{Integer, Parsed, Source, Standard};

use crate::errno::{EINVAL, ERANGE};
use crate::runtime::ffi::Str;

impl Source for Str<'_> {
    fn peek(&mut self) -> u32 {
        self.split_first().map_or(c_scan::END, |(byte, _)| byte.into())
    }

    fn advance(&mut self) {
        *self = self.split_first().map_or(*self, |(_, rest)| rest);
    }
}

fn parse<T: Default>(
    text: Str<'_>,
    end: Option<&mut MaybeUninit<*mut c_char>>,
    base: c_int,
    convert: fn(Integer) -> Parsed<T>,
) -> T {
    let Some(parsed) = c_scan::integer(&mut { text }, base, Standard::C17).map(convert) else {
        EINVAL.set();
        return T::default();
    };
    if let Some(end) = end {
        end.write(text.at(parsed.length));
    }
    if parsed.out_of_range {
        ERANGE.set();
    }
    parsed.value
}

/// C17: reads an integer.
#[unsafe(no_mangle)]
pub extern "C" fn strtol(
    text: Str<'_>,
    end: Option<&mut MaybeUninit<*mut c_char>>,
    base: c_int,
) -> c_long {
    parse(text, end, base, Integer::signed)
}

/// C17: reads an unsigned integer.
#[unsafe(no_mangle)]
pub extern "C" fn strtoul(
    text: Str<'_>,
    end: Option<&mut MaybeUninit<*mut c_char>>,
    base: c_int,
) -> c_ulong {
    parse(text, end, base, Integer::unsigned)
}

/// C17: reads a decimal integer.
#[unsafe(no_mangle)]
pub extern "C" fn atoi(text: Str<'_>) -> c_int {
    strtol(text, None, 10) as c_int
}
