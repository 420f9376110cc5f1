//! Rounding to integers. With one rounding mode and no flags, several functions coincide.

use core::ffi::{c_int, c_long, c_longlong, c_uint};

use super::report;

/// C23: `fromfp` rounds up.
pub const FP_INT_UPWARD: c_int = 0;
/// C23: `fromfp` rounds down.
pub const FP_INT_DOWNWARD: c_int = 1;
/// C23: `fromfp` rounds toward zero.
pub const FP_INT_TOWARDZERO: c_int = 2;
/// C23: `fromfp` rounds to nearest, ties away from zero.
pub const FP_INT_TONEARESTFROMZERO: c_int = 3;
/// C23: `fromfp` rounds to nearest, ties to even.
pub const FP_INT_TONEAREST: c_int = 4;

in_every_format! {
    /// C17: rounds up.
    fn ceil(x: F) -> F { c_math::ceil(x) }
    /// C17: rounds down.
    fn floor(x: F) -> F { c_math::floor(x) }
    /// C17: rounds toward zero.
    fn trunc(x: F) -> F { c_math::trunc(x) }
    /// C17: rounds to nearest, ties away from zero.
    fn round(x: F) -> F { c_math::round(x) }
    /// C17: rounds to nearest, ties to even.
    fn rint(x: F) -> F { c_math::rint(x) }
    /// C17: rounds to nearest, ties to even.
    fn nearbyint(x: F) -> F { c_math::rint(x) }
    /// C23: rounds to nearest, ties to even.
    fn roundeven(x: F) -> F { c_math::rint(x) }
    /// C17: `round` as a `long`.
    fn lround(x: F) -> c_long { c_math::lround(x) }
    /// C17: `round` as a `long long`.
    fn llround(x: F) -> c_longlong { c_math::lround(x) }
    /// C17: `rint` as a `long`.
    fn lrint(x: F) -> c_long { c_math::lrint(x) }
    /// C17: `rint` as a `long long`.
    fn llrint(x: F) -> c_longlong { c_math::lrint(x) }
    /// C17: the fractional and the integral part.
    fn modf(x: F, whole: (&mut F)) -> F {
        let both = c_math::modf(x);
        whole.write(both.1);
        both.0
    }
    /// C23: rounds to a signed integer of `width` bits.
    fn fromfp(x: F, direction: c_int, width: c_uint) -> F {
        report(c_math::fromfp(x, direction, width))
    }
    /// C23: rounds to a signed integer of `width` bits.
    fn fromfpx(x: F, direction: c_int, width: c_uint) -> F {
        report(c_math::fromfp(x, direction, width))
    }
    /// C23: rounds to an unsigned integer of `width` bits.
    fn ufromfp(x: F, direction: c_int, width: c_uint) -> F {
        report(c_math::ufromfp(x, direction, width))
    }
    /// C23: rounds to an unsigned integer of `width` bits.
    fn ufromfpx(x: F, direction: c_int, width: c_uint) -> F {
        report(c_math::ufromfp(x, direction, width))
    }
}
