//! Cuts a format into plain text and directives.

use crate::Error;

/// The highest `n` of a `%n$`, as in glibc.
const MAX_POSITION: u32 = 4096;

/// Which argument to take: the one with this number, counted from 1, or [`NEXT`].
pub(crate) type Position = u32;
pub(crate) const NEXT: Position = 0;

/// The flags of a directive. One byte, because every `bool` would cost a GPU register.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags(u8);

impl Flags {
    pub(crate) const LEFT: Self = Self(1);
    pub(crate) const PLUS: Self = Self(2);
    pub(crate) const SPACE: Self = Self(4);
    pub(crate) const ALTERNATE: Self = Self(8);
    pub(crate) const ZERO: Self = Self(16);

    pub(crate) fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub(crate) fn with(self, flag: Self) -> Self {
        Self(self.0 | flag.0)
    }
}

/// A width or a precision, as written.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Absent,
    Literal(u32),
    Argument(Position),
}

pub(crate) struct Directive {
    pub(crate) position: Position,
    pub(crate) flags: Flags,
    pub(crate) width: Count,
    pub(crate) precision: Count,
    /// The size of the integer that the length modifier names.
    pub(crate) bits: u8,
    /// Whether a character or a string is of `wchar_t`.
    pub(crate) wide: bool,
    pub(crate) conversion: u8,
}

impl Directive {
    /// The size of the promoted argument. `long double` is `double` on both GPUs.
    pub(crate) fn argument_size(&self) -> usize {
        match self.conversion | 0x20 {
            b'c' => 4,
            b'b' | b'd' | b'i' | b'o' | b'u' | b'x' if self.bits <= 32 => 4,
            _ => 8,
        }
    }
}

pub(crate) enum Piece<'format> {
    Text(&'format [u8]),
    Directive(Directive),
}

pub(crate) struct Pieces<'format> {
    rest: &'format [u8],
}

impl<'format> Iterator for Pieces<'format> {
    type Item = Result<Piece<'format>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if *self.rest.first()? == b'%' {
            return Some(self.directive());
        }
        let length = self.rest.iter().take_while(|&&byte| byte != b'%').count();
        self.rest.split_off(..length).map(Piece::Text).map(Ok)
    }
}

impl<'format> Pieces<'format> {
    pub(crate) fn new(format: &'format [u8]) -> Self {
        Self { rest: format }
    }

    #[inline(never)]
    fn directive(&mut self) -> Result<Piece<'format>, Error> {
        let whole = self.rest;
        self.eat(b'%');
        let position = self.position()?;
        let flags = self.flags();
        let width = self.count(Count::Absent)?;
        let precision = if self.eat(b'.') { self.count(Count::Literal(0))? } else { Count::Absent };
        let bits = self.length_modifier()?;
        let conversion = *self.rest.split_off_first().ok_or(Error::InvalidFormat)?;
        let (conversion, bits) = match conversion {
            b'%' => return Ok(Piece::Text(b"%")),
            b'C' | b'S' | b'p' => (conversion | 0x20, 64),
            b'a' | b'b' | b'c' | b'd' | b'e' | b'f' | b'g' | b'i' | b'n' | b'o' | b's' | b'u'
            | b'x' | b'A' | b'B' | b'E' | b'F' | b'G' | b'X' => (conversion, bits),
            _ => return Ok(Piece::Text(&whole[..whole.len() - self.rest.len()])),
        };
        let wide = bits == 64;
        Ok(Piece::Directive(Directive {
            position,
            flags,
            width,
            precision,
            bits,
            wide,
            conversion,
        }))
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.rest.split_off_first().is_some()
    }

    /// Saturates, so that a number past `INT_MAX` stays past it.
    fn number(&mut self) -> Option<u32> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            number = Some(
                number.unwrap_or(0_u32).saturating_mul(10).saturating_add((digit - b'0').into()),
            );
            self.rest = rest;
        }
        number
    }

    fn position(&mut self) -> Result<Position, Error> {
        let before = self.rest;
        match self.number() {
            Some(position @ 1..) if self.eat(b'$') => {
                (position <= MAX_POSITION).then_some(position).ok_or(Error::InvalidFormat)
            }
            _ => {
                self.rest = before;
                Ok(NEXT)
            }
        }
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        while let [byte, rest @ ..] = self.rest {
            flags = match byte {
                b'-' => flags.with(Flags::LEFT),
                b'+' => flags.with(Flags::PLUS),
                b' ' => flags.with(Flags::SPACE),
                b'#' => flags.with(Flags::ALTERNATE),
                b'0' => flags.with(Flags::ZERO),
                // The C locale has no thousands separator.
                b'\'' => flags,
                _ => break,
            };
            self.rest = rest;
        }
        flags
    }

    fn count(&mut self, default: Count) -> Result<Count, Error> {
        if self.eat(b'*') {
            return self.position().map(Count::Argument);
        }
        Ok(self.number().map_or(default, Count::Literal))
    }

    fn length_modifier(&mut self) -> Result<u8, Error> {
        let (bits, rest) = match self.rest {
            [b'h', b'h', rest @ ..] => (8, rest),
            [b'h', rest @ ..] => (16, rest),
            [b'l', b'l', rest @ ..] | [b'l' | b'j' | b'z' | b't' | b'L' | b'q', rest @ ..] => {
                (64, rest)
            }
            [b'w', rest @ ..] => {
                self.rest = rest;
                // clang's `int_fastN_t` is `intN_t` on both GPUs.
                self.eat(b'f');
                match self.number() {
                    Some(bits @ (8 | 16 | 32 | 64)) => (bits as u8, self.rest),
                    _ => return Err(Error::InvalidFormat),
                }
            }
            rest => (32, rest),
        };
        self.rest = rest;
        Ok(bits)
    }
}
