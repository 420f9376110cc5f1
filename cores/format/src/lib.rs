//! The engine behind the `printf` and `wprintf` families (C23 7.23.6.1), for the GPUs' ABI.
//!
//! The device library formats with it, and the server uses it for programs that ask the host to.
//! It needs no heap. Floats are exact at any precision, and where the standard leaves a choice the
//! output is glibc's.
#![no_std]
#![forbid(unsafe_code)]

mod arguments;
mod decimal;
mod directive;
mod field;
mod float;
mod integer;
mod text;

pub use arguments::{Alignment, Arguments};
pub use c_unicode::Encoding;
pub use field::{Sink, WideSink};

use arguments::Reader;
use directive::{NEXT, Piece, Pieces};
use field::{Field, Output};
use text::Unit;

/// Why a call of `printf` fails. The text before the cause has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The format ends inside a directive, or names an impossible argument or bit width.
    InvalidFormat,
    /// A width, a precision or the whole text exceeds `INT_MAX`.
    Overflow,
    /// A character is not in the locale.
    Encoding,
}

/// Writes the text that `format` describes to `sink`, and returns its length.
pub fn format(
    sink: &mut impl Sink,
    format: &[u8],
    arguments: &mut impl Arguments,
) -> Result<i32, Error> {
    Call::new(sink, format, arguments).finish()
}

/// As [`format`], but links none of the code for floats. A float's directive is an invalid format.
pub fn format_without_floats(
    sink: &mut impl Sink,
    format: &[u8],
    arguments: &mut impl Arguments,
) -> Result<i32, Error> {
    let mut call = Call::new(sink, format, arguments);
    match call.run_to_float()? {
        Some(_) => Err(Error::InvalidFormat),
        None => call.out.length(),
    }
}

/// As [`format`], for the `wprintf` family. Widths and the length count wide characters.
pub fn format_wide(
    sink: &mut impl WideSink,
    format: &[u32],
    arguments: &mut impl Arguments,
) -> Result<i32, Error> {
    Call::new(sink, format, arguments).finish()
}

/// `strfromd`: as [`format`], where `format` is one directive for `value` with no `*` or `$`.
pub fn format_float(sink: &mut impl Sink, format: &[u8], value: f64) -> Result<i32, Error> {
    let mut pieces = Pieces::new(format);
    let (Some(Ok(Piece::Directive(directive))), None) = (pieces.next(), pieces.next()) else {
        return Err(Error::InvalidFormat);
    };
    let mut alone = directive.is_float() && directive.position == NEXT;
    let field = Field::new(&directive, |_| {
        alone = false;
        0
    })?;
    if !alone {
        return Err(Error::InvalidFormat);
    }
    let mut out = Output::new(sink);
    float::write(&mut out, &field, value);
    out.length()
}

struct Call<'a, U, S, A> {
    out: Output<'a, S>,
    pieces: Pieces<'a, U>,
    reader: Reader<'a, U, A>,
}

impl<'a, U: Unit<S>, S: Sink, A: Arguments> Call<'a, U, S, A> {
    fn new(sink: &'a mut S, format: &'a [U], arguments: &'a mut A) -> Self {
        let reader = Reader::new(format, arguments);
        Self { out: Output::new(sink), pieces: Pieces::new(format), reader }
    }

    fn finish(mut self) -> Result<i32, Error> {
        while let Some((field, value)) = self.run_to_float()? {
            float::write(&mut self.out, &field, value);
        }
        self.out.length()
    }

    /// Leaves each float to the caller. So the entry points with and without floats share this
    /// code, and the floats' registers do not come on top of its own.
    #[inline(never)]
    fn run_to_float(&mut self) -> Result<Option<(Field, f64)>, Error> {
        let Self { out, pieces, reader } = self;
        for piece in pieces {
            let written = out.length()?;
            let directive = match piece? {
                Piece::Directive(directive) => directive,
                Piece::Text(text) => {
                    U::put(out, text);
                    continue;
                }
            };
            let field = Field::new(&directive, |position| reader.read(position, 4) as i32)?;
            if directive.conversion == b'm' {
                text::limited(out, &field, reader.arguments.error_text());
                continue;
            }
            let value = reader.read(directive.position, directive.argument_size());
            let arguments = &mut *reader.arguments;
            match directive.conversion {
                _ if directive.is_float() => return Ok(Some((field, f64::from_bits(value)))),
                b'c' => U::character(out, &field, value as u32, directive.wide, arguments)?,
                b's' if value == 0 => text::null_string(out, &field),
                b's' => U::string(out, &field, value, directive.wide, arguments)?,
                b'p' if value == 0 => text::plain(out, &field, b"(nil)"),
                b'n' => arguments.store_count(value, directive.bits / 8, written),
                _ => integer::write(out, &field, value, directive.bits),
            }
        }
        Ok(None)
    }
}
