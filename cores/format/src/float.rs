//! `%f`, `%e`, `%g` and `%a`.

use crate::decimal::Decimal;
use crate::directive::Flags;
use crate::field::{Field, Prefix};
use crate::output::{Output, Sink};

const FRACTION_BITS: u32 = 52;
const BIAS: i32 = 1023;
/// No double has a digit this many places behind its first one, or behind the point.
const EXACT_DIGITS: u32 = 1100;

/// A number that has been laid out. Its digits are named by their place, which is 0 before the point.
struct Number {
    decimal: Decimal,
    /// The place in `decimal` of the digit before the point.
    unit: i32,
    /// The digits of a `%a`, in place of those.
    hexadecimal: Option<u64>,
    /// The place of the next digit to write, and that of the last which may not be zero.
    next: i32,
    last: i32,
    point: bool,
    /// The zeros after those.
    zeros: u32,
}

#[inline(always)]
pub(crate) fn write(out: &mut Output<'_, impl Sink>, field: &Field, value: f64) {
    let mut number = Number {
        decimal: Decimal::ZERO,
        unit: 0,
        hexadecimal: None,
        next: -1,
        last: 0,
        point: false,
        zeros: 0,
    };
    number.prepare(out, field, value);
    out.begin_field();
    while number.next >= number.last {
        out.repeat(field.digit(number.digit()), 1);
        if number.next == 0 && number.point {
            out.repeat(b'.', 1);
        }
        number.next -= 1;
    }
    out.repeat(b'0', number.zeros as usize);
    out.put_held();
    out.end_field();
}

/// The shape of a finite number's text.
struct Shape {
    whole: u32,
    decimals: u32,
    exponent: Option<i32>,
}

impl Number {
    /// Lays `value` out, and has `out` hold what follows its digits.
    #[inline(always)]
    fn prepare(&mut self, out: &mut Output<'_, impl Sink>, field: &Field, value: f64) {
        let mut prefix = Prefix { sign: field.sign(value.is_sign_negative()), ..Prefix::default() };
        if !value.is_finite() {
            let name = if value.is_nan() { b"nan" } else { b"inf" };
            let length = out.hold(name.iter().rev().map(|&letter| field.cased(letter)));
            return field.lay_out(out, prefix, length);
        }
        let biased = (value.abs().to_bits() >> FRACTION_BITS) as i32;
        let fraction = value.to_bits() & ((1 << FRACTION_BITS) - 1);
        let mantissa = fraction | u64::from(biased != 0) << FRACTION_BITS;
        let exponent = if mantissa == 0 { 0 } else { biased.max(1) - BIAS };
        let is_hexadecimal = field.conversion | 0x20 == b'a';
        let Shape { whole, decimals, exponent } = if is_hexadecimal {
            self.set_hexadecimal(field, mantissa, exponent)
        } else {
            self.set_decimal(field, mantissa, exponent)
        };

        let computed = decimals.min(EXACT_DIGITS);
        (self.next, self.last) = (whole as i32 - 1, -(computed as i32));
        self.zeros = decimals - computed;
        self.point = decimals > 0 || field.flags.has(Flags::ALTERNATE);
        let (letter, least_digits) = if is_hexadecimal { (b'p', 1) } else { (b'e', 2) };
        let suffix = match exponent {
            Some(value) => out.hold(exponent_backwards(field.cased(letter), value, least_digits)),
            None => out.hold(core::iter::empty()),
        };
        (prefix.radix, prefix.allows_zeros) = (is_hexadecimal.then(|| field.cased(b'x')), true);
        let length = whole as usize + usize::from(self.point) + decimals as usize + suffix;
        field.lay_out(out, prefix, length);
    }

    fn set_decimal(&mut self, field: &Field, mantissa: u64, exponent: i32) -> Shape {
        let Self { decimal: digits, unit, .. } = self;
        digits.set(mantissa, exponent - FRACTION_BITS as i32);
        let style = field.conversion | 0x20;
        let precision = field.precision.unwrap_or(6);
        let precision = if style == b'g' { precision.saturating_sub(1) } else { precision };
        let origin = if style == b'f' { 0 } else { digits.first_place() };
        digits.round(origin - precision.min(EXACT_DIGITS) as i32);

        let first = digits.first_place();
        let fixed =
            style == b'f' || style == b'g' && (-4..=i64::from(precision)).contains(&first.into());
        *unit = if fixed { 0 } else { first };
        let decimals = match style {
            b'g' if field.flags.has(Flags::ALTERNATE) => {
                precision.wrapping_add_signed(*unit - first)
            }
            b'g' => (*unit - digits.last_place()).max(0) as u32,
            _ => precision,
        };
        let whole = (first.max(*unit) - *unit + 1) as u32;
        Shape { whole, decimals, exponent: (!fixed).then_some(first) }
    }

    fn set_hexadecimal(&mut self, field: &Field, mantissa: u64, exponent: i32) -> Shape {
        const DIGITS: u32 = FRACTION_BITS / 4;
        let needed = DIGITS.saturating_sub(mantissa.trailing_zeros() / 4);
        let decimals = field.precision.unwrap_or(needed);
        let dropped = 4 * DIGITS.saturating_sub(decimals);
        // Adding just under half, and the last kept bit, rounds ties to even.
        let half = 1 << dropped >> 1;
        let rounded =
            if dropped == 0 { mantissa } else { mantissa + half - 1 + (mantissa >> dropped & 1) };
        self.hexadecimal = Some(rounded);
        Shape { whole: 1, decimals, exponent: Some(exponent) }
    }

    /// The value of the next digit.
    fn digit(&self) -> u8 {
        match self.hexadecimal {
            None => self.decimal.digit(self.unit + self.next),
            Some(bits) => u32::try_from(FRACTION_BITS as i32 + 4 * self.next)
                .map_or(0, |shift| (bits >> shift) as u8 & 15),
        }
    }
}

/// The text of an exponent, from its last digit to its `letter`.
fn exponent_backwards(letter: u8, value: i32, mut least_digits: i32) -> impl Iterator<Item = u8> {
    let mut rest = value.unsigned_abs();
    let digits = core::iter::from_fn(move || {
        let digit = (rest != 0 || least_digits > 0).then_some(b'0' + (rest % 10) as u8);
        (rest, least_digits) = (rest / 10, least_digits - 1);
        digit
    });
    digits.chain([if value < 0 { b'-' } else { b'+' }, letter])
}
