//! The host's files. A path is bytes or text.

use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{CStr, c_int};
use core::fmt;

use crate::errno::{EILSEQ, EINVAL, Errno};
use crate::io::{Result, Stream};
use crate::runtime::host;
use crate::stdio::{self, SEEK_CUR, SEEK_END, SEEK_SET};

/// An open file, with a buffer. Dropping it closes it; [`File::close`] also tells of a failure.
pub struct File(Stream);

/// Where [`File::seek`] goes.
#[derive(Clone, Copy, Debug)]
pub enum SeekFrom {
    /// So many bytes from the start.
    Start(u64),
    /// From the current position.
    Current(i64),
    /// From the end.
    End(i64),
}

fn terminated(path: impl AsRef<[u8]>) -> Result<CString> {
    CString::new(path.as_ref()).or(Err(EINVAL))
}

impl File {
    /// Opens a file for reading.
    pub fn open(path: impl AsRef<[u8]>) -> Result<Self> {
        Self::with_mode(path, c"r")
    }

    /// Makes or empties a file, and opens it for writing.
    pub fn create(path: impl AsRef<[u8]>) -> Result<Self> {
        Self::with_mode(path, c"w")
    }

    /// Opens a file as `fopen` does.
    pub fn with_mode(path: impl AsRef<[u8]>, mode: &CStr) -> Result<Self> {
        let file = stdio::fopen(terminated(path)?.as_c_str().into(), mode.into());
        file.map(|file| Self(Stream(file))).ok_or_else(Errno::last)
    }

    /// As [`Stream::write_all`].
    pub fn write_all(&self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes)
    }

    /// What `write!` calls.
    pub fn write_fmt(&self, text: fmt::Arguments<'_>) -> Result<()> {
        self.0.write_fmt(text)
    }

    /// As [`Stream::flush`].
    pub fn flush(&self) -> Result<()> {
        self.0.flush()
    }

    /// As [`Stream::read`].
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        self.0.read(buffer)
    }

    /// As [`Stream::read_to_end`].
    pub fn read_to_end(&self, bytes: &mut Vec<u8>) -> Result<usize> {
        self.0.read_to_end(bytes)
    }

    /// As [`Stream::read_line`].
    pub fn read_line(&self, line: &mut String) -> Result<usize> {
        self.0.read_line(line)
    }

    /// Moves the position, and returns it.
    pub fn seek(&self, place: SeekFrom) -> Result<u64> {
        let (offset, whence): (i64, c_int) = match place {
            SeekFrom::Start(offset) => (offset.try_into().or(Err(EINVAL))?, SEEK_SET),
            SeekFrom::Current(offset) => (offset, SEEK_CUR),
            SeekFrom::End(offset) => (offset, SEEK_END),
        };
        let position =
            self.0.0.with(|state| state.seek(offset, whence).and_then(|()| state.position()));
        position.map(|position| position as u64)
    }

    /// Writes out the buffer, and closes the file.
    pub fn close(self) -> Result<()> {
        let file = core::mem::ManuallyDrop::new(self).0.0;
        if stdio::fclose(file) == 0 { Ok(()) } else { Err(Errno::last()) }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        stdio::fclose(self.0.0);
    }
}

/// The whole of a file.
pub fn read(path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.read_to_end(&mut bytes).map(|_| bytes)
}

/// The whole of a file, which must be UTF-8.
pub fn read_to_string(path: impl AsRef<[u8]>) -> Result<String> {
    String::from_utf8(read(path)?).or(Err(EILSEQ))
}

/// Makes `contents` the whole of a file.
pub fn write(path: impl AsRef<[u8]>, contents: impl AsRef<[u8]>) -> Result<()> {
    let file = File::create(path)?;
    file.write_all(contents.as_ref()).and(file.close())
}

/// Deletes a file or an empty directory.
pub fn remove(path: impl AsRef<[u8]>) -> Result<()> {
    host::remove(terminated(path)?.as_c_str().into())
}

/// Renames a file.
pub fn rename(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<()> {
    host::rename(terminated(old)?.as_c_str().into(), terminated(new)?.as_c_str().into())
}
