//! `%d`, `%i`, `%u`, `%o`, `%x`, `%b` and `%p`.

use crate::directive::Flags;
use crate::field::{Field, Prefix};
use crate::output::{Output, Sink};

/// Lays out, and has `out` hold, the low `bits` bits of `value`.
pub(crate) fn prepare(out: &mut Output<'_, impl Sink>, field: &Field, value: u64, bits: u8) {
    let conversion = field.conversion | 0x20;
    let unused = 64 - bits;
    let signed = matches!(conversion, b'd' | b'i');
    let extended = ((value << unused) as i64) >> unused;
    let magnitude = if signed { extended.unsigned_abs() } else { value << unused >> unused };

    let mut rest = magnitude;
    let digits = out.hold(core::iter::from_fn(|| {
        let (before, digit) = match conversion {
            _ if rest == 0 => return None,
            b'b' => (rest / 2, rest % 2),
            b'o' => (rest / 8, rest % 8),
            b'x' | b'p' => (rest / 16, rest % 16),
            _ => (rest / 10, rest % 10),
        };
        rest = before;
        Some(field.digit(digit as u8))
    }));

    let alternate = field.flags.has(Flags::ALTERNATE);
    let zeros = field.precision.unwrap_or(1).saturating_sub(digits as u32);
    let prefix = Prefix {
        sign: field.sign(signed && extended < 0).filter(|_| signed || conversion == b'p'),
        radix: match conversion {
            b'p' => Some(b'x'),
            b'x' | b'b' if alternate && magnitude != 0 => Some(field.conversion),
            _ => None,
        },
        allows_zeros: field.precision.is_none(),
        zeros: zeros.max((alternate && conversion == b'o').into()),
    };
    field.lay_out(out, prefix, digits);
}
