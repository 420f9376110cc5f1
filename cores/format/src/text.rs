//! `%c` and `%s`, from either width of character to either.

use c_unicode::State;

use crate::field::{Field, Output, Prefix, Sink, WideSink};
use crate::{Arguments, Error};

/// A character of the format and of the output. `wide` says which width an argument has.
pub(crate) trait Unit<S>: Copy + Into<u32> {
    fn put(out: &mut Output<'_, S>, text: &[Self]);

    fn character(
        out: &mut Output<'_, S>,
        field: &Field,
        value: u32,
        wide: bool,
        arguments: &impl Arguments,
    ) -> Result<(), Error>;

    fn string(
        out: &mut Output<'_, S>,
        field: &Field,
        address: u64,
        wide: bool,
        arguments: &mut impl Arguments,
    ) -> Result<(), Error>;
}

#[inline(never)]
pub(crate) fn plain(out: &mut Output<'_, impl Sink>, field: &Field, text: &[u8]) {
    field.write(out, Prefix::default(), text.len(), |out| out.put(text));
}

/// As much of `text` as the precision allows.
pub(crate) fn limited(out: &mut Output<'_, impl Sink>, field: &Field, text: &[u8]) {
    plain(out, field, text.get(..limit(field)).unwrap_or(text));
}

pub(crate) fn null_string(out: &mut Output<'_, impl Sink>, field: &Field) {
    const NULL: &[u8] = b"(null)";
    plain(out, field, if limit(field) < NULL.len() { b"" } else { NULL });
}

fn limit(field: &Field) -> usize {
    field.precision.map_or(usize::MAX, |precision| precision as usize)
}

impl<S: Sink> Unit<S> for u8 {
    fn put(out: &mut Output<'_, S>, text: &[u8]) {
        out.put(text);
    }

    fn character(
        out: &mut Output<'_, S>,
        field: &Field,
        value: u32,
        wide: bool,
        arguments: &impl Arguments,
    ) -> Result<(), Error> {
        if wide {
            plain(out, field, &encode(value, arguments)?);
        } else {
            plain(out, field, &[value as u8]);
        }
        Ok(())
    }

    #[inline(never)]
    fn string(
        out: &mut Output<'_, S>,
        field: &Field,
        address: u64,
        wide: bool,
        arguments: &mut impl Arguments,
    ) -> Result<(), Error> {
        if !wide {
            plain(out, field, arguments.string(address, limit(field)));
            return Ok(());
        }
        let mut bytes_at = |address: u64| encode(arguments.wide_character(address), arguments);
        let (mut end, mut length) = (address, 0);
        while length < limit(field) {
            let bytes = bytes_at(end)?;
            if *bytes == [0] || length + bytes.len() > limit(field) {
                break;
            }
            (end, length) = (end.wrapping_add(4), length + bytes.len());
        }
        field.write(out, Prefix::default(), length, |out| {
            let mut next = address;
            while next != end {
                out.put(&bytes_at(next).unwrap_or_default());
                next = next.wrapping_add(4);
            }
        });
        Ok(())
    }
}

#[inline(never)]
fn encode(wide: u32, arguments: &impl Arguments) -> Result<c_unicode::Bytes, Error> {
    arguments.encoding().encode(wide).map_err(|_| Error::Encoding)
}

impl<S: WideSink> Unit<S> for u32 {
    fn put(out: &mut Output<'_, S>, text: &[u32]) {
        text.iter().for_each(|&character| out.put_wide(character));
    }

    fn character(
        out: &mut Output<'_, S>,
        field: &Field,
        value: u32,
        wide: bool,
        _: &impl Arguments,
    ) -> Result<(), Error> {
        // In both locales, only ASCII has characters of one byte.
        if !wide && !(value as u8).is_ascii() {
            return Err(Error::Encoding);
        }
        let character = if wide { value } else { value & 0xFF };
        field.write(out, Prefix::default(), 1, |out| out.put_wide(character));
        Ok(())
    }

    #[inline(never)]
    fn string(
        out: &mut Output<'_, S>,
        field: &Field,
        mut address: u64,
        wide: bool,
        arguments: &mut impl Arguments,
    ) -> Result<(), Error> {
        let (mut end, mut length) = (address, 0);
        while length < limit(field) && take(&mut end, wide, arguments)? != 0 {
            length += 1;
        }
        field.write(out, Prefix::default(), length, |out| {
            (0..length)
                .for_each(|_| out.put_wide(take(&mut address, wide, arguments).unwrap_or(0)));
        });
        Ok(())
    }
}

/// Reads the wide or multibyte character at `address`, and moves past it.
#[inline(never)]
fn take(address: &mut u64, wide: bool, arguments: &mut impl Arguments) -> Result<u32, Error> {
    let mut state = State::INITIAL;
    loop {
        let here = *address;
        *address = here.wrapping_add(if wide { 4 } else { 1 });
        if wide {
            return Ok(arguments.wide_character(here));
        }
        let byte = arguments.string(here, 1).first().copied().unwrap_or(0);
        if let Some(character) = state.push(arguments.encoding(), byte).or(Err(Error::Encoding))? {
            return Ok(character);
        }
    }
}
