//! `%f`, `%e`, `%g` and `%a`.

use crate::decimal::Decimal;
use crate::directive::Flags;
use crate::field::{Field, Output, Prefix, Sink};

const FRACTION_BITS: u32 = 52;
const BIAS: i32 = 1023;
/// No double has a digit this many places behind its first one, or behind the point.
const EXACT_DIGITS: u32 = 1100;

#[inline(never)]
pub(crate) fn write(out: &mut Output<'_, impl Sink>, field: &Field, value: f64) {
    let sign = field.sign(value.is_sign_negative());
    if !value.is_finite() {
        let name = if value.is_nan() { b"nan" } else { b"inf" }.map(|letter| field.cased(letter));
        return field.write(out, Prefix { sign, ..Prefix::default() }, 3, |out| out.put(&name));
    }
    let biased = (value.abs().to_bits() >> FRACTION_BITS) as i32;
    let fraction = value.to_bits() & ((1 << FRACTION_BITS) - 1);
    let mantissa = fraction | u64::from(biased != 0) << FRACTION_BITS;
    let exponent = if mantissa == 0 { 0 } else { biased.max(1) - BIAS };
    let prefix = Prefix { sign, radix: None, allows_zeros: true };
    if field.conversion | 0x20 == b'a' {
        hexadecimal(
            out,
            field,
            Prefix { radix: Some(field.cased(b'x')), ..prefix },
            mantissa,
            exponent,
        );
    } else {
        let mut digits = Decimal::ZERO;
        digits.set(mantissa, exponent - FRACTION_BITS as i32);
        decimal(out, field, prefix, &mut digits);
    }
}

fn decimal(out: &mut Output<'_, impl Sink>, field: &Field, prefix: Prefix, digits: &mut Decimal) {
    let style = field.conversion | 0x20;
    let precision = field.precision.unwrap_or(6);
    let precision = if style == b'g' { precision.saturating_sub(1) } else { precision };
    let origin = if style == b'f' { 0 } else { digits.first_place() };
    digits.round(origin - precision.min(EXACT_DIGITS) as i32);

    let first = digits.first_place();
    let fixed =
        style == b'f' || style == b'g' && (-4..=i64::from(precision)).contains(&first.into());
    // The place of the digit before the point.
    let unit = if fixed { 0 } else { first };
    let decimals = match style {
        b'g' if field.flags.has(Flags::ALTERNATE) => precision.wrapping_add_signed(unit - first),
        b'g' => (unit - digits.last_place()).max(0) as u32,
        _ => precision,
    };
    let number = Number {
        whole: (first.max(unit) - unit + 1) as u32,
        decimals,
        exponent: (!fixed).then_some(Exponent { letter: b'e', value: first, least_digits: 2 }),
    };
    number.write(out, field, prefix, |place| digits.digit(unit + place));
}

fn hexadecimal(
    out: &mut Output<'_, impl Sink>,
    field: &Field,
    prefix: Prefix,
    mantissa: u64,
    exponent: i32,
) {
    const DIGITS: u32 = FRACTION_BITS / 4;
    let decimals = field.precision.unwrap_or(DIGITS.saturating_sub(mantissa.trailing_zeros() / 4));
    let dropped = 4 * DIGITS.saturating_sub(decimals);
    // Adding just under half, and the last kept bit, rounds ties to even.
    let half = 1 << dropped >> 1;
    let rounded =
        if dropped == 0 { mantissa } else { mantissa + half - 1 + (mantissa >> dropped & 1) };
    let exponent = Some(Exponent { letter: b'p', value: exponent, least_digits: 1 });
    Number { whole: 1, decimals, exponent }.write(out, field, prefix, |place| {
        u32::try_from(FRACTION_BITS as i32 + 4 * place)
            .map_or(0, |shift| (rounded >> shift) as u8 & 15)
    });
}

/// The shape of a finite number's text.
struct Number {
    whole: u32,
    decimals: u32,
    exponent: Option<Exponent>,
}

#[derive(Clone, Copy)]
struct Exponent {
    letter: u8,
    value: i32,
    least_digits: u32,
}

impl Number {
    /// `digit` gives the digit at a place, counted from 0 for the one before the point.
    fn write(
        &self,
        out: &mut Output<'_, impl Sink>,
        field: &Field,
        prefix: Prefix,
        digit: impl Fn(i32) -> u8,
    ) {
        let point = self.decimals > 0 || field.flags.has(Flags::ALTERNATE);
        let length = self.whole as usize
            + usize::from(point)
            + self.decimals as usize
            + self.exponent.map_or(0, |exponent| 2 + exponent.digits() as usize);
        field.write(out, prefix, length, |out| {
            let computed = self.decimals.min(EXACT_DIGITS);
            for place in (-(computed as i32)..self.whole as i32).rev() {
                out.repeat(field.digit(digit(place)), 1);
                if place == 0 && point {
                    out.repeat(b'.', 1);
                }
            }
            out.repeat(b'0', (self.decimals - computed) as usize);
            if let Some(exponent) = self.exponent {
                exponent.write(out, field);
            }
        });
    }
}

impl Exponent {
    fn digits(self) -> u32 {
        (self.value.unsigned_abs().checked_ilog10().unwrap_or(0) + 1).max(self.least_digits)
    }

    #[inline(never)]
    fn write(self, out: &mut Output<'_, impl Sink>, field: &Field) {
        out.put(&[field.cased(self.letter), if self.value < 0 { b'-' } else { b'+' }]);
        let value = self.value.unsigned_abs();
        let digits =
            [value / 1000, value / 100, value / 10, value].map(|part| b'0' + (part % 10) as u8);
        out.put(digits.get(4 - self.digits() as usize..).unwrap_or_default());
    }
}
