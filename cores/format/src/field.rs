//! How one conversion is padded to its width.

use crate::Error;
use crate::directive::{Count, Directive, Flags};
use crate::output::{Output, Sink};

/// A directive whose `*` arguments have been read.
#[derive(Default)]
pub(crate) struct Field {
    pub(crate) flags: Flags,
    pub(crate) width: u32,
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
    /// The zeros that its precision asks for.
    pub(crate) zeros: u32,
}

impl Field {
    /// Each `*` of `directive` must have been replaced.
    pub(crate) fn new(directive: &Directive) -> Result<Self, Error> {
        let number = |count: Count| match count {
            Count::Literal(number) if number > i32::MAX as u32 => Err(Error::Overflow),
            Count::Literal(number) => Ok(Some(number)),
            Count::Absent | Count::Argument(_) => Ok(None),
        };
        let (width, precision) =
            (number(directive.width)?.unwrap_or(0), number(directive.precision)?);
        Ok(Self { flags: directive.flags, width, precision, conversion: directive.conversion })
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

    /// The most characters of a string to take.
    pub(crate) fn limit(&self) -> usize {
        self.precision.map_or(usize::MAX, |precision| precision as usize)
    }

    /// Tells `out` what goes around a body of `length` characters.
    #[inline(always)]
    pub(crate) fn lay_out(&self, out: &mut Output<'_, impl Sink>, prefix: Prefix, length: usize) {
        let [signs, letters] = [prefix.sign, prefix.radix].map(|byte| u32::from(byte.is_some()));
        let room = self.width.saturating_sub(signs + 2 * letters + prefix.zeros);
        let padding = (room as usize).saturating_sub(length) as u32;
        let [spaces, zeros, trailing] = match () {
            () if self.flags.has(Flags::LEFT) => [0, 0, padding],
            () if self.flags.has(Flags::ZERO) && prefix.allows_zeros => [0, padding, 0],
            () => [padding, 0, 0],
        };
        out.leading = [
            (b' ', spaces),
            (prefix.sign.unwrap_or(0), signs),
            (b'0', letters),
            (prefix.radix.unwrap_or(0), letters),
            (b'0', zeros + prefix.zeros),
        ];
        out.trailing = trailing;
    }
}
