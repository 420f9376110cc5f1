//! The engine behind the `printf` family (C23 7.23.6.1), for the GPUs' ABI.
//!
//! The device library formats with it, and the server uses it for programs that ask the host to.
//! It needs no heap. Floats are exact at any precision, and where the standard leaves a choice the
//! output is glibc's in the C locale.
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
pub use field::Sink;

use arguments::Reader;
use directive::{Directive, Piece, Pieces};
use field::{Field, Output};

/// Why a call of `printf` fails. The text before the cause has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The format ends inside a directive, or names an impossible argument or bit width.
    InvalidFormat,
    /// A width, a precision or the whole text exceeds `INT_MAX`.
    Overflow,
    /// A wide character is not in the C locale.
    Encoding,
}

/// Writes the text that `format` describes to `sink`, and returns its length.
pub fn format(
    sink: &mut impl Sink,
    format: &[u8],
    arguments: &mut impl Arguments,
) -> Result<i32, Error> {
    let mut out = Output::new(sink);
    let mut reader = Reader::new(format, arguments);
    for piece in Pieces::new(format) {
        match piece? {
            Piece::Text(text) => out.put(text),
            Piece::Directive(directive) => convert(&mut out, &directive, &mut reader)?,
        }
        out.length()?;
    }
    out.length()
}

fn convert(
    out: &mut Output<'_, impl Sink>,
    directive: &Directive,
    reader: &mut Reader<'_, impl Arguments>,
) -> Result<(), Error> {
    let field = Field::new(directive, |position| reader.read(position, 4) as i32)?;
    let value = reader.read(directive.position, directive.argument_size());
    match directive.conversion | 0x20 {
        b'a' | b'e' | b'f' | b'g' => float::write(out, &field, f64::from_bits(value)),
        b'c' => text::character(out, &field, value as u32, directive.wide)?,
        b's' => text::string(out, &field, value, directive.wide, reader.arguments)?,
        b'p' if value == 0 => text::plain(out, &field, b"(nil)"),
        b'n' => reader.arguments.store_count(value, directive.bits / 8, out.length()?),
        _ => integer::write(out, &field, value, directive.bits),
    }
    Ok(())
}
