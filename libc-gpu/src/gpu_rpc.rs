//! `gpu/rpc.h`: calls into the application that serves the kernel.

use core::ffi::{c_int, c_ulonglong, c_ushort, c_void};

use rpc_proto::Opcode;

use crate::errno;
use crate::runtime::{ffi, host};

/// LLVM: has the host call `function`, an `unsigned long long (*)(void *)`, with a copy of `data`.
///
/// # Safety
/// `data` holds `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rpc_host_call(
    function: *mut c_void,
    data: *mut c_void,
    size: usize,
) -> c_ulonglong {
    // SAFETY: the caller vouches for the bytes.
    host::call_function(function.addr() as u64, unsafe { ffi::bytes(data, size) })
}

/// libc-gpu: calls the application's opcode `number`. Returns 0, or -1 with `errno` set: `ENOSYS`
/// if the host has no such opcode, and `EINVAL` if it has other sizes.
///
/// # Safety
/// `request` holds `request_size` bytes, and `reply` has room for `reply_size` others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_rpc_call(
    number: c_ushort,
    request: *const c_void,
    request_size: usize,
    reply: *mut c_void,
    reply_size: usize,
) -> c_int {
    // SAFETY: the caller vouches for both.
    let (request, reply) =
        unsafe { (ffi::bytes(request, request_size), ffi::bytes_mut(reply, reply_size)) };
    errno::status(host::call(Opcode::custom(number), [0; 3], request, reply))
}
