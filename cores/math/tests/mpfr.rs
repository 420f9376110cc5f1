//! Accuracy against MPFR, where the host can afford more calls than the emulator.

use c_math::complex::{self, Complex};
use c_math::{Float, Half};
use math_oracle::{Arguments, FUNCTIONS, Format, Value};

fn evaluate<F: Float>(name: &str, arguments: Arguments) -> Value {
    let [a, b, c, d] = arguments.map(F::narrow);
    let (z, w) = (Complex::new(a, b).widen(), Complex::new(c, d).widen());
    let parts = |z: Complex| [z.re, z.im].map(|x| F::narrow(x).widen());
    macro_rules! dispatch {
        ($($unary:ident)*; $($binary:ident)*; $($complex:ident)*) => {
            match name {
                $(stringify!($unary) => [c_math::$unary(a).value.widen(), 0.0],)*
                $(stringify!($binary) => [c_math::$binary(a, b).value.widen(), 0.0],)*
                $(stringify!($complex) => parts(complex::$complex(z)),)*
                "lgamma" => [c_math::lgamma_r(a).0.value.widen(), 0.0],
                "fma" => [c_math::fma(a, b, c).widen(), 0.0],
                "cpow" => parts(complex::cpow(z, w)),
                "__divdc3" => parts(complex::divide(z, w)),
                _ => panic!("no function {name}"),
            }
        };
    }
    dispatch!(
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp10
        exp10m1 exp2 exp2m1 expm1 log log10 log10p1 log1p log2 log2p1 sin sinh sinpi sqrt tan tanh
        tanpi tgamma;
        atan2 atan2pi hypot pow fmod remainder;
        cacos cacosh casin casinh catan catanh ccos ccosh cexp clog csin csinh csqrt ctan ctanh
    )
}

#[test]
fn errors_are_within_tolerance() {
    for function in FUNCTIONS {
        for format in Format::ALL {
            let Some(tolerance) = function.tolerance(format) else { continue };
            let evaluate = [evaluate::<Half>, evaluate::<f32>, evaluate::<f64>][format as usize];
            let calls = function.samples(format, 2000).into_iter();
            let worst = function.worst(format, calls.map(|x| (x, evaluate(function.name, x))));
            assert!(worst.ulp <= tolerance, "{} in {format:?}: {worst:?}", function.name);
        }
    }
}
