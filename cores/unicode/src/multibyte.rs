//! The state machines behind `mbrtowc`, `wcrtomb` and their kin in `uchar.h`.

use core::mem;
use core::ops::Deref;

use crate::Encoding;

/// `EILSEQ`: the input is no character of the locale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Illegal;

/// The bytes of one character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bytes {
    bytes: [u8; 4],
    length: u8,
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.get(..self.length.into()).unwrap_or_default()
    }
}

impl Bytes {
    fn of(character: char) -> Self {
        let mut bytes = [0; 4];
        let length = character.encode_utf8(&mut bytes).len() as u8;
        Self { bytes, length }
    }
}

impl Encoding {
    /// The multibyte form of `wide`.
    pub fn encode(self, wide: u32) -> Result<Bytes, Illegal> {
        self.character(wide).map(Bytes::of).ok_or(Illegal)
    }
}

/// The code units on the wide side of a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `char8_t`.
    Utf8,
    /// `char16_t`.
    Utf16,
    /// `char32_t` and `wchar_t`.
    Utf32,
}

/// What [`State::decode`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoded {
    /// A character is complete.
    First {
        /// Its first code unit.
        unit: u32,
        /// How many bytes this call took.
        length: usize,
    },
    /// A further code unit of the last character. No byte was taken.
    Further(u32),
    /// All the bytes were taken, and a character may yet come of them.
    Incomplete,
}

/// `mbstate_t`. All zeros is the initial state, and no bit pattern can cause a panic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct State {
    /// The bits of a character so far. If no bytes are `missing`: a high surrogate that awaits its
    /// partner, or the code units still to hand out, the next in the low bits.
    value: u32,
    missing: u16,
    /// The length of the whole sequence.
    length: u16,
}

impl State {
    /// Between characters.
    pub const INITIAL: Self = Self { value: 0, missing: 0, length: 0 };

    /// Takes one byte, and returns the character that it completes. An error resets the state.
    pub fn push(&mut self, encoding: Encoding, byte: u8) -> Result<Option<u32>, Illegal> {
        let before = mem::take(self);
        let after = match (before.missing, byte.leading_ones() as u16) {
            (0, 0) => return Ok(Some(byte.into())),
            (0, length @ 2..=4) if encoding == Encoding::Utf8 => {
                Self { value: u32::from(byte) & 0x7F >> length, missing: length - 1, length }
            }
            (missing @ 1..=3, 1) => Self {
                value: before.value << 6 | u32::from(byte & 0x3F),
                missing: missing - 1,
                ..before
            },
            _ => return Err(Illegal),
        };
        if !after.can_become_a_character() {
            return Err(Illegal);
        }
        if after.missing == 0 {
            return Ok(Some(after.value));
        }
        *self = after;
        Ok(None)
    }

    /// Whether some ending avoids an overlong form, a surrogate and a value past U+10FFFF.
    fn can_become_a_character(self) -> bool {
        let unknown = 6 * self.missing;
        let lowest = self.value << unknown;
        let highest = lowest | ((1 << unknown) - 1);
        let needs_this_length = match self.length {
            2 => 0x80,
            3 => 0x800,
            _ => 0x1_0000,
        };
        highest >= needs_this_length && char::from_u32(lowest).is_some()
    }

    /// Takes from `bytes` as many as the next code unit needs.
    pub fn decode(
        &mut self,
        encoding: Encoding,
        form: Form,
        bytes: impl IntoIterator<Item = u8>,
    ) -> Result<Decoded, Illegal> {
        if self.missing == 0 && self.value != 0 && form != Form::Utf32 {
            return Ok(Decoded::Further(self.hand_out(form)));
        }
        for (byte, length) in bytes.into_iter().zip(1..) {
            if let Some(wide) = self.push(encoding, byte)? {
                self.value = match form {
                    Form::Utf8 => u32::from_le_bytes(Encoding::Utf8.encode(wide)?.bytes),
                    Form::Utf16 if wide > 0xFFFF => {
                        (0xD7C0 + (wide >> 10)) | (0xDC00 | wide & 0x3FF) << 16
                    }
                    _ => wide,
                };
                return Ok(Decoded::First { unit: self.hand_out(form), length });
            }
        }
        Ok(Decoded::Incomplete)
    }

    fn hand_out(&mut self, form: Form) -> u32 {
        let unit;
        (unit, self.value) = match form {
            Form::Utf8 => (self.value & 0xFF, self.value >> 8),
            Form::Utf16 => (self.value & 0xFFFF, self.value >> 16),
            Form::Utf32 => (self.value, 0),
        };
        unit
    }

    /// Takes one code unit, and returns the bytes of the character that it completes, or none.
    pub fn encode(&mut self, encoding: Encoding, form: Form, unit: u32) -> Result<Bytes, Illegal> {
        let wide = match form {
            Form::Utf8 => self.push(Encoding::Utf8, unit as u8)?,
            Form::Utf16 => match (mem::take(self).value, unit) {
                (0, 0xD800..0xDC00) => {
                    self.value = unit;
                    None
                }
                // A null character returns to the initial state from any other.
                (0, _) | (_, 0) => Some(unit),
                (high @ 0xD800..0xDC00, 0xDC00..0xE000) => {
                    Some((high - 0xD7C0) << 10 | unit & 0x3FF)
                }
                _ => return Err(Illegal),
            },
            Form::Utf32 => {
                *self = Self::INITIAL;
                Some(unit)
            }
        };
        wide.map_or(Ok(Bytes::default()), |wide| encoding.encode(wide))
    }
}
