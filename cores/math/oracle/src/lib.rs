//! Measures the error of maths functions against the system's MPFR and MPC.
//!
//! A test takes a row of [`FUNCTIONS`], draws its [`samples`](Function::samples), evaluates them
//! with the code under test, and asks for the [`worst`](Function::worst) error. Numbers of every
//! format travel as doubles.

pub mod mpfr;
mod samples;
mod table;

pub use samples::Format;
pub use table::FUNCTIONS;

use mpfr::{Exact, Real};

/// The arguments of one call. A complex number takes two places; unused places are zero.
pub type Arguments = [f64; 4];

/// The real and the imaginary part of a result.
pub type Value = [f64; 2];

/// A function under test.
pub struct Function {
    /// The C name of its double version.
    pub name: &'static str,
    /// Its counterpart in MPFR or MPC.
    pub exact: Exact,
    /// The error allowed in single and in double precision, in ULP.
    tolerances: [f64; 2],
}

/// The largest error in a set of calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worst {
    /// The error in ULP. It is infinite for a wrong NaN, infinity or sign of zero.
    pub ulp: f64,
    /// The call that had it.
    pub arguments: Arguments,
    /// What that call returned.
    pub value: Value,
}

impl Function {
    /// The error allowed, in ULP, if the function exists in this format.
    pub fn tolerance(&self, format: Format) -> Option<f64> {
        match format {
            Format::Half => (!self.exact.is_complex()).then_some(0.5),
            Format::Single => Some(self.tolerances[0]),
            Format::Double => Some(self.tolerances[1]),
        }
    }

    /// The largest error among `calls`.
    pub fn worst(&self, format: Format, calls: impl Iterator<Item = (Arguments, Value)>) -> Worst {
        calls
            .map(|(arguments, value)| Worst {
                ulp: self.error(format, arguments, value),
                arguments,
                value,
            })
            .max_by(|a, b| a.ulp.total_cmp(&b.ulp))
            .expect("there is at least one call")
    }

    fn error(&self, format: Format, arguments: Arguments, value: Value) -> f64 {
        let exact = self.exact.evaluate(arguments, format.precision() + 24);
        // The unit is the last place of each part, or of `least` where the method loses more.
        let least = match self.name {
            "cpow" => exact.iter().map(|part| part.to_f64().abs()).fold(0.0, f64::max),
            "lgamma" if format == Format::Double && arguments[0] < 0.0 => 1.0,
            _ => 0.0,
        };
        let signed_zeros = !matches!(self.name, "cpow" | "__divdc3");
        let errors = exact.iter().zip(value).map(|(exact, value)| {
            let wrong_zero = value == 0.0 && value.is_sign_negative() != exact.is_sign_negative();
            if signed_zeros && wrong_zero {
                f64::INFINITY
            } else {
                distance(format, exact, value, least)
            }
        });
        errors.fold(0.0, f64::max)
    }
}

/// How far `value` is from `exact`, in units of the last place of `exact` or `least`.
fn distance(format: Format, exact: &Real, value: f64, least: f64) -> f64 {
    let rough = exact.to_f64();
    if !value.is_finite() || !rough.is_finite() {
        let right = format.round(rough) == value || (rough.is_nan() && value.is_nan());
        return if right { 0.0 } else { f64::INFINITY };
    }
    let exponent = exact.exponent().max(Real::new(least).exponent()).max(format.least_exponent());
    exact.scaled_distance(value, format.precision() - 1 - exponent)
}
