//! The standard streams, and errors.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use crate::errno::Errno as Error;
use crate::errno::{EILSEQ, ENOMEM};
use crate::runtime::stream::File;
use crate::stdio;
use crate::string::Description;

/// The outcome of input or output. [`errno`](crate::errno) has the names of the errors.
pub type Result<T> = core::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = Description::of(*self);
        description
            .pieces()
            .into_iter()
            .try_for_each(|piece| out.write_str(str::from_utf8(piece).unwrap_or_default()))
    }
}

impl core::error::Error for Error {}

/// A stream that one call writes as one piece, whatever other threads do.
#[derive(Clone, Copy)]
pub struct Stream(pub(super) &'static File);

/// Standard input.
pub fn stdin() -> Stream {
    Stream(stdio::standard_input())
}

/// Standard output.
pub fn stdout() -> Stream {
    Stream(stdio::standard_output())
}

/// Standard error.
pub fn stderr() -> Stream {
    Stream(stdio::standard_error())
}

impl Stream {
    /// Writes all of `bytes`.
    pub fn write_all(&self, mut bytes: &[u8]) -> Result<()> {
        self.0.write(&mut bytes)
    }

    /// What `write!` calls.
    pub fn write_fmt(&self, text: fmt::Arguments<'_>) -> Result<()> {
        match text.as_str() {
            Some(text) => self.write_all(text.as_bytes()),
            None => self.write_all(alloc::fmt::format(text).as_bytes()),
        }
    }

    /// Passes on what the stream holds back.
    pub fn flush(&self) -> Result<()> {
        self.0.with(|state| state.flush())
    }

    /// Reads some bytes, and returns their number: 0 at the end.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        if buffer.is_empty() { Ok(0) } else { self.0.reading(|state| state.read_some(buffer)) }
    }

    /// Appends all that is left to `bytes`, and returns its length.
    pub fn read_to_end(&self, bytes: &mut Vec<u8>) -> Result<usize> {
        let start = bytes.len();
        loop {
            let end = bytes.len();
            bytes.resize(end + (end - start).clamp(4 << 10, 1 << 20), 0);
            let count = self.read(&mut bytes[end..]);
            bytes.truncate(end + count.unwrap_or(0));
            if count? == 0 {
                return Ok(end - start);
            }
        }
    }

    /// Appends a line with its newline to `line`, and returns its length: 0 at the end.
    pub fn read_line(&self, line: &mut String) -> Result<usize> {
        let mut bytes: Vec<u8> = Vec::new();
        self.0.reading(|state| {
            while bytes.last() != Some(&b'\n')
                && let Some(byte) = state.read_byte()?
            {
                bytes.try_reserve(1).or(Err(ENOMEM))?;
                bytes.push(byte);
            }
            Ok::<(), Error>(())
        })?;
        line.push_str(str::from_utf8(&bytes).or(Err(EILSEQ))?);
        Ok(bytes.len())
    }
}

/// What `print!` and its kin call.
#[doc(hidden)]
#[track_caller]
pub fn print(stream: Stream, text: fmt::Arguments<'_>) {
    if let Err(error) = stream.write_fmt(text) {
        panic!("failed printing: {error}");
    }
}
