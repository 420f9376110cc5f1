//! `%c` and `%s`, narrow and wide.

use crate::field::{Field, Output, Prefix, Sink};
use crate::{Arguments, Error};

pub(crate) fn plain(out: &mut Output<'_, impl Sink>, field: &Field, text: &[u8]) {
    field.write(out, Prefix::default(), text.len(), |out| out.put(text));
}

pub(crate) fn character(
    out: &mut Output<'_, impl Sink>,
    field: &Field,
    value: u32,
    wide: bool,
) -> Result<(), Error> {
    let byte = if wide { narrow(value)? } else { value as u8 };
    plain(out, field, &[byte]);
    Ok(())
}

#[inline(never)]
pub(crate) fn string(
    out: &mut Output<'_, impl Sink>,
    field: &Field,
    address: u64,
    wide: bool,
    arguments: &mut impl Arguments,
) -> Result<(), Error> {
    const NULL: &[u8] = b"(null)";
    let limit = field.precision.map_or(usize::MAX, |precision| precision as usize);
    if address == 0 {
        plain(out, field, if limit < NULL.len() { b"" } else { NULL });
    } else if wide {
        let mut at =
            |index: usize| arguments.wide_character(address.wrapping_add(4 * index as u64));
        let mut length = 0;
        while length < limit && narrow(at(length))? != 0 {
            length += 1;
        }
        field.write(out, Prefix::default(), length, |out| {
            (0..length).for_each(|index| out.repeat(at(index) as u8, 1));
        });
    } else {
        plain(out, field, arguments.string(address, limit));
    }
    Ok(())
}

/// The C locale has ASCII and nothing else.
fn narrow(character: u32) -> Result<u8, Error> {
    if character < 0x80 { Ok(character as u8) } else { Err(Error::Encoding) }
}
