use std::ffi::CString;

use c_scan::{Standard, integer};
use fastrand::Rng;

use crate::{native, pick, run};

/// An integer, often at the edge of a type, or something close to one.
pub fn text(rng: &mut Rng) -> String {
    let edge = (1_u128 << rng.choice([7, 8, 15, 16, 31, 32, 63, 64]).unwrap()) - 2 + rng.u128(..4);
    let body = match rng.u8(..8) {
        0 => format!("{edge}"),
        1 => format!("{edge:#x}"),
        2 => format!("0{edge:o}"),
        3 => run(rng, "0123456789", 24),
        4 => format!("0X{}", run(rng, "0123456789abcDEF", 18)),
        5 => run(rng, "01", 70),
        6 => run(rng, "0179afgzAFGZ", 14),
        _ => run(rng, "00xX1+- /:@[`{", 5),
    };
    format!("{}{body}", pick(rng, &["", "", "", "-", "-", "+"]))
}

#[test]
fn strtol_and_strtoul() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..250_000 {
        let space = run(&mut rng, " \t\n\x0B\x0C\r", 2);
        let text = space + &text(&mut rng) + pick(&mut rng, &["", " 1", "é"]);
        let any = rng.i32(2..=36);
        let base = rng.choice([0, 0, 2, 8, 10, 16, any]).unwrap();
        let number = integer(&mut text.as_bytes(), base, Standard::C17).unwrap();
        let text = CString::new(text).unwrap();
        // SAFETY: `native` passes a C string and room for a pointer.
        let (signed, unsigned) = unsafe {
            (
                native(&text, |text, end| libc::strtol(text, end, base)),
                native(&text, |text, end| libc::strtoul(text, end, base)),
            )
        };
        assert_eq!((number.signed(), number.unsigned()), (signed, unsigned), "{text:?}, {base}");
    }
}

#[test]
fn bases_that_do_not_exist() {
    for base in [-1, 1, 37, i32::MIN] {
        assert!(integer(&mut &b"1"[..], base, Standard::C17).is_none());
    }
}

#[test]
fn c23_has_a_binary_prefix() {
    let read = |text: &str, base| {
        let number = integer(&mut text.as_bytes(), base, Standard::C23).unwrap().signed();
        (number.value, number.length)
    };
    assert_eq!(read("-0b1012", 0), (-5, 6));
    assert_eq!(read("0B11", 2), (3, 4));
    assert_eq!(read("0b2", 0), (0, 1));
    assert_eq!(read("0b1", 16), (0xB1, 3));
    assert_eq!(read("0b1", 10), (0, 1));
}

#[test]
fn a_wide_character_is_not_its_low_byte() {
    let number = integer(&mut &[0x31_u32, 0x131][..], 10, Standard::C17).unwrap().signed();
    assert_eq!((number.value, number.length), (1, 1));
}
