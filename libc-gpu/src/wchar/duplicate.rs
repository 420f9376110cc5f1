//! The one function on wide strings that needs the heap.

use super::{wcscpy, wcslen};
use crate::runtime::text::{WideStr, wchar_t};
use crate::stdlib::malloc;

/// POSIX: copies a string to the heap.
#[unsafe(no_mangle)]
pub extern "C" fn wcsdup(text: WideStr<'_>) -> *mut wchar_t {
    let copy: *mut wchar_t = malloc((wcslen(text) + 1) * size_of::<wchar_t>()).cast();
    // SAFETY: the block has room for the string.
    if copy.is_null() { copy } else { unsafe { wcscpy(copy, text) } }
}
