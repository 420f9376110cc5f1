//! What compilers call, against GCC's runtime library and the host's own conversions.

use c_math::complex::{self, Complex};
use c_math::{Float, Half, wide};
use math_oracle::Format;

// All take and return plain values.
#[link(name = "gcc_s")]
unsafe extern "C" {
    safe fn __muldc3(a: f64, b: f64, c: f64, d: f64) -> Complex;
    safe fn __divdc3(a: f64, b: f64, c: f64, d: f64) -> Complex;
    safe fn __powidf2(x: f64, n: i32) -> f64;
    safe fn __powisf2(x: f32, n: i32) -> f32;
}

/// Annex G fixes whether a product or a quotient is zero, infinite or a NaN, not its parts.
fn class(z: Complex) -> &'static str {
    match (z.re, z.im) {
        (x, y) if x.is_infinite() || y.is_infinite() => "infinite",
        (x, y) if x.is_nan() || y.is_nan() => "NaN",
        (0.0, 0.0) => "zero",
        _ => "finite",
    }
}

#[test]
fn complex_operators_recover_infinities_and_zeros() {
    let parts = [0.0, -0.0, 1.0, -3.0, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let numbers: Vec<_> = parts.iter().flat_map(|&x| parts.map(|y| Complex::new(x, y))).collect();
    for &z in &numbers {
        for &w in &numbers {
            let (ours, theirs) = (complex::multiply(z, w), __muldc3(z.re, z.im, w.re, w.im));
            assert_eq!(format!("{ours:?}"), format!("{theirs:?}"), "{z:?} * {w:?}");
            let (ours, theirs) = (complex::divide(z, w), __divdc3(z.re, z.im, w.re, w.im));
            assert_eq!(class(ours), class(theirs), "{z:?} / {w:?}");
        }
    }
}

#[test]
fn integer_powers_match() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..10_000 {
        let (x, n) = (Format::Single.sample(&mut rng), rng.i32(..) >> rng.u8(..32));
        assert_eq!(c_math::powi(x, n), __powidf2(x, n), "{x}, {n}");
        assert_eq!(c_math::powi(x as f32, n), __powisf2(x as f32, n), "{x}, {n}");
    }
}

#[test]
fn wide_integers_convert_as_casts_do() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..100_000 {
        // A run of zeros makes ties, and the last bit breaks them.
        let n = (rng.u128(..) << rng.u8(..128) >> rng.u8(..128)) ^ rng.u128(..2);
        assert_eq!(wide::from_unsigned::<f64>(n), n as f64, "{n}");
        assert_eq!(wide::from_unsigned::<f32>(n), n as f32, "{n}");
        assert_eq!(wide::from_unsigned::<Half>(n).widen(), Format::Half.round(n as f64), "{n}");
        let n = if rng.bool() { n as i128 } else { (n as i128).wrapping_neg() };
        assert_eq!(wide::from_signed::<f64>(n), n as f64, "{n}");
        assert_eq!(wide::from_signed::<f32>(n), n as f32, "{n}");
        for x in [n as f64 * 2.5, Format::Double.sample(&mut rng)] {
            assert_eq!((wide::to_unsigned(x), wide::to_signed(x)), (x as u128, x as i128), "{x}");
        }
    }
}
