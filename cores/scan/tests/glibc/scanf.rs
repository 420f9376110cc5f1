use std::ffi::{CStr, CString, c_char};

use c_scan::{END, Error, Outcome, Scanf, Source, Standard, Targets};
use c_unicode::{Class, Encoding};
use fastrand::Rng;

use crate::{floats, integers, pick, run};

unsafe extern "C" {
    fn __isoc99_fscanf(stream: *mut libc::FILE, format: *const c_char, ...) -> i32;
    fn __isoc99_swscanf(input: *const u32, format: *const u32, ...) -> i32;
}

/// The objects that a call's arguments point to.
#[derive(Clone, PartialEq)]
#[repr(align(8))]
struct Slots([[u8; 1024]; 4]);

impl Slots {
    const FRESH: Self = Self([[b'?'; 1024]; 4]);

    fn pointers(&mut self) -> [*mut u8; 4] {
        self.0.each_mut().map(|slot| slot.as_mut_ptr())
    }

    fn show(&self) -> [String; 4] {
        self.0.map(|slot| slot.escape_ascii().to_string().trim_end_matches('?').into())
    }
}

struct Memory {
    arguments: [*mut u8; 4],
    /// The largest block that `reallocate` grants.
    most: usize,
}

impl Targets for Memory {
    fn argument(&mut self, index: u32) -> u64 {
        self.arguments[index as usize] as u64
    }
    fn store(&mut self, address: u64, size: u8, value: u64) {
        // SAFETY: a slot has room for the longest field that the tests make.
        unsafe { (address as *mut u8).copy_from(value.to_le_bytes().as_ptr(), size.into()) }
    }
    fn reallocate(&mut self, address: u64, size: usize) -> u64 {
        // SAFETY: the engine passes null, or what this returned.
        if size > self.most { 0 } else { unsafe { libc::realloc(address as _, size) as u64 } }
    }
    fn free(&mut self, address: u64) {
        // SAFETY: as above.
        unsafe { libc::free(address as _) }
    }
}

struct Wide<'a>(&'a [u32]);

impl Source for Wide<'_> {
    fn peek(&mut self) -> u32 {
        self.0.peek()
    }
    fn advance(&mut self) {
        self.0.advance();
    }
    fn is_space(&self, character: u32) -> bool {
        Encoding::Utf8.is(Class::Space, character)
    }
}

fn ours<Unit: Copy + Into<u32>>(source: &mut impl Source, format: &[Unit]) -> (Outcome, Slots) {
    let mut slots = Slots::FRESH;
    let mut memory = Memory { arguments: slots.pointers(), most: 256 };
    let settings = Scanf { encoding: Encoding::Utf8, standard: Standard::C17 };
    (settings.run(source, format, &mut memory), slots)
}

fn theirs(call: impl FnOnce([*mut u8; 4]) -> i32) -> (i32, Slots) {
    let mut slots = Slots::FRESH;
    (call(slots.pointers()), slots)
}

/// A directive, and input that it is likely to match.
fn field(rng: &mut Rng, position: &str) -> (String, String) {
    let (conversion, input) = match rng.u8(..12) {
        0..4 => {
            let length = pick(rng, &["", "", "hh", "h", "l", "ll", "j", "z", "t"]);
            (length.to_owned() + pick(rng, &["d", "i", "u", "o", "x", "X"]), integers::text(rng))
        }
        4..7 => {
            (pick(rng, &["f", "lf", "e", "lE", "g", "lG", "a", "lA"]).into(), floats::text(rng))
        }
        7 => (pick(rng, &["s", "ls", "S", "c", "lc", "C"]).into(), run(rng, "ab1 ", 5)),
        8 => (
            pick(rng, &["s", "ls", "c", "lc"]).into(),
            pick(rng, &["é", "a€😀", "a\u{2003}b"]).into(),
        ),
        9 => {
            let first = pick(rng, &["[a", "[]", "[-", "[^a", "[^]", "[^-", "l[c", "l[^c"]);
            (
                format!("{first}{}]", run(rng, "ace--^", 4)).replace("---", "-"),
                run(rng, "abcde-]^ ", 6),
            )
        }
        10 => (pick(rng, &["n", "hhn", "ln"]).into(), String::new()),
        _ => ("p".into(), pick(rng, &["0x7fA0", "12", " (nil)", "0"]).into()),
    };
    let width = if rng.u8(..4) == 0 { rng.u8(1..9).to_string() } else { String::new() };
    // glibc counts the width of a `%l[` in characters, but that of a `%*l[` in bytes.
    let star = if rng.u8(..8) == 0 && !conversion.starts_with("l[") { "*" } else { "" };
    (format!("%{position}{star}{width}{conversion}"), input)
}

fn case(rng: &mut Rng) -> (String, String) {
    let (mut format, mut input) = (String::new(), String::new());
    let positional = rng.u8(..8) == 0;
    for index in 0..rng.usize(1..=4) {
        let position = if positional { format!("{}$", 4 - index) } else { String::new() };
        let (directive, text) = field(rng, &position);
        let separators =
            [("", " "), (" ", "\t\n"), (" ", ""), (",", ","), ("%%", " %"), ("é", "è")];
        let (wanted, given) = rng.choice(separators).unwrap();
        format += &(directive + wanted);
        input += &(text + given);
    }
    input.truncate(input.floor_char_boundary(rng.usize(..4 * input.len() + 1)));
    (format, input)
}

/// Whether a call that stopped after `taken` may have been in a field that stops half way.
/// glibc 2.36 lets those pass, or takes one character more.
fn stopped_half_way(format: &str, taken: &str, exhausted: bool) -> bool {
    let end = taken.to_ascii_lowercase();
    let unsigned = end.strip_suffix(['+', '-']).unwrap_or(&end);
    let counted = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] | 0x20 == b'c';
    let characters = exhausted && format.replace('l', "").as_bytes().windows(2).any(counted);
    let stumps = ["0x", "0x.", "(", "i", "in", "infinit", "n", "na", "(nil"];
    unsigned.ends_with(['e', 'p']) || stumps.iter().any(|stump| end.ends_with(stump)) || characters
}

fn use_utf8() {
    // SAFETY: the name is a C string, and the locale is this thread's alone.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
        assert!(!locale.is_null(), "the host has no C.UTF-8");
        libc::uselocale(locale);
    }
}

#[test]
fn narrow_streams() {
    use_utf8();
    let mut rng = Rng::with_seed(5);
    let mut compared = 0;
    while compared < 800_000 {
        let (format, input) = case(&mut rng);
        let mut rest = input.as_bytes();
        let (outcome, slots) = ours(&mut rest, format.as_bytes());
        let taken = input.len() - rest.len();
        let (string, mut position) = (CString::new(&*format).unwrap(), 0);
        // SAFETY: the stream only reads `input`, and each slot has room for any field.
        let (assigned, expected) = theirs(|[a, b, c, d]| unsafe {
            let stream = libc::fmemopen(input.as_ptr() as _, input.len(), c"r".as_ptr());
            let assigned = __isoc99_fscanf(stream, string.as_ptr(), a, b, c, d);
            position = libc::ftell(stream) as usize;
            libc::fclose(stream);
            assigned
        });
        let text = String::from_utf8_lossy(&input.as_bytes()[..taken]);
        // After a `%c` that cuts a character in two, glibc's `%l[` stores rubbish.
        let cut = outcome.error == Some(Error::Encoding) && !text.is_ascii();
        if (outcome.assigned, taken) == (assigned, position) && slots == expected {
            compared += 1;
        } else if !cut && !stopped_half_way(&format, &text, rest.is_empty()) {
            let actual = (outcome.assigned, taken, slots.show());
            assert_eq!(actual, (assigned, position, expected.show()), "{format:?} on {input:?}");
        }
    }
}

/// Whether this glibc has CVE-2026-115819: a wide `%s` or `%[` ends narrow text with two terminators.
fn terminates_twice() -> bool {
    let [input, format] = [['a', '\0', '\0'], ['%', 's', '\0']].map(|text| text.map(u32::from));
    // SAFETY: both strings are terminated, and the slot has room.
    let (_, slots) =
        theirs(|[a, ..]| unsafe { __isoc99_swscanf(input.as_ptr(), format.as_ptr(), a) });
    slots.0[0].starts_with(b"a\0\0")
}

/// Takes back from `expected` a zero that follows a string of `actual`, where that has stored nothing.
fn drop_second_terminators(expected: &mut Slots, actual: &Slots) {
    for (expected, actual) in expected.0.iter_mut().zip(&actual.0) {
        let end = actual.iter().position(|&byte| byte == 0).filter(|&end| end > 0);
        if let Some(end) = end.filter(|&end| (actual[end + 1], expected[end + 1]) == (b'?', 0)) {
            expected[end + 1] = b'?';
        }
    }
}

#[test]
fn wide_strings() {
    use_utf8();
    let overruns = terminates_twice();
    let mut rng = Rng::with_seed(6);
    let widen = |text: &str| text.chars().map(u32::from).collect::<Vec<u32>>();
    let mut compared = 0;
    while compared < 200_000 {
        let (format, input) = case(&mut rng);
        let characters = widen(&input);
        let mut rest = Wide(&characters);
        let (outcome, slots) = ours(&mut rest, &widen(&format));
        let terminated = [&input, &format].map(|text| widen(&format!("{text}\0")));
        // SAFETY: both strings are terminated, and each slot has room for any field.
        let (assigned, mut expected) = theirs(|[a, b, c, d]| unsafe {
            __isoc99_swscanf(terminated[0].as_ptr(), terminated[1].as_ptr(), a, b, c, d)
        });
        if overruns {
            drop_second_terminators(&mut expected, &slots);
        }
        let text: String = input.chars().take(characters.len() - rest.0.len()).collect();
        if outcome.assigned == assigned && slots == expected {
            compared += 1;
        } else if !stopped_half_way(&format, &text, rest.0.is_empty()) {
            let actual = (outcome.assigned, slots.show());
            assert_eq!(actual, (assigned, expected.show()), "{format:?} on {input:?}");
        }
    }
}

/// The result, the input that is left, and the first argument as a `long`.
fn brief<'a>(input: &'a str, format: &str) -> (i32, &'a str, Option<i64>) {
    let mut rest = input.as_bytes();
    let (outcome, slots) = ours(&mut rest, format.as_bytes());
    let first =
        (slots != Slots::FRESH).then(|| i64::from_le_bytes(*slots.0[0].first_chunk().unwrap()));
    (outcome.assigned, str::from_utf8(rest).unwrap(), first)
}

/// What glibc lacks in some version that is still in use, or gets wrong.
#[test]
fn c23_alone() {
    assert_eq!(brief("100ergs", "%f"), (0, "rgs", None));
    assert_eq!(brief("0xg", "%x"), (0, "g", None));
    assert_eq!(brief("0x.p1", "%f"), (0, "p1", None));
    assert_eq!(brief("ab", "%*3c%ln"), (0, "", None));
    assert_eq!(brief("nan(5)x", "%lf"), (1, "x", Some(0x7FF8_0000_0000_0005)));
    assert_eq!(brief("0b1012", "%lb"), (1, "2", Some(5)));
    assert_eq!(brief("-7", "%w64d"), (1, "", Some(-7)));
    assert_eq!(brief("1", "%w7d"), (0, "1", None));
    assert_eq!(brief("0.5", "%Lf"), (1, "", Some(0.5_f64.to_bits() as i64)));
    let bad = Outcome { assigned: -1, error: Some(Error::Encoding) };
    assert_eq!(ours(&mut &b"\xC3("[..], b"%ls").0, bad);
}

#[test]
fn broken_formats_match_nothing() {
    for format in ["%", "%l", "%[a", "%[]", "%[^]", "%y", "%1$"] {
        assert_eq!(brief("a", format), (0, "a", None), "{format}");
    }
}

#[test]
fn allocation() {
    let word = "x".repeat(255);
    let (assigned, _, Some(block)) = brief(&word, "%ms") else { panic!("nothing was stored") };
    // SAFETY: the call has stored a C string from `realloc`.
    unsafe {
        assert_eq!((assigned, CStr::from_ptr(block as _).to_str()), (1, Ok(&*word)));
        libc::free(block as _);
    }
    assert_eq!(brief("b", "%m[a]"), (0, "b", Some(0)));
    assert_eq!(brief(&(word + "x"), "%ms"), (-1, "", Some(0)));
}

/// At a terminal, one look too many waits for a line that the user has no reason to type.
#[test]
fn a_full_field_looks_no_further() {
    struct Terminal(&'static [u8]);
    impl Source for Terminal {
        fn peek(&mut self) -> u32 {
            assert_ne!(self.0.peek(), END, "this would block");
            self.0.peek()
        }
        fn advance(&mut self) {
            self.0.advance();
        }
    }
    for format in ["%2d", "%2f", "%2s", "%2c", "%2[12]", "%c2%n"] {
        assert_eq!(ours(&mut Terminal(b"12"), format.as_bytes()).0.assigned, 1);
    }
}
