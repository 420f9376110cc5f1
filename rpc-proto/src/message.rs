//! The requests of LLVM's libc. `docs/protocol.md` gives the sequence of packets for each.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// A lane can always move this many bytes in one request, whatever the other lanes ask for.
pub const MAX_TRANSFER: usize = 64 << 20;

/// What a request asks for. The top byte tells families apart; libc's is `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode(pub u32);

/// Defines a family of opcodes, and a function that names them.
macro_rules! opcodes {
    ($family:literal, $names:ident; $($(#[$doc:meta])* $name:ident = $number:literal,)*) => {
        impl Opcode {
            $($(#[$doc])* pub const $name: Self = Self((($family as u32) << 24) + $number);)*

            pub(crate) fn $names(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use opcodes;

opcodes! {
    b'c', libc_name;
    /// Does nothing.
    NOOP = 0,
    /// Ends the program with a status.
    EXIT = 1,
    /// Writes to standard output.
    WRITE_TO_STDOUT = 2,
    /// Writes to standard error.
    WRITE_TO_STDERR = 3,
    /// Writes to an opened file.
    WRITE_TO_STREAM = 4,
    /// Writes a line to standard output.
    PUTS = 5,
    /// `fread`.
    READ = 6,
    /// `fgets`.
    FGETS = 7,
    /// `fopen`.
    OPEN = 8,
    /// `fclose`.
    CLOSE = 9,
    /// Allocates device memory.
    MALLOC = 10,
    /// Returns device memory.
    FREE = 11,
    /// Calls a host function by its address.
    HOST_CALL = 12,
    /// Ends the program abnormally.
    ABORT = 13,
    /// `feof`.
    FEOF = 14,
    /// `ferror`.
    FERROR = 15,
    /// `clearerr`.
    CLEARERR = 16,
    /// `fseek`.
    FSEEK = 17,
    /// `ftell`.
    FTELL = 18,
    /// `fflush`.
    FFLUSH = 19,
    /// `ungetc`.
    UNGETC = 20,
    /// `printf` on the host, with naturally aligned arguments.
    PRINTF_TO_STDOUT = 21,
    /// The same, to standard error.
    PRINTF_TO_STDERR = 22,
    /// The same, to an opened file.
    PRINTF_TO_STREAM = 23,
    /// `printf` on the host, with arguments aligned to 4 bytes.
    PRINTF_TO_STDOUT_PACKED = 24,
    /// The same, to standard error.
    PRINTF_TO_STDERR_PACKED = 25,
    /// The same, to an opened file.
    PRINTF_TO_STREAM_PACKED = 26,
    /// `remove`.
    REMOVE = 27,
    /// `rename`.
    RENAME = 28,
    /// `system`.
    SYSTEM = 29,
    /// For tests: adds one to a word.
    TEST_INCREMENT = 0x8000,
    /// For tests: sends and receives in every order.
    TEST_STEP_ORDER = 0x8001,
    /// For tests: sends a blob back.
    TEST_ECHO = 0x8002,
}

impl fmt::Display for Opcode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#010x}", self.0)?;
        self.libc_name().or(self.extension_name()).map_or(Ok(()), |name| write!(out, " ({name})"))
    }
}

/// A stream on the wire: the host's handle of a file, or a standard stream's tag in the low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Stream(pub u64);

impl Stream {
    /// No stream: a failed open, or every stream for a flush.
    pub const NONE: Self = Self(0);
    /// Standard input.
    pub const STDIN: Self = Self(1);
    /// Standard output.
    pub const STDOUT: Self = Self(2);
    /// Standard error.
    pub const STDERR: Self = Self(3);
    /// Handles are multiples of this.
    pub const HANDLE_ALIGNMENT: u64 = 4;

    /// The stream that has file descriptor `fd`, or [`Stream::NONE`] if `fd` is negative.
    pub const fn from_descriptor(fd: i32) -> Self {
        match fd {
            ..0 => Self::NONE,
            0..3 => Self(fd as u64 + 1),
            _ => Self((fd as u64 - 2) * Self::HANDLE_ALIGNMENT),
        }
    }

    /// The file descriptor of a standard stream, or of a handle that our own server issued.
    pub const fn descriptor(self) -> i32 {
        if self.is_standard() {
            self.0 as i32 - 1
        } else {
            (self.0 / Self::HANDLE_ALIGNMENT) as i32 + 2
        }
    }

    /// Drops the bits above a tag, which mean nothing.
    pub const fn canonical(self) -> Self {
        match self.0 % Self::HANDLE_ALIGNMENT {
            0 => self,
            tag => Self(tag),
        }
    }

    /// Whether this is standard input, output or error.
    pub const fn is_standard(self) -> bool {
        !self.0.is_multiple_of(Self::HANDLE_ALIGNMENT)
    }
}

/// The first packet of [`Opcode::READ`] and [`Opcode::FGETS`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Read {
    /// The size of the device's buffer.
    pub size: u64,
    /// What to read.
    pub stream: Stream,
}

/// The packet of [`Opcode::FSEEK`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Seek {
    /// What to position.
    pub stream: Stream,
    /// Bytes from `whence`.
    pub offset: i64,
    /// 0 for the start, 1 for the current position, 2 for the end.
    pub whence: i64,
}

/// The packet of [`Opcode::UNGETC`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Unget {
    /// The character, or `EOF`, in the low 32 bits.
    pub character: i64,
    /// Where to push it.
    pub stream: Stream,
}

/// The answer to [`Opcode::REMOVE`] and [`Opcode::RENAME`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    /// 0, or -1 on failure.
    pub result: i64,
    /// The cause of a failure, from a server that has announced the extension; else stale data.
    pub errno: i64,
}

/// The host's packet in the last phase of a printf request.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PrintfReply {
    /// What `printf` returns, once no lane is asked for a string.
    pub result: i64,
    /// The device address of a string that the host wants from this lane, or 0.
    pub string: u64,
}
