//! What `_FORTIFY_SOURCE` makes of the `printf` family. The level, which restricts `%n`, is ignored.

use core::ffi::{VaList, c_char, c_int};
use core::mem::MaybeUninit;

use super::check_room;
use crate::runtime::ffi::PrintFormat;
use crate::runtime::stream::File;
use crate::stdio::{vasprintf, vdprintf, vfprintf, vprintf, vsnprintf};

/// Defines `__NAME_chk` and `__vNAME_chk`.
macro_rules! family {
    ($($name:ident($($parameter:ident: $type:ty),*; $format:ident, $arguments:ident) $body:block)*) => {$(
        family!(@one ${concat(__, $name, _chk)}($($parameter: $type,)* $format: PrintFormat<'_>, $arguments: ...) $body);
        family!(@one ${concat(__v, $name, _chk)}($($parameter: $type,)* $format: PrintFormat<'_>, $arguments: VaList<'_>) $body);
    )*};
    (@one $name:ident $parameters:tt $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters -> c_int {
            // SAFETY: the caller makes the promises of the function itself, but for the room.
            unsafe { $body }
        }
    };
}

family! {
    printf(_level: c_int; format, arguments) { vprintf(format, arguments) }
    fprintf(file: &File, _level: c_int; format, arguments) { vfprintf(file, format, arguments) }
    dprintf(descriptor: c_int, _level: c_int; format, arguments) { vdprintf(descriptor, format, arguments) }
    asprintf(text: &mut MaybeUninit<*mut c_char>, _level: c_int; format, arguments) {
        vasprintf(text, format, arguments)
    }
    snprintf(text: *mut c_char, size: usize, _level: c_int, room: usize; format, arguments) {
        check_room(size, room);
        vsnprintf(text, size, format, arguments)
    }
    sprintf(text: *mut c_char, _level: c_int, room: usize; format, arguments) {
        let length = vsnprintf(text, room, format, arguments);
        check_room(length.max(0) as usize + 1, room);
        length
    }
}
