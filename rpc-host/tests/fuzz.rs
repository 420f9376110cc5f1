//! A device that sends nonsense: the server must not panic, hang or hoard memory.
//!
//! The opcodes that take a path or a command are left out, since they would act on whatever they
//! were sent. They decode their requests with the same steps as the others.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::ptr::NonNull;

use fastrand::Rng;
use rpc_host::{Activity, Mailbox, Options, Server, Stop};
use rpc_proto::{Layout, Opcode, WINDOW_BYTES};

const OPCODES: [Opcode; 36] = [
    Opcode::NOOP,
    Opcode::EXIT,
    Opcode::ABORT,
    Opcode::MALLOC,
    Opcode::FREE,
    Opcode::HOST_CALL,
    Opcode::WRITE_TO_STDOUT,
    Opcode::WRITE_TO_STDERR,
    Opcode::WRITE_TO_STREAM,
    Opcode::PUTS,
    Opcode::READ,
    Opcode::FGETS,
    Opcode::CLOSE,
    Opcode::FEOF,
    Opcode::FERROR,
    Opcode::CLEARERR,
    Opcode::FSEEK,
    Opcode::FTELL,
    Opcode::FFLUSH,
    Opcode::UNGETC,
    Opcode::PRINTF_TO_STDOUT,
    Opcode::PRINTF_TO_STREAM,
    Opcode::PRINTF_TO_STDERR_PACKED,
    Opcode::TEST_INCREMENT,
    Opcode::TEST_STEP_ORDER,
    Opcode::TEST_ECHO,
    Opcode::SYS_WRITE,
    Opcode::SYS_READ,
    Opcode::SYS_CLOSE,
    Opcode::SYS_SEEK,
    Opcode::SYS_FSTAT,
    Opcode::SYS_ISATTY,
    Opcode::SYS_CLOCK,
    Opcode(0),
    Opcode(0x6300_7fff),
    Opcode(u32::MAX),
];
const FORMATS: [&[u8; 8]; 6] =
    [b"%s%ls%c.", b"%9.3Lf%a", b"%3$d%1$s", b"%n%p%m%%", b"%hhx%.*s", b"%zu%lc%y"];
const SESSIONS: u64 = 1500;
const STEPS: usize = 60;

/// A word that is often a small length, a standard stream or a piece of a format.
fn word(random: &mut Rng, wildness: u32) -> u64 {
    match random.u32(..100 + wildness) {
        0..30 => random.u64(..4),
        30..100 => random.u64(..200),
        100..105 => u64::MAX - random.u64(..3),
        105..110 => (1 << random.u32(..64)) - random.u64(..2),
        _ => random.u64(..) >> random.u32(..64),
    }
}

/// Runs one server until it stops or the steps are used up, and notes how requests have ended.
fn session(seed: u64, input: &tempfile::NamedTempFile, endings: &mut BTreeSet<String>) {
    let mut random = Rng::with_seed(seed);
    let (width, wildness) = ([1, 32, 64][random.usize(..3)], [0, 3, 40][random.usize(..3)]);
    // With one port the words are the two flags, the lanes, the opcode and the packets.
    let mut memory = vec![0u64; 3 + 8 * width];
    let mut window: Vec<u128> = vec![random.u128(..); WINDOW_BYTES / 16];
    let words = memory.as_mut_ptr();
    // SAFETY: both buffers have their size, and outlive the mailbox.
    let mailbox = unsafe {
        let mut mailbox = Mailbox::new(words.cast(), Layout::new(1, width as u32).unwrap());
        mailbox.extend(NonNull::new(window.as_mut_ptr().cast()).unwrap(), 0);
        mailbox
    };
    let sink = || File::options().write(true).open("/dev/null").unwrap();
    let options =
        Options::new(File::open(input).unwrap(), sink(), sink()).device_memory(4096..1 << 20);
    let mut server = Server::new(&mailbox, options);
    let opcode = OPCODES[seed as usize % OPCODES.len()];
    for _ in 0..STEPS {
        // SAFETY: the server touches the memory only while it is polled.
        let memory = unsafe { std::slice::from_raw_parts_mut(words, 3 + 8 * width) };
        memory[1] = match random.u32(..40) {
            0 => word(&mut random, 40),
            1..8 => random.u64(..) >> (64 - width) | 1,
            _ => 1 << random.usize(..width),
        };
        memory[2] = opcode.0.into();
        for packet in memory[3..].chunks_mut(8) {
            packet.fill_with(|| word(&mut random, wildness));
            if random.u32(..3) == 0 && !opcode.is_extension() {
                packet[1] = u64::from_le_bytes(*FORMATS[random.usize(..FORMATS.len())]);
            } else if random.bool() && opcode.is_extension() {
                packet[1] = u64::MAX;
            }
        }
        // Now and then the device writes its flag out of turn, or with more bits than one.
        memory[0] ^= if random.u32(..200) == 0 { random.u64(..) << 32 } else { 1 << 32 };
        let outcome = (0..100)
            .map(|_| server.poll())
            .find(|outcome| !matches!(outcome, Ok(Activity::Served)));
        match outcome.unwrap_or_else(|| panic!("seed {seed}: the server never comes to rest")) {
            Ok(_) => {}
            Err(Stop::BadRequest(request)) => {
                assert!(
                    request.to_string().contains(&opcode.to_string()),
                    "seed {seed}: {request}"
                );
                let cause = format!("{:?}", request.cause);
                endings.insert(cause.split(['(', ' ']).next().unwrap().to_owned());
                return;
            }
            Err(_) => {
                endings.insert("ended".to_owned());
                return;
            }
        }
    }
    endings.insert("served".to_owned());
}

#[test]
fn nonsense_is_served_or_refused_by_name() {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    input.write_all(&b"some input\n".repeat(50)).unwrap();
    let mut endings = BTreeSet::new();
    let sessions = std::env::var("SESSIONS").map_or(SESSIONS, |count| count.parse().unwrap());
    (0..sessions).for_each(|seed| session(seed, &input, &mut endings));
    for ending in [
        "served",
        "ended",
        "AbsurdLength",
        "ArgumentSize",
        "LaneMask",
        "UnknownOpcode",
        "HostCallRefused",
    ] {
        assert!(endings.contains(ending), "no session has reached {ending}: {endings:?}");
    }

    // SAFETY: all zeros are a valid `rusage`, which the call fills.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    assert!(usage.ru_maxrss < 256 << 10, "{} KiB at the peak", usage.ru_maxrss);
}
