//! Files by name.

use core::ffi::{c_char, c_int};
use core::ptr;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rpc_proto::Opcode;

use crate::errno::{self, ENOENT};
use crate::runtime::ffi::{self, Str};
use crate::runtime::host;

/// The size of a name from `tmpnam`, with its terminator.
pub const L_tmpnam: c_int = 20;
/// How many different names `tmpnam` can give, at least.
pub const TMP_MAX: c_int = 238_328;

/// C17: deletes a file or an empty directory.
#[unsafe(no_mangle)]
pub extern "C" fn remove(path: Str<'_>) -> c_int {
    errno::status(host::remove(path))
}

/// C17: renames a file.
#[unsafe(no_mangle)]
pub extern "C" fn rename(old_path: Str<'_>, new_path: Str<'_>) -> c_int {
    errno::status(host::rename(old_path, new_path))
}

/// C17: makes up the name of a file that does not exist yet. Prefer `tmpfile`: anyone may take it.
///
/// # Safety
/// `name` has room for [`L_tmpnam`] bytes, or is null and no other thread passes null meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tmpnam(name: *mut c_char) -> *mut c_char {
    const PATTERN: [u8; L_tmpnam as usize] = *b"/tmp/gpuXXXXXXXXXXX\0";
    static mut SHARED: [u8; PATTERN.len()] = [0; _];
    static CALLS: AtomicU64 = AtomicU64::new(0);

    // A file's number and time differ from run to run, which keeps two programs' names apart.
    let mut seed = [0; size_of::<rpc_proto::extension::FileStatus>()];
    let _ = host::call(Opcode::SYS_STAT, [0; 3], b"/proc/self", &mut seed);
    let seed = seed.iter().fold(0_u64, |hash, &byte| hash.wrapping_mul(131) ^ u64::from(byte));
    loop {
        // ORDERING: it only counts.
        let mut number = seed.wrapping_add(CALLS.fetch_add(1, Relaxed));
        let mut text = PATTERN;
        for letter in text.iter_mut().filter(|letter| **letter == b'X') {
            *letter = b'a' + (number % 16) as u8;
            number /= 16;
        }
        match host::call(Opcode::SYS_ACCESS, [0; 3], &text[..text.len() - 1], &mut []) {
            Ok(_) => continue,
            Err(ENOENT) => {
                let name = if name.is_null() { (&raw mut SHARED).cast() } else { name };
                // SAFETY: the caller vouches for either place.
                ffi::copy_prefix(unsafe { ffi::bytes_mut(name, text.len()) }, &text);
                return name;
            }
            Err(cause) => {
                cause.set();
                return ptr::null_mut();
            }
        }
    }
}
