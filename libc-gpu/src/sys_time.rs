//! `sys/time.h`.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;

use crate::sys_types::{suseconds_t, time_t};
use crate::{errno, time};

/// A time to the microsecond.
#[repr(C)]
pub struct timeval {
    /// Whole seconds.
    pub tv_sec: time_t,
    /// Microseconds beyond them.
    pub tv_usec: suseconds_t,
}

/// What `gettimeofday` once said of the zone.
#[repr(C)]
pub struct timezone {
    /// Always 0.
    pub tz_minuteswest: c_int,
    /// Always 0.
    pub tz_dsttime: c_int,
}

/// POSIX: reads the host's wall clock.
///
/// # Safety
/// `zone` is null or points to a `struct timezone`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gettimeofday(
    time: Option<&mut MaybeUninit<timeval>>,
    zone: *mut c_void,
) -> c_int {
    if !zone.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { zone.cast::<timezone>().write(timezone { tz_minuteswest: 0, tz_dsttime: 0 }) };
    }
    let now = time::read(time::CLOCK_REALTIME);
    let now = now.map(|now| timeval { tv_sec: now.tv_sec, tv_usec: now.tv_nsec / 1000 });
    errno::status(now.map(|now| time.map(|time| time.write(now))))
}
