//! One conversion of a `scanf` format.

use crate::source::{END, Source};

pub(crate) struct Directive<'format, Unit> {
    /// Which argument to take, counted from 1, or 0 for the next.
    pub(crate) position: u32,
    /// A `*`: the field is read and dropped.
    pub(crate) suppressed: bool,
    /// An `m`: the field's buffer comes from `malloc`.
    pub(crate) allocates: bool,
    /// 0 for none.
    pub(crate) width: u32,
    /// The size of the integer that the length modifier names. 8 also means `double` and `wchar_t`.
    pub(crate) size: u8,
    /// In lower case.
    pub(crate) conversion: u8,
    /// What stands between the brackets of a `%[`.
    set: &'format [Unit],
}

impl<'format, Unit: Copy + Into<u32>> Directive<'format, Unit> {
    /// Takes what follows a `%` from `format`, or returns `None` if it is no directive.
    #[inline(never)]
    pub(crate) fn parse(format: &mut &'format [Unit]) -> Option<Self> {
        let start = *format;
        let mut position = number(format);
        if position == 0 || !eat(format, b'$') {
            (position, *format) = (0, start);
        }
        let mut suppressed = false;
        // The C locale has no thousands separator.
        while let flag @ (b'*' | b'\'') = peek(format) {
            suppressed |= flag == b'*';
            format.advance();
        }
        let width = number(format);
        let allocates = eat(format, b'm');
        let size = length_modifier(format)?;
        let letter = peek(format);
        format.advance();
        let (conversion, size) = match letter {
            b'C' | b'S' | b'p' => (letter | 0x20, 8),
            b'A' | b'E' | b'F' | b'G' | b'X' => (letter | 0x20, size),
            b'a'..=b'g' | b'i' | b'n' | b'o' | b's' | b'u' | b'x' | b'[' | b'%' => (letter, size),
            _ => return None,
        };
        let set = if conversion == b'[' { scan_set(format)? } else { &[] };
        Some(Self { position, suppressed, allocates, width, size, conversion, set })
    }

    /// Walks the set for each character: a bitmap would not do for wide ones.
    pub(crate) fn set_has(&self, character: u32) -> bool {
        let mut members = self.set;
        let negated = eat(&mut members, b'^');
        let mut previous = END;
        while let Some(&member) = members.split_off_first() {
            let (member, next) = (member.into(), members.peek());
            let is_range = member == b'-'.into() && next != END && previous <= next;
            if if is_range { (previous..=next).contains(&character) } else { member == character } {
                return !negated;
            }
            previous = member;
        }
        negated
    }
}

/// The next character if it is ASCII, and otherwise one that means nothing in a directive.
fn peek(format: &mut impl Source) -> u8 {
    format.peek().min(0xFF) as u8
}

fn eat(format: &mut impl Source, wanted: u8) -> bool {
    (peek(format) == wanted).then(|| format.advance()).is_some()
}

fn number(format: &mut impl Source) -> u32 {
    let mut number = 0_u32;
    while let digit @ b'0'..=b'9' = peek(format) {
        number = number.saturating_mul(10).saturating_add((digit - b'0').into());
        format.advance();
    }
    number
}

fn length_modifier(format: &mut impl Source) -> Option<u8> {
    let letter = peek(format);
    if !matches!(letter, b'h' | b'l' | b'j' | b'z' | b't' | b'L' | b'q' | b'w') {
        return Some(4);
    }
    format.advance();
    let doubled = matches!(letter, b'h' | b'l') && eat(format, letter);
    match letter {
        b'h' => Some(if doubled { 1 } else { 2 }),
        b'w' => {
            // clang's `int_fastN_t` is `intN_t` on both GPUs.
            eat(format, b'f');
            let bits = number(format);
            matches!(bits, 8 | 16 | 32 | 64).then_some((bits / 8) as u8)
        }
        _ => Some(8),
    }
}

fn scan_set<'format, Unit: Copy + Into<u32>>(
    format: &mut &'format [Unit],
) -> Option<&'format [Unit]> {
    // The first member may be a `]`.
    let first = usize::from(peek(format) == b'^') + 1;
    let length = first + format.iter().skip(first).position(|&unit| unit.into() == b']'.into())?;
    let set = format.split_off(..length);
    format.advance();
    set
}
