//! Narrowing operations at the ties where rounding twice goes wrong, and half precision.

mod common;

use c_math::{Checked, Float, Half, narrowing};
use common::{Outcome, checked, format_of, glibc, pairs, plain, with_errno};
use math_oracle::mpfr::Exact;
use math_oracle::{Format, exact};

type Operation<F> = fn([f64; 3]) -> Checked<F>;

fn operations<F: Float>() -> [(&'static str, Operation<F>, Exact); 6] {
    [
        ("add", |[x, y, _]| narrowing::add(x, y), exact!(Binary mpfr_add)),
        ("sub", |[x, y, _]| narrowing::sub(x, y), exact!(Binary mpfr_sub)),
        ("mul", |[x, y, _]| narrowing::mul(x, y), exact!(Binary mpfr_mul)),
        ("div", |[x, y, _]| narrowing::div(x, y), exact!(Binary mpfr_div)),
        ("sqrt", |[x, _, _]| narrowing::sqrt(x), exact!(Unary mpfr_sqrt)),
        (
            "fma",
            |[x, y, z]| Checked { value: narrowing::fma(x, y, z), error: None },
            exact!(Ternary mpfr_fma),
        ),
    ]
}

/// Operands for which some operation's result is beside a tie of `F`, and arbitrary ones.
fn operands<F: Float>() -> Vec<[f64; 3]> {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut all = Vec::new();
    for (x, y) in pairs::<f64>(3000) {
        let below = F::narrow(format_of::<F>().sample(&mut rng));
        let tie = (below.widen() + c_math::nextup(below).widen()) / 2.0;
        all.extend([[tie, y, x], [tie / y, y, 0.0], [tie * y, y, 0.0], [x, y, tie], [x, y, x]]);
        all.extend([[x, y, tie - x * y], [x, y, -x * y], [(tie * tie).next_up(), x, y]]);
        all.push([(tie * tie).next_down(), x, y]);
    }
    all
}

#[test]
fn float_results_and_errors_are_glibcs() {
    let operands = operands::<f32>();
    for (name, ours, _) in operations::<f32>() {
        // Spare arguments in registers do no harm.
        let theirs: extern "C" fn(f64, f64, f64) -> f32 = glibc::<f64, _>(&format!("f{name}"));
        for &[x, y, z] in &operands {
            let (value, errno) = with_errno(|| theirs(x, y, z));
            let ours = checked(ours([x, y, z]));
            assert_eq!(ours, Outcome(value.into(), errno), "f{name}({x:e}, {y:e}, {z:e})");
        }
    }
}

#[test]
fn half_results_are_mpfrs() {
    let operands = operands::<Half>();
    for (name, ours, exact) in operations::<Half>() {
        for &[x, y, z] in &operands {
            let at = |precision| exact.evaluate([x, y, z, 0.0], precision)[0].to_f64();
            // A subnormal has fewer bits, and below the least there are none to ask for.
            let precision = c_math::ilogb(at(53)).value.saturating_add(25).min(11);
            if precision > 0 {
                let theirs = Format::Half.round(at(precision));
                assert_eq!(plain(ours([x, y, z]).value), plain(theirs), "{name}({x}, {y}, {z})");
            }
        }
    }
}

#[test]
fn every_half_steps_and_splits_as_its_value_does() {
    for x in (0..=u16::MAX).map(Half).filter(|x| x.widen().is_finite()) {
        let (wide, next) = (x.widen(), c_math::nextup(x).widen());
        assert_eq!(Half::narrow(wide).0, x.0);
        let tie = (wide + next) / 2.0;
        for y in [tie.next_down(), tie, tie.next_up()] {
            assert_eq!(plain(Half::narrow(y)), plain(Format::Half.round(y)), "{y}");
        }
        assert!(next > wide && [wide, next].contains(&Format::Half.round(tie)), "{wide}");
        let (fraction, exponent) = c_math::frexp(x);
        assert_eq!((fraction.widen(), exponent), libm::frexp(wide));
        assert_eq!(c_math::scalbn(fraction, exponent).value.0, x.0);
    }
}
