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
#[derive(Clone, Copy, Default)]
pub(crate) enum Count {
    #[default]
    Absent,
    Literal(u32),
    Argument(Position),
}

#[derive(Default)]
pub(crate) struct Directive {
    pub(crate) position: Position,
    pub(crate) flags: Flags,
    pub(crate) width: Count,
    pub(crate) precision: Count,
    /// The size of the integer that the length modifier names.
    pub(crate) bits: u8,
    pub(crate) conversion: u8,
}

impl Directive {
    pub(crate) fn is_float(&self) -> bool {
        matches!(self.conversion | 0x20, b'a' | b'e' | b'f' | b'g')
    }

    /// Which argument it takes first.
    pub(crate) fn first_position(&self) -> Position {
        match (self.width, self.precision) {
            (Count::Argument(position), _) | (_, Count::Argument(position)) => position,
            _ if self.conversion == b'm' => NEXT,
            _ => self.position,
        }
    }

    /// Whether a character or a string is of `wchar_t`.
    pub(crate) fn is_wide(&self) -> bool {
        self.bits == 64
    }

    /// The size of the promoted argument. `long double` is `double` on both GPUs.
    pub(crate) fn argument_size(&self) -> usize {
        match self.conversion | 0x20 {
            b'c' => 4,
            b'b' | b'd' | b'i' | b'o' | b'u' | b'x' if self.bits <= 32 => 4,
            _ => 8,
        }
    }
}

/// What [`Pieces::next`] has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Piece {
    Text,
    Directive,
    Invalid,
    End,
}

/// A place in a format, and the piece before it. `U` is a byte or a wide character.
pub(crate) struct Pieces<'format, U> {
    rest: &'format [U],
    pub(crate) text: &'format [U],
    pub(crate) directive: Directive,
}

impl<'format, U: Copy + Into<u32>> Pieces<'format, U> {
    pub(crate) fn new(format: &'format [U]) -> Self {
        Self { rest: format, text: &[], directive: Directive::default() }
    }

    pub(crate) fn restart(&mut self, format: &'format [U]) {
        self.rest = format;
    }

    #[inline(never)]
    pub(crate) fn next(&mut self) -> Piece {
        match self.peek() {
            None => Piece::End,
            Some(b'%') => self.read_directive().unwrap_or(Piece::Invalid),
            Some(_) => {
                let plain = self.rest.iter().take_while(|&&unit| unit.into() != b'%'.into());
                self.text = self.rest.split_off(..plain.count()).unwrap_or_default();
                Piece::Text
            }
        }
    }

    fn read_directive(&mut self) -> Result<Piece, Error> {
        self.text = self.rest;
        self.advance();
        self.directive.position = self.position()?;
        self.directive.flags = self.flags();
        self.directive.width = self.count(Count::Absent)?;
        self.directive.precision =
            if self.eat(b'.') { self.count(Count::Literal(0))? } else { Count::Absent };
        let bits = self.length_modifier()?;
        let conversion = self.peek().ok_or(Error::InvalidFormat)?;
        self.advance();
        (self.directive.conversion, self.directive.bits) = match conversion {
            b'C' | b'S' | b'p' => (conversion | 0x20, 64),
            b'a'..=b'g' | b'i' | b'm' | b'n' | b'o' | b's' | b'u' | b'x' => (conversion, bits),
            b'A' | b'B' | b'E' | b'F' | b'G' | b'X' => (conversion, bits),
            _ => {
                let length = if conversion == b'%' { 1 } else { self.text.len() - self.rest.len() };
                self.text = self.text.get(..length).unwrap_or_default();
                return Ok(Piece::Text);
            }
        };
        Ok(Piece::Directive)
    }

    /// A character outside ASCII stays outside it.
    fn peek(&self) -> Option<u8> {
        self.rest.first().map(|&unit| unit.into().min(0xFF) as u8)
    }

    fn advance(&mut self) {
        self.rest.split_off_first();
    }

    fn eat(&mut self, byte: u8) -> bool {
        (self.peek() == Some(byte)).then(|| self.advance()).is_some()
    }

    /// Saturates, so that a number past `INT_MAX` stays past it.
    fn number(&mut self) -> Option<u32> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = Some(
                number.unwrap_or(0_u32).saturating_mul(10).saturating_add((digit - b'0').into()),
            );
            self.advance();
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
        while let Some(byte) = self.peek() {
            flags = match byte {
                b'-' => flags.with(Flags::LEFT),
                b'+' => flags.with(Flags::PLUS),
                b' ' => flags.with(Flags::SPACE),
                b'#' => flags.with(Flags::ALTERNATE),
                b'0' => flags.with(Flags::ZERO),
                // Our locales have no thousands separator, and no digits of their own.
                b'\'' | b'I' => flags,
                _ => break,
            };
            self.advance();
        }
        flags
    }

    #[inline(always)]
    fn count(&mut self, default: Count) -> Result<Count, Error> {
        if self.eat(b'*') {
            return self.position().map(Count::Argument);
        }
        Ok(self.number().map_or(default, Count::Literal))
    }

    fn length_modifier(&mut self) -> Result<u8, Error> {
        let Some(letter @ (b'h' | b'l' | b'j' | b'z' | b'Z' | b't' | b'L' | b'q' | b'w')) =
            self.peek()
        else {
            return Ok(32);
        };
        self.advance();
        let doubled = matches!(letter, b'h' | b'l') && self.eat(letter);
        match letter {
            b'h' => Ok(if doubled { 8 } else { 16 }),
            b'w' => {
                // clang's `int_fastN_t` is `intN_t` on both GPUs.
                self.eat(b'f');
                match self.number() {
                    Some(bits @ (8 | 16 | 32 | 64)) => Ok(bits as u8),
                    _ => Err(Error::InvalidFormat),
                }
            }
            _ => Ok(64),
        }
    }
}
