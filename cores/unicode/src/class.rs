//! `wctype.h`. glibc derives its classes from Unicode's properties, and so does this.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::Encoding;

// Otherwise the letters that only one of the two knows would be punctuation, or unprintable.
const _: () = assert!(unicode_properties::UNICODE_VERSION.0 == char::UNICODE_VERSION.0 as u64);

/// A class of characters. The discriminant is its `wctype_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are C's")]
pub enum Class {
    Alnum = 1,
    Alpha,
    Blank,
    Cntrl,
    Digit,
    Graph,
    Lower,
    Print,
    Punct,
    Space,
    Upper,
    Xdigit,
}

impl Class {
    /// Every class and its name, in the order of their discriminants.
    pub const ALL: [(Self, &[u8]); 12] = [
        (Self::Alnum, b"alnum"),
        (Self::Alpha, b"alpha"),
        (Self::Blank, b"blank"),
        (Self::Cntrl, b"cntrl"),
        (Self::Digit, b"digit"),
        (Self::Graph, b"graph"),
        (Self::Lower, b"lower"),
        (Self::Print, b"print"),
        (Self::Punct, b"punct"),
        (Self::Space, b"space"),
        (Self::Upper, b"upper"),
        (Self::Xdigit, b"xdigit"),
    ];
}

impl Encoding {
    /// Whether `wide` is in `class`. Inlined, so that a caller links only its class's tables.
    #[inline(always)]
    pub fn is(self, class: Class, wide: u32) -> bool {
        self.character(wide).is_some_and(
            #[inline(always)]
            |character| match class {
                Class::Alnum => is_alphanumeric(character),
                Class::Alpha => is_alphanumeric(character) && !character.is_ascii_digit(),
                Class::Blank => character == '\t' || is_space(character) && !is_control(character),
                Class::Cntrl => is_control(character),
                Class::Digit => character.is_ascii_digit(),
                Class::Graph => is_graphic(character),
                Class::Lower => character.is_lowercase() || self.to_upper(wide) != wide,
                Class::Print => is_printable(character),
                Class::Punct => is_graphic(character) && !is_alphanumeric(character),
                Class::Space => is_space(character),
                Class::Upper => character.is_uppercase() || self.to_lower(wide) != wide,
                Class::Xdigit => character.is_ascii_hexdigit(),
            },
        )
    }

    /// Unicode's simple lower-case mapping.
    pub fn to_lower(self, wide: u32) -> u32 {
        // Only U+0130 has a longer full mapping, and that starts with the simple one.
        let lower = self.character(wide).and_then(|character| character.to_lowercase().next());
        lower.map_or(wide, u32::from)
    }

    /// Unicode's simple upper-case mapping.
    pub fn to_upper(self, wide: u32) -> u32 {
        let Some(mut upper) = self.character(wide).map(char::to_uppercase) else { return wide };
        match (upper.next(), upper.next(), wide) {
            (Some(only), None, _) => only.into(),
            // Of those with a longer full mapping, only Greek with a subscript iota has a simple one.
            (_, _, 0x1F80..=0x1FAF) => wide | 8,
            (_, _, 0x1FB3 | 0x1FC3 | 0x1FF3) => wide + 9,
            _ => wide,
        }
    }
}

/// C keeps `iswdigit` for ASCII, so the digits of other scripts count as letters.
fn is_alphanumeric(character: char) -> bool {
    character.is_alphabetic() || character.general_category() == GeneralCategory::DecimalNumber
}

fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// White space at which a line may break.
fn is_space(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{85}' | '\u{A0}' | '\u{2007}' | '\u{202F}')
}

fn is_printable(character: char) -> bool {
    !is_control(character) && character.general_category() != GeneralCategory::Unassigned
}

fn is_graphic(character: char) -> bool {
    is_printable(character) && !is_space(character)
}
