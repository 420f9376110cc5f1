//! Floating numbers (C23 7.24.1.5), correctly rounded at any length.

use crate::big::Big;
use crate::rounding::{Rounded, Type};
use crate::source::{Cursor, Source};
use crate::{Parsed, Standard, integer};

/// No boundary between two results has more than 769 significant digits, so of the digits after
/// these it only matters whether one is not zero.
const DECIMAL_DIGITS: u32 = 774;
/// Enough for 64 bits, even if the first digit is 1.
const HEXADECIMAL_DIGITS: u32 = 17;

/// Reads white space and a `double`.
pub fn double(source: &mut impl Source) -> Parsed<f64> {
    let Parsed { value, length, out_of_range } = parse(source, Type::Double);
    Parsed { value: f64::from_bits(value), length, out_of_range }
}

/// Reads white space and a `float`.
pub fn single(source: &mut impl Source) -> Parsed<f32> {
    let Parsed { value, length, out_of_range } = parse(source, Type::Single);
    Parsed { value: f32::from_bits(value as u32), length, out_of_range }
}

fn parse(source: &mut impl Source, target: Type) -> Parsed<u64> {
    let mut cursor = Cursor::new(source);
    cursor.skip_space();
    read(&mut cursor, target)
}

/// Returns the bits of the number.
#[inline(never)]
pub(crate) fn read(cursor: &mut Cursor<'_, impl Source>, target: Type) -> Parsed<u64> {
    let negative = cursor.sign();
    let Rounded { bits, out_of_range } = match cursor.peek() | 0x20 {
        0x69 => infinity(cursor, target),
        0x6E => not_a_number(cursor, target),
        _ => finite(cursor, target),
    }
    .unwrap_or(Rounded::exact(0));
    let length = cursor.accepted;
    let sign = if negative && length > 0 { target.sign_bit() } else { 0 };
    Parsed { value: sign | bits, length, out_of_range }
}

fn infinity(cursor: &mut Cursor<'_, impl Source>, target: Type) -> Option<Rounded> {
    cursor.accept_word(b"inf").then_some(())?;
    cursor.accept_word(b"inity");
    Some(Rounded::exact(target.infinity()))
}

fn not_a_number(cursor: &mut Cursor<'_, impl Source>, target: Type) -> Option<Rounded> {
    cursor.accept_word(b"nan").then_some(())?;
    let mut payload = 0;
    if cursor.eat(b'(') {
        let bare = cursor.accepted;
        let number = integer::magnitude(cursor, 0, Standard::C17).unsigned();
        while cursor.digit(36).is_some() || cursor.eat(b'_') {}
        let only_a_number = cursor.taken == number.length;
        cursor.accepted = bare;
        if cursor.accept_word(b")") && only_a_number {
            payload = number.value;
        }
    }
    Some(Rounded::exact(target.quiet_nan(payload)))
}

fn finite(cursor: &mut Cursor<'_, impl Source>, target: Type) -> Option<Rounded> {
    let mut number = Big::ZERO;
    let digits = significand(cursor, &mut number)?;
    let hexadecimal = digits.radix == 16;
    let exponent = exponent(cursor, if hexadecimal { b'p' } else { b'e' });
    if digits.kept == 0 {
        return Some(Rounded::exact(0));
    }
    let place = exponent + digits.place * if hexadecimal { 4 } else { 1 };
    let place = place.clamp(i16::MIN.into(), i16::MAX.into()) as i32;
    let twos = match place + digits.kept as i32 {
        _ if hexadecimal => place,
        ..=-324 => return Some(Rounded::UNDERFLOW),
        310.. => return Some(target.overflow()),
        _ => place + number.scale_by_fives(place),
    };
    let (mantissa, first) = number.leading_bits();
    Some(target.round(mantissa, first + twos))
}

/// What stands before the exponent.
struct Digits {
    radix: u32,
    /// How many are in the number, from the first that is not zero.
    kept: u32,
    /// The last of those is worth `radix^place`.
    place: i64,
}

/// Reads the digits into `number`, or returns `None` if there are none.
fn significand(cursor: &mut Cursor<'_, impl Source>, number: &mut Big) -> Option<Digits> {
    let mut any = cursor.accept_word(b"0");
    let (radix, most) = if any && cursor.eat(b'x') {
        any = false;
        (16, HEXADECIMAL_DIGITS)
    } else {
        (10, DECIMAL_DIGITS)
    };
    let mut digits = Digits { radix, kept: 0, place: 0 };
    let mut after_point = false;
    // Digits gather in one word before they join the number.
    let (mut word, mut scale) = (0, 1);
    loop {
        if let Some(digit) = cursor.digit(radix) {
            any = true;
            digits.place -= i64::from(after_point);
            if digits.kept == most {
                digits.place += 1;
                number.inexact |= digit != 0;
            } else if digits.kept > 0 || digit != 0 {
                digits.kept += 1;
                (word, scale) = (word * radix + digit, scale * radix);
                if scale > u32::MAX / 16 {
                    number.multiply_add(scale, word);
                    (word, scale) = (0, 1);
                }
            }
        } else if !after_point && cursor.eat(b'.') {
            after_point = true;
        } else {
            break;
        }
    }
    number.multiply_add(scale, word);
    any.then(|| cursor.accept()).map(|()| digits)
}

/// Stops growing at a size that no run of digits in memory can make up for.
fn exponent(cursor: &mut Cursor<'_, impl Source>, letter: u8) -> i64 {
    if !cursor.eat(letter) {
        return 0;
    }
    let negative = cursor.sign();
    let mut exponent = 0;
    while let Some(digit) = cursor.digit(10) {
        exponent = (exponent * 10 + i64::from(digit)).min(1 << 56);
        cursor.accept();
    }
    if negative { -exponent } else { exponent }
}
