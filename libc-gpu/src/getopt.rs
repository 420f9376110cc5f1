//! `getopt.h`. As in glibc, options may follow operands, which are moved to the end of `argv`.
//!
//! The state is global, so one thread should read the options. Each function is unsafe because
//! `argv` must hold `argc` strings, and a table of long options must end in a null name.
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use core::ffi::{c_char, c_int};
use core::{ptr, slice};

use crate::runtime::ffi::Str;
use crate::{stdio, stdlib};

/// A long option takes no value.
pub const no_argument: c_int = 0;
/// It takes one, after `=` or as the next argument.
pub const required_argument: c_int = 1;
/// It may take one, after `=`.
pub const optional_argument: c_int = 2;

/// A long option.
#[repr(C)]
pub struct option {
    /// What follows the two dashes.
    pub name: Option<Str<'static>>,
    /// Whether it takes a value.
    pub has_arg: c_int,
    /// If not null, `val` is stored here and 0 is returned.
    pub flag: *mut c_int,
    /// What to return.
    pub val: c_int,
}

/// POSIX: the value of the option just read.
#[unsafe(no_mangle)]
pub static mut optarg: *mut c_char = ptr::null_mut();
/// POSIX: the index of the next argument. Setting it to 0 starts afresh.
#[unsafe(no_mangle)]
pub static mut optind: c_int = 1;
/// POSIX: whether mistakes are reported on standard error.
#[unsafe(no_mangle)]
pub static mut opterr: c_int = 1;
/// POSIX: the option that was wrong.
#[unsafe(no_mangle)]
pub static mut optopt: c_int = b'?' as c_int;

static mut PLACE: Place = Place::START;

#[derive(Clone, Copy)]
struct Place {
    /// The unread letters of `argv[optind]`.
    letters: Option<Str<'static>>,
    /// The operands that have been passed over are `argv[first..end]`.
    first: usize,
    end: usize,
}

impl Place {
    const START: Self = Self { letters: None, first: 1, end: 1 };
}

/// One call's view of the arguments and of the global state.
struct Parser<'a> {
    arguments: &'a mut [Str<'static>],
    place: Place,
    index: usize,
    value: Option<Str<'static>>,
    wrong: Option<c_int>,
    /// The option string, after its leading `+` or `-`.
    known: &'a [u8],
    verbose: bool,
}

const UNKNOWN: c_int = b'?' as c_int;

impl Parser<'_> {
    /// Reports a mistake about `option`, and returns what the program is to get.
    fn complain(&mut self, option: c_int, value_missing: bool, words: [&[u8]; 3]) -> c_int {
        let quiet = self.known.first() == Some(&b':');
        if self.verbose && !quiet {
            let program = self.arguments.first().map_or(&[][..], |name| name.bytes());
            let [before, name, after] = words;
            let _ =
                stdio::standard_error().write_pieces(&[program, b": ", before, name, after, b"\n"]);
        }
        self.wrong = Some(option);
        if value_missing && quiet { b':'.into() } else { UNKNOWN }
    }

    fn take_value(&mut self) -> bool {
        self.value = self.arguments.get(self.index).copied();
        self.index += usize::from(self.value.is_some());
        self.value.is_some()
    }

    /// Moves the operands that were passed over behind the options that have been read since.
    fn gather_operands(&mut self) {
        let Place { first, end, .. } = &mut self.place;
        (*first, *end) = (self.index.min(*first), self.index.min(*end));
        if let Some(span) = self.arguments.get_mut(*first..self.index) {
            let (operands, options) = span.split_at_mut(*end - *first);
            operands.reverse();
            options.reverse();
            span.reverse();
        }
        (*first, *end) = (*first + (self.index - *end), self.index);
    }

    fn next(&mut self, order: Option<u8>, long: Option<(&[option], Option<&mut c_int>)>) -> c_int {
        if let Some(letters) = self.place.letters {
            return self.short(letters);
        }
        let is_option = |argument: &Str<'_>| matches!(argument.bytes(), [b'-', _, ..]);
        self.gather_operands();
        while order.is_none() && self.arguments.get(self.index).is_some_and(|next| !is_option(next))
        {
            self.index += 1;
        }
        self.place.end = self.index;
        let next = self.arguments.get(self.index).copied();
        let Some(argument) = next.filter(|next| next.bytes() != b"--") else {
            self.index += usize::from(next.is_some());
            self.gather_operands();
            (self.index, self.place.end) = (self.place.first, self.arguments.len());
            return -1;
        };
        match (argument.split_first(), long) {
            (Some((_, letters)), long) if is_option(&argument) => {
                match (letters.split_first(), long) {
                    (Some((b'-', name)), Some((table, index))) => self.long(name, table, index),
                    _ => self.short(letters),
                }
            }
            _ if order == Some(b'-') => self.take_value().into(),
            _ => -1,
        }
    }

    fn short(&mut self, letters: Str<'static>) -> c_int {
        let Some((letter, rest)) = letters.split_first() else { return -1 };
        let rest = rest.split_first().map(|_| rest);
        let at =
            self.known.iter().position(|&known| known == letter && !matches!(letter, b':' | b';'));
        let colons =
            at.map(|at| self.known[at + 1..].iter().take_while(|&&byte| byte == b':').count());
        (self.place.letters, self.value) =
            if colons > Some(0) { (None, rest) } else { (rest, None) };
        self.index += usize::from(self.place.letters.is_none());
        let option = c_int::from(letter as c_char);
        match colons {
            None => self.complain(option, false, [b"invalid option -- '", &[letter], b"'"]),
            Some(1) if rest.is_none() && !self.take_value() => {
                self.complain(option, true, [b"option requires an argument -- '", &[letter], b"'"])
            }
            Some(_) => option,
        }
    }

    fn long(&mut self, text: Str<'static>, table: &[option], found: Option<&mut c_int>) -> c_int {
        self.index += 1;
        let value = text.skip_while(|byte| byte != b'=').split_first().map(|(_, value)| value);
        let typed = text.bytes().split(|&byte| byte == b'=').next().unwrap_or_default();
        let name_of = |option: &option| option.name.map_or(&[][..], Str::bytes);
        let mut candidates =
            (0..).zip(table).filter(|(_, option)| name_of(option).starts_with(typed));
        let exact = candidates.clone().find(|(_, option)| name_of(option).len() == typed.len());
        let Some((index, option)) = exact.or_else(|| candidates.next()) else {
            return self.complain(0, false, [b"unrecognized option '--", text.bytes(), b"'"]);
        };
        let meaning = |option: &option| (option.has_arg, option.flag, option.val);
        if exact.is_none() && candidates.any(|(_, other)| meaning(other) != meaning(option)) {
            return self.complain(0, false, [b"option '--", text.bytes(), b"' is ambiguous"]);
        }
        let words = |problem: &'static [u8]| [b"option '--", name_of(option), problem];
        match (value, option.has_arg) {
            (Some(_), no_argument) => {
                return self.complain(option.val, false, words(b"' doesn't allow an argument"));
            }
            (None, required_argument) if !self.take_value() => {
                return self.complain(option.val, true, words(b"' requires an argument"));
            }
            _ => self.value = self.value.or(value),
        }
        if let Some(found) = found {
            *found = index;
        }
        // SAFETY: the program's table holds null or the address of an `int`.
        unsafe { option.flag.as_mut() }.map_or(option.val, |flag| {
            *flag = option.val;
            0
        })
    }
}

/// GNU: as `getopt`, and also reads `--name=value`, where any unique start of a name will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getopt_long(
    argc: c_int,
    argv: *const *mut c_char,
    options: Str<'_>,
    long_options: *const option,
    long_index: Option<&mut c_int>,
) -> c_int {
    let (order, known) = match options.bytes() {
        [order @ (b'+' | b'-'), known @ ..] => (Some(*order), known),
        known => ((!stdlib::getenv(c"POSIXLY_CORRECT".into()).is_null()).then_some(b'+'), known),
    };
    // SAFETY: the caller vouches for the arrays, and no other thread uses the state.
    unsafe {
        let table = (!long_options.is_null()).then(|| {
            let count =
                (0..).take_while(|&index| (*long_options.add(index)).name.is_some()).count();
            slice::from_raw_parts(long_options, count)
        });
        let mut parser = Parser {
            arguments: slice::from_raw_parts_mut(argv.cast_mut().cast(), argc.max(0) as usize),
            place: if optind == 0 { Place::START } else { PLACE },
            index: optind.max(1) as usize,
            value: None,
            wrong: None,
            known,
            verbose: opterr != 0,
        };
        let result = parser.next(order, table.map(|table| (table, long_index)));
        (PLACE, optind) = (parser.place, parser.index as c_int);
        optarg = parser.value.map_or(ptr::null_mut(), |value| value.at(0));
        optopt = parser.wrong.unwrap_or(optopt);
        result
    }
}

/// POSIX: reads the next option, or returns -1 when only operands are left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getopt(argc: c_int, argv: *const *mut c_char, options: Str<'_>) -> c_int {
    // SAFETY: the caller makes the same promise.
    unsafe { getopt_long(argc, argv, options, ptr::null(), None) }
}
