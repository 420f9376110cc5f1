//! Integers in any base (C23 7.24.1.7).

use crate::Parsed;
use crate::source::{Cursor, Source};

/// Which standard's integers to read. They differ in one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// `0b1` is a zero and some letters.
    C17,
    /// `0b1` is binary, in base 0 and base 2.
    C23,
}

/// An integer that has no type yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Integer {
    magnitude: u64,
    length: usize,
    negative: bool,
    overflow: bool,
}

impl Integer {
    /// As `strtol` returns it.
    pub fn signed(self) -> Parsed<i64> {
        let most = i64::MAX as u64 + u64::from(self.negative);
        let out_of_range = self.overflow || self.magnitude > most;
        let value = self.with_sign(if out_of_range { most } else { self.magnitude }) as i64;
        Parsed { value, length: self.length, out_of_range }
    }

    /// As `strtoul` returns it: a negative number wraps.
    pub fn unsigned(self) -> Parsed<u64> {
        let value = if self.overflow { u64::MAX } else { self.with_sign(self.magnitude) };
        Parsed { value, length: self.length, out_of_range: self.overflow }
    }

    fn with_sign(self, magnitude: u64) -> u64 {
        if self.negative { magnitude.wrapping_neg() } else { magnitude }
    }
}

/// Reads white space and an integer, or returns `None` unless `base` is 0 or from 2 to 36.
pub fn integer(source: &mut impl Source, base: i32, standard: Standard) -> Option<Integer> {
    matches!(base, 0 | 2..=36).then(|| {
        let mut cursor = Cursor::new(source);
        cursor.skip_space();
        read(&mut cursor, base as u32, standard)
    })
}

pub(crate) fn read(cursor: &mut Cursor<'_, impl Source>, base: u32, standard: Standard) -> Integer {
    let negative = cursor.sign();
    Integer { negative, ..magnitude(cursor, base, standard) }
}

pub(crate) fn magnitude(
    cursor: &mut Cursor<'_, impl Source>,
    base: u32,
    standard: Standard,
) -> Integer {
    let mut radix = if base == 0 { 10 } else { base };
    if cursor.eat(b'0') {
        cursor.accept();
        radix = match base {
            0 | 16 if cursor.eat(b'x') => 16,
            0 | 2 if standard == Standard::C23 && cursor.eat(b'b') => 2,
            0 => 8,
            _ => base,
        };
    }
    let mut number = Integer::default();
    while let Some(digit) = cursor.digit(radix) {
        let (shifted, high) = number.magnitude.carrying_mul(radix.into(), digit.into());
        number.magnitude = shifted;
        number.overflow |= high != 0;
        cursor.accept();
    }
    Integer { length: cursor.accepted, ..number }
}
