//! Arithmetic whose result is rounded once, to a narrower type.

use c_math::{Float, narrowing};

use super::report;
use crate::runtime::ffi::c_longdouble;

macro_rules! narrowing {
    ($($from:ident => $to:ident: $add:ident $sub:ident $mul:ident $div:ident $sqrt:ident $fma:ident;)*) => {$(
        narrowing!(@ "x + y" $add(x, y) $from => $to: report, add);
        narrowing!(@ "x − y" $sub(x, y) $from => $to: report, sub);
        narrowing!(@ "x · y" $mul(x, y) $from => $to: report, mul);
        narrowing!(@ "x / y" $div(x, y) $from => $to: report, div);
        narrowing!(@ "the square root" $sqrt(x) $from => $to: report, sqrt);
        narrowing!(@ "x · y + z" $fma(x, y, z) $from => $to: core::convert::identity, fma);
    )*};
    (@ $what:literal $name:ident($($x:ident),*) $from:ident => $to:ident: $finish:path, $operation:ident) => {
        #[doc = concat!("C23: ", $what, ", rounded once.")]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($($x: $from),*) -> $to {
            $finish(narrowing::$operation($($x.widen()),*))
        }
    };
}

narrowing! {
    f64 => f32: fadd fsub fmul fdiv fsqrt ffma;
    c_longdouble => f32: faddl fsubl fmull fdivl fsqrtl ffmal;
    c_longdouble => f64: daddl dsubl dmull ddivl dsqrtl dfmal;
    f32 => f16: f16addf f16subf f16mulf f16divf f16sqrtf f16fmaf;
    f64 => f16: f16add f16sub f16mul f16div f16sqrt f16fma;
    c_longdouble => f16: f16addl f16subl f16mull f16divl f16sqrtl f16fmal;
}
