//! Where text goes, and how one conversion is padded to its width.

use crate::Error;
use crate::directive::{Directive, Flags, Position};

/// A destination for text.
pub trait Sink {
    /// Appends `bytes`.
    fn put(&mut self, bytes: &[u8]);
    /// Appends `count` copies of `byte`.
    fn repeat(&mut self, byte: u8, count: usize);
}

/// A destination for wide text. The bytes that it gets as a [`Sink`] are ASCII characters.
pub trait WideSink: Sink {
    /// Appends `character`.
    fn put_wide(&mut self, character: u32);
}

/// A sink, and the length of what it has been given.
pub(crate) struct Output<'a, S> {
    sink: &'a mut S,
    length: usize,
}

impl<'a, S: Sink> Output<'a, S> {
    pub(crate) fn new(sink: &'a mut S) -> Self {
        Self { sink, length: 0 }
    }

    pub(crate) fn length(&self) -> Result<i32, Error> {
        self.length.try_into().map_err(|_| Error::Overflow)
    }

    #[inline(never)]
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.length += bytes.len();
        self.sink.put(bytes);
    }

    #[inline(never)]
    pub(crate) fn repeat(&mut self, byte: u8, count: usize) {
        self.length += count;
        self.sink.repeat(byte, count);
    }
}

impl<S: WideSink> Output<'_, S> {
    #[inline(never)]
    pub(crate) fn put_wide(&mut self, character: u32) {
        self.length += 1;
        self.sink.put_wide(character);
    }
}

/// A directive whose `*` arguments have been read.
pub(crate) struct Field {
    pub(crate) flags: Flags,
    width: u32,
    pub(crate) precision: Option<u32>,
    pub(crate) conversion: u8,
}

/// What stands between a field's padding and its digits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefix {
    pub(crate) sign: Option<u8>,
    /// The letter of a `0x` or a `0b`.
    pub(crate) radix: Option<u8>,
    /// Whether the `0` flag applies to this value.
    pub(crate) allows_zeros: bool,
}

impl Field {
    pub(crate) fn new(
        directive: &Directive,
        mut read: impl FnMut(Position) -> i32,
    ) -> Result<Self, Error> {
        let width = directive.width.resolve(&mut read).unwrap_or(0);
        let precision = directive.precision.resolve(&mut read).unwrap_or(-1);
        if width.abs().max(precision) > i32::MAX.into() {
            return Err(Error::Overflow);
        }
        Ok(Self {
            flags: if width < 0 { directive.flags.with(Flags::LEFT) } else { directive.flags },
            width: width.unsigned_abs() as u32,
            precision: precision.try_into().ok(),
            conversion: directive.conversion,
        })
    }

    /// `letter`, a lower-case one, in the case of the conversion.
    pub(crate) fn cased(&self, letter: u8) -> u8 {
        letter & (self.conversion | !0x20)
    }

    /// The character for a digit of any radix up to 16.
    pub(crate) fn digit(&self, value: u8) -> u8 {
        if value < 10 { b'0' + value } else { self.cased(b'a' + value - 10) }
    }

    pub(crate) fn sign(&self, negative: bool) -> Option<u8> {
        match () {
            () if negative => Some(b'-'),
            () if self.flags.has(Flags::PLUS) => Some(b'+'),
            () => self.flags.has(Flags::SPACE).then_some(b' '),
        }
    }

    /// Writes `prefix` and the `length` bytes of `body`, padded to the width.
    pub(crate) fn write<S: Sink>(
        &self,
        out: &mut Output<'_, S>,
        prefix: Prefix,
        length: usize,
        body: impl FnOnce(&mut Output<'_, S>),
    ) {
        let trailing = self.begin(out, prefix, length);
        body(out);
        if trailing > 0 {
            out.repeat(b' ', trailing);
        }
    }

    /// Writes what precedes the body, and returns the padding that follows it.
    #[inline(never)]
    fn begin(&self, out: &mut Output<'_, impl Sink>, prefix: Prefix, length: usize) -> usize {
        let length =
            length + usize::from(prefix.sign.is_some()) + 2 * usize::from(prefix.radix.is_some());
        let padding = (self.width as usize).saturating_sub(length);
        let left = self.flags.has(Flags::LEFT);
        let zeros = !left && prefix.allows_zeros && self.flags.has(Flags::ZERO);
        if !left && !zeros && padding > 0 {
            out.repeat(b' ', padding);
        }
        if let Some(sign) = prefix.sign {
            out.repeat(sign, 1);
        }
        if let Some(letter) = prefix.radix {
            out.put(&[b'0', letter]);
        }
        if zeros {
            out.repeat(b'0', padding);
        }
        if left { padding } else { 0 }
    }
}
