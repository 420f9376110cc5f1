//! Finding the other entry points by name.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};

use cudarc::driver::sys::CUresult::{self, *};

use super::image::bytes_of;
use super::{Out, offer};
use crate::complain;

/// The entry points whose parameters have changed since CUDA 11: from which release on each has which
/// suffix, the latest first. Any other has the suffix `_v2` if there is such a one.
const REVISIONS: [(&str, c_int, &str); 10] = [
    ("cuCtxCreate", 12_050, "_v4"),
    ("cuCtxCreate", 11_040, "_v3"),
    ("cuCtxCreate", 0, "_v2"),
    ("cuCtxGetDevice", 13_000, "_v2"),
    ("cuCtxSynchronize", 13_000, "_v2"),
    ("cuGetProcAddress", 12_000, "_v2"),
    ("cuLaunchHostFunc", 13_020, "_v2"),
    ("cuMemAdvise", 12_020, "_v2"),
    ("cuMemPrefetchAsync", 12_020, "_v2"),
    ("cuStreamGetCtx", 12_050, "_v2"),
];

fn own_symbol(name: &str) -> Option<*mut c_void> {
    let name: CString = CString::new(name).ok().filter(|_| name.starts_with("cu"))?;
    // SAFETY: both names are terminated. This library has that name, and is never unloaded.
    let address: *mut c_void = unsafe {
        let this = libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        libc::dlsym(this, name.as_ptr())
    };
    Some(address).filter(|address| !address.is_null())
}

fn find(name: &str, version: c_int) -> Option<*mut c_void> {
    let mut revisions = REVISIONS.iter().filter(|(other, ..)| *other == name).peekable();
    if revisions.peek().is_none() {
        return own_symbol(&format!("{name}_v2")).or_else(|| own_symbol(name));
    }
    let suffix: &str = revisions.find(|(_, since, _)| *since <= version).map_or("", |it| it.2);
    own_symbol(&[name, suffix].concat())
}

/// All default streams are the same here, so the flags change nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetProcAddress_v2(
    name: *const c_char,
    address: Out<'_, *mut c_void>,
    version: c_int,
    _flags: u64,
    outcome: Out<'_, c_uint>,
) -> CUresult {
    // SAFETY: the caller's name is terminated.
    let (Ok(name), Some(address)) = (unsafe { bytes_of(name) }, address) else {
        return CUDA_ERROR_INVALID_VALUE;
    };
    let found: Option<*mut c_void> = find(&String::from_utf8_lossy(name), version);
    address.write(found.unwrap_or_default());
    offer(outcome, found.is_none().into());
    CUDA_SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetProcAddress(
    name: *const c_char,
    address: Out<'_, *mut c_void>,
    version: c_int,
    flags: u64,
) -> CUresult {
    let mut outcome = std::mem::MaybeUninit::<c_uint>::new(0);
    // SAFETY: the contract is the same, and `outcome` has a value from the start.
    match unsafe {
        (
            cuGetProcAddress_v2(name, address, version, flags, Some(&mut outcome)),
            outcome.assume_init(),
        )
    } {
        (CUDA_SUCCESS, 1) => CUDA_ERROR_NOT_FOUND,
        (status, _) => status,
    }
}

/// NVIDIA's libraries start by asking for tables that it does not document. Some, such as NVRTC, do
/// without them.
#[unsafe(no_mangle)]
extern "C" fn cuGetExportTable(table: Out<'_, *const c_void>, id: Option<&[u8; 16]>) -> CUresult {
    const OF_THE_RUNTIME: [u8; 16] = 0x6bd5fb6c_5bf4_e74a_8987_d93912fd9df9_u128.to_be_bytes();
    static SAID: std::sync::Once = std::sync::Once::new();
    offer(table, std::ptr::null());
    if id != Some(&OF_THE_RUNTIME) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    SAID.call_once(|| {
        complain(
            CUDA_ERROR_NOT_SUPPORTED,
            "NVIDIA's own CUDA runtime cannot run on the emulator\n\
             help: link with `nvcc -cudart shared`, or CMake's `CUDA_RUNTIME_LIBRARY Shared`, so that the \
             libcudart.so beside this driver can take its place",
        );
    });
    CUDA_ERROR_NOT_SUPPORTED
}
