//! `sys/stat.h`.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use rpc_proto::Opcode;
use rpc_proto::extension::FileStatus;
use rpc_proto::message::Stream;

use crate::runtime::ffi::{self, Str};
use crate::runtime::host;
use crate::sys_types::{
    blkcnt_t, blksize_t, dev_t, gid_t, ino_t, mode_t, nlink_t, off_t, timespec, uid_t,
};
use crate::{errno, unistd};

/// What the host knows of a file.
#[repr(C)]
#[allow(missing_docs, reason = "the fields are POSIX's")]
pub struct stat {
    pub st_dev: dev_t,
    pub st_ino: ino_t,
    pub st_nlink: nlink_t,
    pub st_mode: mode_t,
    pub st_uid: uid_t,
    pub st_gid: gid_t,
    pub st_rdev: dev_t,
    pub st_size: off_t,
    pub st_blksize: blksize_t,
    pub st_blocks: blkcnt_t,
    pub st_atim: timespec,
    pub st_mtim: timespec,
    pub st_ctim: timespec,
}

fn query(opcode: Opcode, stream: Stream, path: &[u8], status: &mut MaybeUninit<stat>) -> c_int {
    const { assert!(size_of::<stat>() == size_of::<FileStatus>()) };
    // SAFETY: these are the bytes of `status`, which the host fills in the same layout.
    let output = unsafe { ffi::bytes_mut(status.as_mut_ptr(), size_of::<stat>()) };
    errno::status(host::call(opcode, [stream.0, 0, 0], path, output))
}

/// POSIX: describes the file at `path`.
#[unsafe(no_mangle)]
pub extern "C" fn stat(path: Str<'_>, status: &mut MaybeUninit<stat>) -> c_int {
    query(Opcode::SYS_STAT, Stream::NONE, path.bytes(), status)
}

/// POSIX: describes an open file.
#[unsafe(no_mangle)]
pub extern "C" fn fstat(descriptor: c_int, status: &mut MaybeUninit<stat>) -> c_int {
    query(Opcode::SYS_FSTAT, Stream::from_descriptor(descriptor), &[], status)
}

/// POSIX: makes a directory.
#[unsafe(no_mangle)]
pub extern "C" fn mkdir(path: Str<'_>, mode: mode_t) -> c_int {
    unistd::call_on_path(Opcode::SYS_MKDIR, path, mode.into())
}
