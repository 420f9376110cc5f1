//! `%d`, `%i`, `%u`, `%o`, `%x`, `%b` and `%p`.

use crate::directive::Flags;
use crate::field::{Field, Output, Prefix, Sink};

/// Writes the low `bits` bits of `value`.
#[inline(never)]
pub(crate) fn write(out: &mut Output<'_, impl Sink>, field: &Field, value: u64, bits: u8) {
    let conversion = field.conversion | 0x20;
    let unused = 64 - bits;
    let signed = matches!(conversion, b'd' | b'i');
    let extended = ((value << unused) as i64) >> unused;
    let magnitude = if signed { extended.unsigned_abs() } else { value << unused >> unused };

    let mut buffer = [0_u8; 64];
    let mut start = buffer.len();
    let mut rest = magnitude;
    while rest != 0 {
        let digit;
        (rest, digit) = match conversion {
            b'b' => (rest / 2, rest % 2),
            b'o' => (rest / 8, rest % 8),
            b'x' | b'p' => (rest / 16, rest % 16),
            _ => (rest / 10, rest % 10),
        };
        start -= 1;
        buffer[start % 64] = field.digit(digit as u8);
    }
    let digits = buffer.get(start..).unwrap_or_default();

    let alternate = field.flags.has(Flags::ALTERNATE);
    let zeros = (field.precision.unwrap_or(1) as usize)
        .saturating_sub(digits.len())
        .max((alternate && conversion == b'o').into());
    let prefix = Prefix {
        sign: field.sign(signed && extended < 0).filter(|_| signed || conversion == b'p'),
        radix: match conversion {
            b'p' => Some(b'x'),
            b'x' | b'b' if alternate && magnitude != 0 => Some(field.conversion),
            _ => None,
        },
        allows_zeros: field.precision.is_none(),
    };
    field.write(out, prefix, zeros + digits.len(), |out| {
        out.repeat(b'0', zeros);
        out.put(digits);
    });
}
