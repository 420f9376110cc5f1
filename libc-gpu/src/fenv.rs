//! `fenv.h`. NVIDIA's GPUs have no exception flags, and fix the rounding in each instruction. So on
//! both targets there is one environment: it rounds to nearest and supports no exception.

use core::ffi::{c_int, c_uint};
use core::mem::MaybeUninit;

/// The floating-point environment.
pub type fenv_t = c_uint;
/// The state of the exception flags.
pub type fexcept_t = c_uint;

/// C17: the exceptions that are supported.
pub const FE_ALL_EXCEPT: c_int = 0;
/// C17: the rounding mode.
pub const FE_TONEAREST: c_int = 0;

/// Success if `exceptions` names only supported ones.
fn supported(exceptions: c_int) -> c_int {
    (exceptions != FE_ALL_EXCEPT).into()
}

/// C17: clears flags.
#[unsafe(no_mangle)]
pub extern "C" fn feclearexcept(exceptions: c_int) -> c_int {
    supported(exceptions)
}

/// C17: raises exceptions.
#[unsafe(no_mangle)]
pub extern "C" fn feraiseexcept(exceptions: c_int) -> c_int {
    supported(exceptions)
}

/// C17: which of these flags are set?
#[unsafe(no_mangle)]
pub extern "C" fn fetestexcept(_exceptions: c_int) -> c_int {
    0
}

/// C17: saves flags.
#[unsafe(no_mangle)]
pub extern "C" fn fegetexceptflag(flags: &mut MaybeUninit<fexcept_t>, exceptions: c_int) -> c_int {
    flags.write(0);
    supported(exceptions)
}

/// C17: restores flags.
#[unsafe(no_mangle)]
pub extern "C" fn fesetexceptflag(_flags: *const fexcept_t, exceptions: c_int) -> c_int {
    supported(exceptions)
}

/// C17: the rounding mode.
#[unsafe(no_mangle)]
pub extern "C" fn fegetround() -> c_int {
    FE_TONEAREST
}

/// C17: sets the rounding mode. It fails for all but `FE_TONEAREST`.
#[unsafe(no_mangle)]
pub extern "C" fn fesetround(mode: c_int) -> c_int {
    (mode != FE_TONEAREST).into()
}

/// C17: saves the environment.
#[unsafe(no_mangle)]
pub extern "C" fn fegetenv(environment: &mut MaybeUninit<fenv_t>) -> c_int {
    environment.write(0);
    0
}

/// C17: saves the environment, and carries on after exceptions, as a GPU always does.
#[unsafe(no_mangle)]
pub extern "C" fn feholdexcept(environment: &mut MaybeUninit<fenv_t>) -> c_int {
    fegetenv(environment)
}

/// C17: restores the environment.
#[unsafe(no_mangle)]
pub extern "C" fn fesetenv(_environment: *const fenv_t) -> c_int {
    0
}

/// C17: restores the environment, and raises the exceptions that were pending.
#[unsafe(no_mangle)]
pub extern "C" fn feupdateenv(_environment: *const fenv_t) -> c_int {
    0
}
