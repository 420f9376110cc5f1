//! Results with the error that goes to `errno` (C23 7.12.1).

use crate::Float;

/// Why a function sets `errno`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// `EDOM`: the function is not defined for the argument.
    Domain,
    /// `ERANGE`: a pole, an overflow, or an underflow.
    Range,
}

/// What a function returns, and the error that it reports beside that.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Checked<T> {
    /// The return value, which C defines even after an error.
    pub value: T,
    /// The error, if any.
    pub error: Option<Error>,
}

impl<T> Checked<T> {
    /// `value`, with `error` if `failed`.
    #[inline(always)]
    pub(crate) fn new(value: T, failed: bool, error: Error) -> Self {
        Self { value, error: if failed { Some(error) } else { None } }
    }
}

impl<F: Float> Checked<F> {
    /// Judges the result of a function of `x`.
    #[inline(always)]
    pub(crate) fn of(value: F, x: F) -> Self {
        Self::judge(value, x.widen().is_nan(), x.widen().is_finite())
    }

    /// Judges the result of a function of `x` and `y`.
    #[inline(always)]
    pub(crate) fn of2(value: F, x: f64, y: f64) -> Self {
        Self::judge(value, x.is_nan() | y.is_nan(), x.is_finite() & y.is_finite())
    }

    /// A NaN from numbers is a domain error, and an infinity from finite numbers a range error.
    #[inline(always)]
    fn judge(value: F, from_nan: bool, from_finite: bool) -> Self {
        if value.widen().is_nan() {
            Self::new(value, !from_nan, Error::Domain)
        } else {
            Self::new(value, value.widen().is_infinite() & from_finite, Error::Range)
        }
    }

    /// Adds a range error if the value is zero although the true result is `nonzero`.
    ///
    /// Like glibc, this leaves a result that is merely subnormal unreported.
    #[inline(always)]
    pub(crate) fn or_underflow(self, nonzero: bool) -> Self {
        if nonzero & (self.value.widen() == 0.0) {
            Self { error: Some(Error::Range), ..self }
        } else {
            self
        }
    }
}

/// Whether `x` is finite and not zero.
#[inline(always)]
pub(crate) fn is_ordinary(x: impl Float) -> bool {
    x.widen().is_finite() & (x.widen() != 0.0)
}
