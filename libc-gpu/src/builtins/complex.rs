//! Complex multiplication and division. The device build adapts their results to clang's ABI.

use c_math::complex::{self, Complex};

macro_rules! operators {
    ($($name:ident $F:ident $operation:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(a: $F, b: $F, c: $F, d: $F) -> Complex<$F> {
            let (z, w) = (Complex::new(a, b), Complex::new(c, d));
            Complex::narrow(complex::$operation(z.widen(), w.widen()))
        }
    )*};
}

operators! {
    __muldc3 f64 multiply;
    __mulsc3 f32 multiply;
    __mulhc3 f16 multiply;
    __divdc3 f64 divide;
    __divsc3 f32 divide;
    __divhc3 f16 divide;
}
