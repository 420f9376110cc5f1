//! The error and gamma functions.

use core::ffi::c_int;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicI32, Ordering};

use super::report;
use crate::runtime::ffi::c_longdouble;

/// The sign of the gamma function in the last call of `lgamma` by any thread. ISO C leaves the
/// name `signgam` to the program, so `math.h` maps that to this one.
#[doc(hidden)]
#[unsafe(no_mangle)]
pub static mut __signgam: c_int = 0;

#[inline(always)]
fn set_signgam(sign: c_int) {
    // SAFETY: the variable is an aligned `int`, which the library only stores to, and atomically.
    // ORDERING: it publishes nothing. It is atomic so that calls by many threads are no race.
    unsafe { AtomicI32::from_ptr(&raw mut __signgam) }.store(sign, Ordering::Relaxed);
}

macro_rules! reentrant {
    ($($name:ident $F:ident;)*) => {$(
        /// GNU: `lgamma`, with the sign of the gamma function in `sign`.
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(x: $F, sign: &mut MaybeUninit<c_int>) -> $F {
            let both = c_math::lgamma_r(x);
            sign.write(both.1);
            report(both.0)
        }
    )*};
}

reentrant! {
    lgamma_r f64;
    lgammaf_r f32;
    lgammal_r c_longdouble;
}

in_every_format! {
    /// C17: the error function.
    fn erf(x: F) -> F { report(c_math::erf(x)) }
    /// C17: 1 − erf(x).
    fn erfc(x: F) -> F { report(c_math::erfc(x)) }
    /// C17: the gamma function.
    fn tgamma(x: F) -> F { report(c_math::tgamma(x)) }
    /// C17: the logarithm of the magnitude of the gamma function.
    fn lgamma(x: F) -> F {
        let (value, sign) = c_math::lgamma_r(x);
        set_signgam(sign);
        report(value)
    }
}
