//! Conversions and classes against the host's, in both locales.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::ffi::{CString, c_char};

use c_unicode::{Class, Decoded, Encoding, Form, Illegal, State};
use fastrand::Rng;

type Decoder = unsafe extern "C" fn(*mut u32, *const u8, usize, *mut u64) -> isize;
type Encoder = unsafe extern "C" fn(*mut u8, u32, *mut u64) -> isize;

unsafe extern "C" {
    fn mbrtoc8(unit: *mut u32, bytes: *const u8, length: usize, state: *mut u64) -> isize;
    fn mbrtoc16(unit: *mut u32, bytes: *const u8, length: usize, state: *mut u64) -> isize;
    fn mbrtowc(unit: *mut u32, bytes: *const u8, length: usize, state: *mut u64) -> isize;
    fn c8rtomb(bytes: *mut u8, unit: u32, state: *mut u64) -> isize;
    fn c16rtomb(bytes: *mut u8, unit: u32, state: *mut u64) -> isize;
    fn wcrtomb(bytes: *mut u8, unit: u32, state: *mut u64) -> isize;
    fn wctype(name: *const c_char) -> usize;
    fn iswctype(wide: u32, class: usize) -> i32;
    safe fn iswprint(wide: u32) -> i32;
    safe fn towlower(wide: u32) -> u32;
    safe fn towupper(wide: u32) -> u32;
}

fn in_both_locales(test: impl Fn(Encoding)) {
    for (encoding, name) in [(Encoding::Ascii, c"C"), (Encoding::Utf8, c"C.UTF-8")] {
        // SAFETY: the name is a C string, and the locale is this thread's alone.
        unsafe {
            let locale = libc::newlocale(libc::LC_ALL_MASK, name.as_ptr(), std::ptr::null_mut());
            assert!(!locale.is_null(), "the host has no locale {name:?}");
            libc::uselocale(locale);
        }
        test(encoding);
    }
}

fn random_text(rng: &mut Rng) -> String {
    let highest = ['\x7F', '\u{7FF}', '\u{FFFF}', '\u{DFFFF}'];
    (0..4).map(|_| rng.choice(highest).map(|highest| rng.char('\0'..=highest)).unwrap()).collect()
}

#[test]
fn decoding_in_random_pieces() {
    let decoders: [(Form, Decoder); 3] =
        [(Form::Utf8, mbrtoc8), (Form::Utf16, mbrtoc16), (Form::Utf32, mbrtowc)];
    in_both_locales(|encoding| {
        let mut rng = Rng::with_seed(1);
        for (form, native) in decoders.into_iter().cycle().take(30_000) {
            let text = random_text(&mut rng);
            let (mut ours, mut theirs, mut rest) = (State::INITIAL, 0, text.as_bytes());
            while !rest.is_empty() {
                let piece = &rest[..rng.usize(1..=rest.len().min(5))];
                let mut unit = 0;
                // SAFETY: every pointer is to enough live memory.
                let result = unsafe { native(&mut unit, piece.as_ptr(), piece.len(), &mut theirs) };
                let (expected, taken) = match result {
                    -1 => (Err(Illegal), rest.len()),
                    -2 => (Ok(Decoded::Incomplete), piece.len()),
                    -3 => (Ok(Decoded::Further(unit)), 0),
                    _ => {
                        let length = result.max(1) as usize;
                        (Ok(Decoded::First { unit, length }), length)
                    }
                };
                assert_eq!(
                    ours.decode(encoding, form, piece.iter().copied()),
                    expected,
                    "{text:?}"
                );
                rest = &rest[taken..];
            }
        }
    });
}

#[test]
fn encoding_of_units_with_some_lost() {
    let encoders: [(Form, Encoder); 3] =
        [(Form::Utf8, c8rtomb), (Form::Utf16, c16rtomb), (Form::Utf32, wcrtomb)];
    in_both_locales(|encoding| {
        let mut rng = Rng::with_seed(2);
        for (form, native) in encoders.into_iter().cycle().take(30_000) {
            let text = random_text(&mut rng).replace('\0', "");
            let mut units: Vec<u32> = match form {
                Form::Utf8 => text.bytes().map(u32::from).collect(),
                Form::Utf16 => text.encode_utf16().map(u32::from).collect(),
                Form::Utf32 => text.chars().map(u32::from).chain([0xDC00]).collect(),
            };
            units.retain(|_| rng.u8(..10) > 0);
            let (mut ours, mut theirs) = (State::INITIAL, 0);
            for &unit in &units {
                let mut bytes = [0; 16];
                // SAFETY: every pointer is to enough live memory.
                let length = unsafe { native(bytes.as_mut_ptr(), unit, &mut theirs) };
                let expected = usize::try_from(length).map(|length| &bytes[..length]).ok();
                let actual = ours.encode(encoding, form, unit);
                assert_eq!(actual.as_deref().ok(), expected, "{form:?} {units:x?}");
                if actual.is_err() {
                    break;
                }
            }
        }
    });
}

/// glibc is laxer than Unicode here, so Rust's decoder is the judge.
#[test]
fn bad_utf8_is_refused_at_the_first_byte_that_shows_it() {
    for start in 0..=u16::MAX {
        for ending in [[0x80, 0xBF], [0xBF, 0x7F], [0xC0, 0x80]] {
            let bytes = [start.to_be_bytes(), ending].concat();
            let mut state = State::INITIAL;
            for (index, &byte) in bytes.iter().enumerate() {
                let expected = match str::from_utf8(&bytes[..=index]) {
                    Ok(text) => Ok(text.chars().last().map(u32::from)),
                    Err(error) => error.error_len().map_or(Ok(None), |_| Err(Illegal)),
                };
                assert_eq!(state.push(Encoding::Utf8, byte), expected, "{bytes:x?}");
                if expected.is_err() {
                    break;
                }
            }
        }
    }
    assert_eq!(Encoding::Utf8.encode(0x11_0000), Err(Illegal));
}

/// Whether Unicode has changed the character's properties since version 14, which glibc 2.36 has.
fn is_revised(wide: u32) -> bool {
    let now_alphabetic =
        matches!(wide, 0x363..=0x36F | 0xC04 | 0xF82 | 0xF83 | 0x1DD3..=0x1DE6 | 0x11080 | 0x11081);
    let case_changed =
        matches!(wide, 0x19B | 0x264 | 0x295 | 0x10FC | 0xA7D3 | 0xA7D5 | 0xA7F2..=0xA7F4 | 0xAB69);
    now_alphabetic || case_changed
}

#[test]
fn classes_and_case_of_every_character() {
    let classes = Class::ALL.map(|(class, name)| (class, CString::new(name).unwrap()));
    in_both_locales(|encoding| {
        // SAFETY: the names are C strings.
        let classes =
            classes.each_ref().map(|(class, name)| (*class, unsafe { wctype(name.as_ptr()) }));
        let mut different = Vec::new();
        let mut newer = 0;
        for wide in
            (0..0x3_4000).chain(0xE_0000..0xE_0200).chain(0x10_FF00..0x11_0100).chain([u32::MAX])
        {
            if iswprint(wide) == 0 && wide > 0x370 && encoding.is(Class::Print, wide) {
                newer += 1;
                continue;
            }
            let same = classes.iter().all(|&(class, native)| {
                // SAFETY: `wctype` made the descriptor, in this locale.
                encoding.is(class, wide) == (unsafe { iswctype(wide, native) } != 0)
            }) && encoding.to_lower(wide) == towlower(wide)
                && encoding.to_upper(wide) == towupper(wide);
            if !same && !is_revised(wide) {
                different.push(wide);
            }
        }
        assert!(different.is_empty(), "{encoding:?}: {different:X?}");
        // Unicode 17 has 159,801 characters, and Unicode 14 has 144,697.
        assert!(newer <= 159_801 - 144_697, "{newer} characters are unknown to glibc");
    });
}
