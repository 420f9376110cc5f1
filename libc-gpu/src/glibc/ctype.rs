//! The tables behind glibc's `isalpha`, `toupper` and their kin. Each has entries -128 to 255.

const FIRST: i32 = -128;
const LENGTH: usize = 384;

/// A table of what `$value` is for each `$character`, and the function that finds its entry 0.
macro_rules! table {
    ($name:ident: $type:ty = |$character:ident| $value:expr) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> &'static *const $type {
            static TABLE: [$type; LENGTH] = {
                let (mut table, mut index) = ([0; LENGTH], 0);
                while index < LENGTH {
                    let $character = index as i32 + FIRST;
                    table[index] = $value;
                    index += 1;
                }
                table
            };
            const { &TABLE.as_ptr().wrapping_offset(-FIRST as isize) }
        }
    };
}

table!(__ctype_b_loc: u16 = |character| classes(character as u8));
table!(__ctype_tolower_loc: i32 = |character| unless_eof(character, (character as u8).to_ascii_lowercase()));
table!(__ctype_toupper_loc: i32 = |character| unless_eof(character, (character as u8).to_ascii_uppercase()));

const fn unless_eof(character: i32, converted: u8) -> i32 {
    if character == -1 { -1 } else { converted as i32 }
}

/// glibc numbers the bits as they lie in a big-endian word.
const fn classes(byte: u8) -> u16 {
    let bits = byte.is_ascii_uppercase() as u16
        | (byte.is_ascii_lowercase() as u16) << 1
        | (byte.is_ascii_alphabetic() as u16) << 2
        | (byte.is_ascii_digit() as u16) << 3
        | (byte.is_ascii_hexdigit() as u16) << 4
        | (matches!(byte, 9..=13 | 32) as u16) << 5
        | (matches!(byte, 32..127) as u16) << 6
        | (byte.is_ascii_graphic() as u16) << 7
        | (matches!(byte, 9 | 32) as u16) << 8
        | (byte.is_ascii_control() as u16) << 9
        | (byte.is_ascii_punctuation() as u16) << 10
        | (byte.is_ascii_alphanumeric() as u16) << 11;
    bits.swap_bytes()
}
