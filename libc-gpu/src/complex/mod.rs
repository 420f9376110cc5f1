//! `complex.h`. The `c_math` crate does the work, in double precision.
//!
//! rustc passes a `Complex` as a struct, not as clang passes `_Complex`. The device build wraps
//! each of these functions in one that converts.

/// Defines each function for every complex type. `cexp` gives `cexp`, `cexpf` and `cexpl`.
///
/// Its parameters are complex, and its result is `Complex` or `Real`.
macro_rules! in_every_format {
    ($(#[doc = $doc:literal] fn $name:ident $parameters:tt -> $result:ident $body:block)*) => {$(
        in_every_format!(@ $doc $name $parameters $result [f64 c_double_complex] $body);
        in_every_format!(@ $doc ${concat($name, f)} $parameters $result [f32 c_float_complex] $body);
        in_every_format!(
            @ $doc ${concat($name, l)} $parameters $result [c_longdouble c_longdouble_complex] $body
        );
    )*};
    (@ $doc:literal $name:ident $parameters:tt Real [$real:ident $complex:ident] $body:block) => {
        in_every_format!(@ $doc $name $parameters $complex -> $real $body);
    };
    (@ $doc:literal $name:ident $parameters:tt Complex [$real:ident $complex:ident] $body:block) => {
        in_every_format!(@ $doc $name $parameters $complex -> $complex $body);
    };
    (@ $doc:literal $name:ident ($($z:ident),*) $complex:ident -> $result:ident $body:block) => {
        #[doc = $doc]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($($z: $complex),*) -> $result $body
    };
}

mod exponential;
mod inverse;
mod parts;

use c_math::complex::Complex;

pub use self::exponential::*;
pub use self::inverse::*;
pub use self::parts::*;

/// `float _Complex`.
pub type c_float_complex = Complex<f32>;
/// `double _Complex`.
pub type c_double_complex = Complex<f64>;
/// `long double _Complex`.
pub type c_longdouble_complex = Complex<f64>;
