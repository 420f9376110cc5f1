//! NaNs and their payloads.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use c_math::Float;

use crate::runtime::ffi::{Str, c_longdouble};

/// Stores the NaN and returns 0, or stores +0 and returns 1.
fn store_or_fail<F: Float>(result: &mut MaybeUninit<F>, nan: Option<F>) -> c_int {
    result.write(nan.unwrap_or(F::with_bits(0)));
    nan.is_none().into()
}

macro_rules! canonicalize {
    ($($name:ident $F:ident;)*) => {$(
        /// C23: copies `*x` to `*result`, made quiet if it is a NaN.
        ///
        /// # Safety
        /// `x` is readable and `result` writable. They may be the same.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(result: *mut $F, x: *const $F) -> c_int {
            // SAFETY: the caller vouches for both, and the read ends before the write.
            unsafe { result.write(c_math::canonicalize(x.read())) };
            0
        }
    )*};
}

canonicalize! {
    canonicalize f64;
    canonicalizef f32;
    canonicalizel c_longdouble;
    canonicalizef16 f16;
}

in_every_format! {
    /// C17: a quiet NaN, whose payload `tag` may give.
    fn nan(tag: (Str<'_>)) -> F { c_math::nan(tag.bytes()) }
    /// GNU: is it a NaN?
    fn isnan(x: F) -> c_int { c_math::isnan(x).into() }
    /// LLVM: is it a signalling NaN?
    fn issignaling(x: F) -> c_int { c_math::issignaling(x).into() }
    /// LLVM: is its encoding canonical? In these formats, every one is.
    fn iscanonical(_x: F) -> c_int { 1 }
    /// C23: the payload of a NaN, or −1.
    fn getpayload(x: (&F)) -> F { c_math::getpayload(*x) }
    /// C23: makes a quiet NaN.
    fn setpayload(result: (&mut F), payload: F) -> c_int {
        store_or_fail(result, c_math::setpayload(payload))
    }
    /// C23: makes a signalling NaN.
    fn setpayloadsig(result: (&mut F), payload: F) -> c_int {
        store_or_fail(result, c_math::setpayloadsig(payload))
    }
}
