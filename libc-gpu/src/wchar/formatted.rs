//! The `wprintf` and `wscanf` families. Each is unsafe because its arguments must match its format.
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use core::ffi::{VaList, c_int};

use c_scan::Standard;

use crate::errno::{E2BIG, Errno, OrSetErrno};
use crate::runtime::scan::{self, Input, scan_family};
use crate::runtime::stream::{File, Spool, WideSpool};
use crate::runtime::text::{WideStr, wchar_t};
use crate::runtime::variadic::Variadic;
use crate::stdio::{standard_input, standard_output};

#[inline(never)]
unsafe fn compose(
    spool: &mut WideSpool<'_>,
    format: WideStr<'_>,
    arguments: &VaList<'_>,
) -> Result<c_int, Errno> {
    // SAFETY: the caller vouches for the arguments.
    Ok(c_format::format_wide(spool, format.units(), &mut unsafe { Variadic::new(arguments) })?)
}

#[inline(never)]
unsafe fn to_stream(file: &File, format: WideStr<'_>, arguments: &VaList<'_>) -> c_int {
    let mut length = Ok(0);
    // SAFETY: the caller vouches for the arguments.
    let written = file.print_wide(|spool| length = unsafe { compose(spool, format, arguments) });
    written.and(length).or_set_errno(-1)
}

#[inline(never)]
unsafe fn to_memory(
    text: *mut wchar_t,
    size: usize,
    format: WideStr<'_>,
    arguments: &VaList<'_>,
) -> c_int {
    let print = |room: usize| {
        // SAFETY: the caller vouches for the arguments and the room, of which one place is kept back.
        let length = unsafe {
            let mut spool = Spool::over(text.cast(), room.saturating_mul(size_of::<wchar_t>()));
            let length = compose(&mut WideSpool::unconverted(&mut spool), format, arguments);
            text.byte_add(spool.used()).write(0);
            length?
        };
        if length as usize > room { Err(E2BIG) } else { Ok(length) }
    };
    size.checked_sub(1).ok_or(E2BIG).and_then(print).or_set_errno(-1)
}

/// Defines a variadic function and its form for a `va_list`.
macro_rules! print_family {
    ($(#[$doc:meta] $name:ident($($parameter:ident: $type:ty),*) = $to:ident($($target:expr),*);)*) => {$(
        print_family!(@one #[$doc] $name($($parameter: $type,)*) [...] $to($($target),*));
        print_family!(@one #[$doc] ${concat(v, $name)}($($parameter: $type,)*) [VaList<'_>] $to($($target),*));
    )*};
    (@one #[$doc:meta] $name:ident($($parameters:tt)*) [$($list:tt)*] $to:ident($($target:expr),*)) => {
        #[$doc]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameters)* format: WideStr<'_>, arguments: $($list)*) -> c_int {
            // SAFETY: the caller makes the same promise.
            unsafe { $to($($target,)* format, &arguments) }
        }
    };
}

print_family! {
    /// C17: formats to standard output. No other thread's text comes in between.
    wprintf() = to_stream(standard_output());
    /// C17: formats to a stream. No other thread's text comes in between.
    fwprintf(file: &File) = to_stream(file);
    /// C17: formats into at most `size` wide characters, and fails if the text needs more.
    swprintf(text: *mut wchar_t, size: usize) = to_memory(text, size);
}

#[inline(never)]
unsafe fn from_stream(
    file: &File,
    format: WideStr<'_>,
    arguments: &VaList<'_>,
    standard: Standard,
) -> c_int {
    // SAFETY: the caller vouches for the arguments.
    file.reading_wide(|state| unsafe {
        scan::run(&mut Input::<true>::new(state), format.units(), arguments, standard)
    })
}

unsafe fn from_memory(
    mut text: WideStr<'_>,
    format: WideStr<'_>,
    arguments: &VaList<'_>,
    standard: Standard,
) -> c_int {
    // SAFETY: the caller vouches for the arguments.
    unsafe { scan::run(&mut text, format.units(), arguments, standard) }
}

scan_family! {
    WideStr:
    /// C17: reads standard input as the format says. No other thread reads in between.
    wscanf() = from_stream(standard_input());
    /// C17: reads a stream as the format says. No other thread reads in between.
    fwscanf(file: &File) = from_stream(file);
    /// C17: reads a wide string as the format says.
    swscanf(text: WideStr<'_>) = from_memory(text);
}
