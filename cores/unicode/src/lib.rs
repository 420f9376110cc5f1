//! Multibyte conversion and wide-character classes in the C and C.UTF-8 locales.
//!
//! A wide character is a `u32`, because C may pass any value. The results are glibc's, except that:
//!
//! - UTF-8 ends at U+10FFFF, and a sequence is refused at the first byte that rules it out.
//! - The C locale refuses the tag characters (U+E0000 to U+E007F), which glibc silently drops.
//! - Classes and case follow the Unicode version of the Rust toolchain.
#![no_std]
#![forbid(unsafe_code)]

mod class;
mod multibyte;

pub use class::Class;
pub use multibyte::{Bytes, Decoded, Form, Illegal, State};

/// The characters of a locale, and how they are written as bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Encoding {
    /// The C locale's.
    #[default]
    Ascii,
    /// C.UTF-8's.
    Utf8,
}

impl Encoding {
    /// `MB_CUR_MAX`. glibc says 6 for UTF-8, and so does this, though no character takes over 4.
    pub fn longest(self) -> usize {
        match self {
            Self::Ascii => 1,
            Self::Utf8 => 6,
        }
    }

    /// `wide`, if the locale has such a character.
    fn character(self, wide: u32) -> Option<char> {
        char::from_u32(wide).filter(|character| self == Self::Utf8 || character.is_ascii())
    }
}
