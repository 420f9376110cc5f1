//! Results and `errno` against glibc's.

mod common;

use c_math::complex::{self, Complex};
use c_math::{Checked, Float};
use common::{Outcome, checked, errno_of, format_of, glibc, pairs, plain, with_errno};
use std::ffi::{CString, c_char};
use std::fmt::Debug;

const COUNT: usize = 20_000;

fn outcome<F: Float>(call: impl FnOnce() -> F) -> Outcome {
    let (value, errno) = with_errno(call);
    Outcome(value.widen(), errno)
}

/// The names and our versions of functions, all as functions of two arguments.
macro_rules! named {
    ($wrap:ident(x): $($name:ident)*) => {
        vec![$((stringify!($name), (|x, _| $wrap(c_math::$name(x))) as fn(F, F) -> Outcome)),*]
    };
    ($wrap:ident(x, y): $($name:ident)*) => {
        vec![$((stringify!($name), (|x, y| $wrap(c_math::$name(x, y))) as fn(F, F) -> Outcome)),*]
    };
}

macro_rules! in_both_widths {
    ($($name:ident)*) => {
        mod float { $(#[test] fn $name() { super::$name::<f32>() })* }
        mod double { $(#[test] fn $name() { super::$name::<f64>() })* }
    };
}

in_both_widths!(exact errors two_results exponents integers payloads complex_special_cases);

/// A function of one argument ignores a second, on every ABI that runs these tests.
type Binary<F> = extern "C" fn(F, F) -> F;

fn exact<F: Float + Debug>() {
    let functions = [
        named!(plain(x): ceil floor trunc round rint fabs logb nextup nextdown),
        named!(checked(x): sqrt),
        named!(plain(x, y): copysign fmaximum fminimum fmaximum_num fminimum_num),
        named!(plain(x, y): fmaximum_mag fminimum_mag fmaximum_mag_num fminimum_mag_num),
        named!(checked(x, y): fdim fmod remainder nextafter),
    ];
    let pairs = pairs::<F>(COUNT);
    for (name, ours) in functions.concat() {
        let theirs: Binary<F> = glibc::<F, _>(name);
        for &(x, y) in &pairs {
            assert_eq!(ours(x, y), outcome(|| theirs(x, y)), "{name}({x:?}, {y:?})");
        }
    }
    // These may return either zero.
    for (name, ours) in named!(plain(x, y): fmax fmin) {
        let theirs: Binary<F> = glibc::<F, _>(name);
        for &(x, y) in &pairs {
            assert_eq!(plain(ours(x, y).0 + 0.0), plain(theirs(x, y).widen() + 0.0));
        }
    }
}

fn errors<F: Float + Debug>() {
    let unary = named!(checked(x):
        acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 log log10 log1p
        log2 sin sinh tan tanh tgamma);
    let functions = [unary, named!(checked(x, y): atan2 hypot pow)];
    let pairs = pairs::<F>(COUNT);
    for (name, ours) in functions.concat() {
        let theirs: Binary<F> = glibc::<F, _>(name);
        for &(x, y) in &pairs {
            let (ours, theirs) = (ours(x, y), outcome(|| theirs(x, y)));
            // Whether the least subnormal counts as an underflow varies within glibc.
            if [ours.0, theirs.0].iter().all(|&value| F::narrow(value).magnitude() != 1) {
                assert_eq!(ours.1, theirs.1, "{name}({x:?}, {y:?}) = {ours:?}, not {theirs:?}");
            }
        }
    }
}

fn two_results<F: Float + Debug>() {
    let frexp: extern "C" fn(F, &mut i32) -> F = glibc::<F, _>("frexp");
    let modf: extern "C" fn(F, &mut F) -> F = glibc::<F, _>("modf");
    let remquo: extern "C" fn(F, F, &mut i32) -> F = glibc::<F, _>("remquo");
    let lgamma_r: extern "C" fn(F, &mut i32) -> F = glibc::<F, _>("lgamma_r");
    for (x, y) in pairs::<F>(COUNT) {
        let (mut integer, mut whole) = (0, x);
        let ours = c_math::frexp(x);
        assert_eq!((plain(ours.0), ours.1), (outcome(|| frexp(x, &mut integer)), integer));
        let ours = c_math::modf(x);
        let theirs = (outcome(|| modf(x, &mut whole)), plain(whole));
        assert_eq!((plain(ours.0), plain(ours.1)), theirs);
        let ours = c_math::remquo(x, y);
        assert_eq!(plain(ours.0), plain(remquo(x, y, &mut integer)), "{x:?}, {y:?}");
        assert!(c_math::isnan(ours.0) || ours.1 % 8 == integer % 8, "remquo({x:?}, {y:?})");
        let (ours, sign) = c_math::lgamma_r(x);
        let theirs = outcome(|| lgamma_r(x, &mut integer));
        assert_eq!((errno_of(ours.error), sign), (theirs.1, integer), "lgamma_r({x:?})");
        let (sine, cosine) = c_math::sincos(x);
        assert_eq!(checked(sine), checked(c_math::sin(x)), "sincos({x:?})");
        assert_eq!(plain(cosine), plain(c_math::cos(x).value), "sincos({x:?})");
    }
}

fn exponents<F: Float + Debug>() {
    let ilogb: extern "C" fn(F) -> i32 = glibc::<F, _>("ilogb");
    let llogb: extern "C" fn(F) -> i64 = glibc::<F, _>("llogb");
    let scalbln: extern "C" fn(F, i64) -> F = glibc::<F, _>("scalbln");
    for (x, y) in pairs::<F>(COUNT) {
        // What stands for a zero or a NaN differs between machines.
        let ordinary = x.magnitude() != 0 && !c_math::isnan(x);
        let (Checked { value, error }, theirs) = (c_math::ilogb(x), with_errno(|| ilogb(x)));
        assert_eq!(
            (value, errno_of(error)),
            (if ordinary { theirs.0 } else { i32::MIN }, theirs.1)
        );
        let (Checked { value, error }, theirs) = (c_math::llogb(x), with_errno(|| llogb(x)));
        assert_eq!(
            (value, errno_of(error)),
            (if ordinary { theirs.0 } else { i64::MIN }, theirs.1)
        );
        let n = y.widen() as i64;
        assert_eq!(outcome(|| scalbln(x, n)), checked(c_math::scalbln(x, n)), "{x:?}, {n}");
    }
}

fn integers<F: Float + Debug>() {
    let lround: extern "C" fn(F) -> i64 = glibc::<F, _>("lround");
    let lrint: extern "C" fn(F) -> i64 = glibc::<F, _>("lrint");
    // glibc 2.36 has the forerunners of C23's functions, which return integers.
    let fromfp: extern "C" fn(F, i32, u32) -> i64 = glibc::<F, _>("fromfp");
    let ufromfp: extern "C" fn(F, i32, u32) -> u64 = glibc::<F, _>("ufromfp");
    let mut rng = fastrand::Rng::with_seed(3);
    for (x, _) in pairs::<F>(COUNT) {
        if x.widen().abs() < 2f64.powi(63) {
            assert_eq!((c_math::lround(x), c_math::lrint(x)), (lround(x), lrint(x)));
        }
        let (direction, width) = (rng.i32(0..5), rng.u32(..=64) >> rng.u8(..4));
        let check = |ours: Checked<F>, (value, errno): (f64, i32)| {
            let ours = Outcome(ours.value.widen() + 0.0, errno_of(ours.error));
            let theirs = Outcome(if errno == 0 { value } else { f64::NAN }, errno);
            assert_eq!(ours, theirs, "{x:?}, {direction}, {width}");
        };
        check(
            c_math::fromfp(x, direction, width),
            with_errno(|| fromfp(x, direction, width) as f64),
        );
        check(
            c_math::ufromfp(x, direction, width),
            with_errno(|| ufromfp(x, direction, width) as f64),
        );
    }
}

fn payloads<F: Float + Debug>() {
    let nan: extern "C" fn(*const c_char) -> F = glibc::<F, _>("nan");
    let tags = "|1|123|0x7f|0XaB|017|08|0x|12z|-1| 1|4194303|4194304|99999999999999999999999";
    let mut numbers: Vec<F> = pairs::<F>(0).iter().take(21).map(|pair| pair.1).collect();
    for tag in tags.split('|') {
        let ours = c_math::nan::<F>(tag.as_bytes());
        assert_eq!(ours.bits(), nan(CString::new(tag).unwrap().as_ptr()).bits(), "nan({tag:?})");
        numbers.extend([0, F::SIGN, F::QUIET].map(|flip| F::with_bits(ours.bits() ^ flip)));
    }
    numbers.extend([F::QUIET - 1, F::QUIET].map(|payload| F::narrow(payload as f64)));

    let getpayload: extern "C" fn(&F) -> F = glibc::<F, _>("getpayload");
    let canonicalize: extern "C" fn(&mut F, &F) -> i32 = glibc::<F, _>("canonicalize");
    let issignaling: extern "C" fn(F) -> i32 = glibc::<F, _>("__issignaling");
    for &x in &numbers {
        let mut theirs = x;
        assert_eq!(c_math::getpayload(x).bits(), getpayload(&x).bits());
        assert_eq!(c_math::issignaling(x), issignaling(x) != 0);
        canonicalize(&mut theirs, &x);
        assert_eq!(c_math::canonicalize(x).bits(), theirs.bits());
        let ours = [c_math::setpayload(x), c_math::setpayloadsig(x)];
        for (name, ours) in ["setpayload", "setpayloadsig"].into_iter().zip(ours) {
            let set: extern "C" fn(&mut F, F) -> i32 = glibc::<F, _>(name);
            let theirs = (set(&mut theirs, x) == 0).then_some(theirs.bits());
            assert_eq!(ours.map(F::bits), theirs, "{name}({x:?})");
        }
        for &y in &numbers {
            let ours = [c_math::totalorder(x, y), c_math::totalordermag(x, y)];
            for (name, ours) in ["totalorder", "totalordermag"].into_iter().zip(ours) {
                let theirs: extern "C" fn(&F, &F) -> i32 = glibc::<F, _>(name);
                assert_eq!(ours, theirs(&x, &y) != 0, "{name}({x:?}, {y:?})");
            }
        }
    }
}

/// Annex G's table of zeros, infinities and NaNs, and the extremes that MPC is too slow for.
fn complex_special_cases<F: Float + Debug>() {
    macro_rules! functions {
        ($($name:ident)*) => { [$((stringify!($name), complex::$name as fn(Complex) -> Complex)),*] };
    }
    let functions = functions!(cacos cacosh casin casinh catan catanh ccos ccosh cexp clog csin
        csinh csqrt ctan ctanh conj cproj);
    let mut pairs = pairs::<F>(COUNT);
    let near_overflow = [709.5, 710.4, 1400.0, 1440.0, 1500.0];
    for y in format_of::<F>().specials() {
        pairs.extend(near_overflow.map(|x| (F::narrow(x), F::narrow(y))));
    }
    for (name, ours) in functions {
        let theirs: extern "C" fn(Complex<F>) -> Complex<F> = glibc::<F, _>(name);
        for &(x, y) in &pairs {
            let z = Complex::new(x, y);
            let (ours, theirs) = (Complex::<F>::narrow(ours(z.widen())), theirs(z));
            // Beside a NaN, Annex G leaves the sign of a circular function's other part open.
            let open = matches!(name, "ccos" | "ccosh" | "csin" | "csinh" | "csqrt")
                && (c_math::isnan(theirs.re) || c_math::isnan(theirs.im));
            let agree = |a: F, b: F| match (a.magnitude(), b.magnitude()) {
                _ if c_math::isnan(a) || c_math::isnan(b) => c_math::isnan(a) && c_math::isnan(b),
                (m, n) => m.abs_diff(n) <= 8 && (open || (a.bits() ^ b.bits()) & F::SIGN == 0),
            };
            let right = agree(ours.re, theirs.re) && agree(ours.im, theirs.im);
            assert!(right, "{name}({z:?}) = {ours:?}, not {theirs:?}");
        }
    }
}
