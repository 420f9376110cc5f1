use std::ffi::CString;

use c_scan::Parsed;
use fastrand::Rng;

use crate::{native, pick, run};

/// A short float, or something close to one.
pub fn text(rng: &mut Rng) -> String {
    let body = match rng.u8(..10) {
        0 => format!("{:e}", f64::from_bits(rng.u64(..) >> 1)),
        1 => format!("{:e}", f32::from_bits(rng.u32(..) >> 1)),
        2 => format!("{:.*}", rng.usize(..20), rng.f64() * 1000.0),
        3 | 4 => {
            let exponent = rng.choice([0, 38, -38, -45, 308, -308, -324]).unwrap() + rng.i32(-9..9);
            format!("{}.{}E{exponent:+}", run(rng, "0123456789", 6), run(rng, "0123456789", 25))
        }
        5 | 6 => {
            let exponent = rng.choice([0, 128, -126, -149, 1024, -1022, -1074]).unwrap();
            let alphabet = pick(rng, &["0123456789abcDEF", "000000008", "fffffffff8", "0001"]);
            let (whole, fraction) = (run(rng, alphabet, 3), run(rng, alphabet, 22));
            let all = u128::from_str_radix(&format!("0{whole}{fraction}"), 16).unwrap();
            let bits = 128_u32.saturating_sub(all.leading_zeros() + all.trailing_zeros());
            // One more digit avoids the bug of glibc's that the test of boundaries describes.
            let more = if matches!(bits, 25 | 54) && exponent < 0 { "1" } else { "" };
            format!("0x{whole}.{fraction}{more}p{}", exponent + rng.i32(-12..6))
        }
        7 => {
            pick(rng, &["inf", "INFINITY", "infinit", "in", "NaN", "na", "1e99999999999999999999"])
                .into()
        }
        _ => run(rng, "0011..eEpxX+-", 7),
    };
    format!("{}{body}", pick(rng, &["", "", "", "-", "+"]))
}

fn compare(text: &str) {
    fn bits<T>(parsed: Parsed<T>, to_bits: impl Fn(T) -> u64) -> (u64, usize, bool) {
        (to_bits(parsed.value), parsed.length, parsed.out_of_range)
    }
    let single_bits = |value: f32| value.to_bits().into();
    let string = CString::new(text).unwrap();
    // SAFETY: `native` passes a C string and room for a pointer.
    let (double, single) = unsafe {
        (
            native(&string, |text, end| libc::strtod(text, end)),
            native(&string, |text, end| libc::strtof(text, end)),
        )
    };
    let ours = c_scan::double(&mut text.as_bytes());
    assert_eq!(bits(ours, f64::to_bits), bits(double, f64::to_bits), "strtod of {text:?}");
    let ours = c_scan::single(&mut text.as_bytes());
    assert_eq!(bits(ours, single_bits), bits(single, single_bits), "strtof of {text:?}");
}

#[test]
fn short_numbers() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..250_000 {
        compare(
            &(run(&mut rng, " \n", 1) + &text(&mut rng) + pick(&mut rng, &["", "", "f", ".5"])),
        );
    }
}

#[test]
fn nan_payloads() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..5_000 {
        let inside = match rng.bool() {
            true => format!("{:#x}", rng.u64(..) >> rng.u32(..64)),
            false => run(&mut rng, "00179xz_- ", 4),
        };
        compare(&format!("-nan({inside}{}", pick(&mut rng, &[")", ")", ""])));
    }
}

/// The decimal digits of `odd * 2^exponent`, and the power of ten that the last is worth.
fn exactly(odd: u64, exponent: i32) -> (String, i32) {
    const LIMB: u128 = 10_u128.pow(18);
    let mut limbs = vec![u128::from(odd)];
    let (base, mut left) = (if exponent < 0 { 5_u128 } else { 2 }, exponent.unsigned_abs());
    while left > 0 {
        let (factor, mut carry) = (base.pow(left.min(25)), 0);
        for limb in &mut limbs {
            carry += *limb * factor;
            (*limb, carry) = (carry % LIMB, carry / LIMB);
        }
        limbs.extend((carry > 0).then_some(carry));
        left = left.saturating_sub(25);
    }
    (limbs.iter().rev().map(|limb| format!("{limb:018}")).collect(), exponent.min(0))
}

#[test]
fn on_and_beside_the_boundaries_between_results() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..4_000 {
        let (bits, lowest, highest) = rng.choice([(54, -1075, 970), (25, -150, 103)]).unwrap();
        let any = rng.i32(lowest..=highest);
        let exponent = rng.choice([lowest - 1, lowest, highest, any, any]).unwrap();
        let random = rng.u64(..1 << bits) | 1;
        let odd = rng.choice([1, (1 << bits) - 1, random, random >> (random % 24) | 1]).unwrap();
        let (digits, place) = exactly(odd, exponent);
        let tail = rng.usize(..900);
        let (head, last) = digits.split_at(digits.len() - 1);
        let lower = last.parse::<u8>().unwrap().saturating_sub(1);
        let exact = format!("{digits}e{place}");
        assert_eq!(Ok(c_scan::double(&mut exact.as_bytes()).value), exact.parse());
        assert_eq!(Ok(c_scan::single(&mut exact.as_bytes()).value), exact.parse());
        // glibc 2.36 loses the last bit of a subnormal that has one more than a normal number.
        if exponent >= lowest {
            compare(&exact);
        }
        compare(&format!("{digits}.{}1e{place}", "0".repeat(tail)));
        compare(&format!("{head}{lower}.{}e{place}", "9".repeat(tail)));
    }
}

#[test]
fn the_exponent_makes_up_for_many_zeros() {
    let zeros = "0".repeat(100_000);
    compare(&format!("0.{zeros}123e100003"));
    compare(&format!("123{zeros}e-100000"));
    compare(&format!("0x.{zeros}1p400004"));
    compare(&format!("{}e-100323", "9".repeat(100_000)));
}
