//! What the differential tests share.

use c_math::{Checked, Error, Float};
use math_oracle::Format;
use std::ffi::{CString, c_int};

/// A result and the `errno` that came with it. All NaNs are equal; the two zeros are not.
#[derive(Clone, Copy, Debug)]
pub struct Outcome(pub f64, pub c_int);

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        let same = self.0.to_bits() == other.0.to_bits() || (self.0.is_nan() && other.0.is_nan());
        same && self.1 == other.1
    }
}

pub fn checked(result: Checked<impl Float>) -> Outcome {
    Outcome(result.value.widen(), errno_of(result.error))
}

pub fn plain(value: impl Float) -> Outcome {
    Outcome(value.widen(), 0)
}

pub fn errno_of(error: Option<Error>) -> c_int {
    error.map_or(0, |error| if error == Error::Domain { libc::EDOM } else { libc::ERANGE })
}

pub fn format_of<F: Float>() -> Format {
    Format::ALL[F::BITS as usize / 32]
}

/// Runs `call`, and returns its result with the `errno` that it set.
pub fn with_errno<T>(call: impl FnOnce() -> T) -> (T, c_int) {
    // SAFETY: the location is this thread's own.
    unsafe { *libc::__errno_location() = 0 };
    let value = call();
    (value, std::io::Error::last_os_error().raw_os_error().unwrap())
}

/// The version for `F` of a function in glibc, as a pointer of type `T`.
///
/// It is looked up in `libm.so`, because Rust's runtime has its own copies of some functions.
pub fn glibc<F: Float, T: Copy>(name: &str) -> T {
    let (stem, reentrant) = name.strip_suffix("_r").map_or((name, ""), |stem| (stem, "_r"));
    let suffix = if F::BITS == 32 { "f" } else { "" };
    let name = CString::new(format!("{stem}{suffix}{reentrant}")).unwrap();
    // SAFETY: both names end in NUL, and each test asks for the function's own type.
    unsafe {
        let symbol =
            libc::dlsym(libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_NOW), name.as_ptr());
        assert!(!symbol.is_null(), "glibc has no {name:?}");
        std::mem::transmute_copy(&symbol)
    }
}

/// Every pair of special numbers, then seeded pairs.
pub fn pairs<F: Float>(count: usize) -> Vec<(F, F)> {
    let (format, mut rng) = (format_of::<F>(), fastrand::Rng::with_seed(2));
    let specials = format.specials();
    let grid = specials.iter().flat_map(|&x| specials.iter().map(move |&y| (x, y)));
    let random = (0..count).map(|_| (format.sample(&mut rng), format.sample(&mut rng)));
    grid.chain(random).map(|(x, y)| (F::narrow(x), F::narrow(y))).collect()
}
