//! What a program did.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// With this status.
    Code(i32),
    /// By this signal.
    Signal(i32),
}

impl From<ExitStatus> for Status {
    fn from(status: ExitStatus) -> Self {
        status.signal().map_or(Self::Code(status.code().unwrap_or(-1)), Self::Signal)
    }
}

/// A run's status, output and files. Bytes other than printable ASCII and newline are escaped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// The files that it left in its directory, by name.
    pub files: BTreeMap<String, String>,
}

fn escaped(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b'\n' | b'\'' | b'"' => text.push(byte.into()),
            _ => text.extend(byte.escape_ascii().map(char::from)),
        }
    }
    text
}

impl Outcome {
    /// Runs `command` in an empty directory, with `input` as its standard input.
    pub fn of(command: &mut Command, input: &[u8]) -> Result<Self> {
        let (directory, mut stdin) = (tempfile::tempdir()?, tempfile::tempfile()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        let output = command.current_dir(&directory).stdin(stdin).output();
        let output =
            output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        Ok(Self {
            status: output.status.into(),
            stdout: escaped(&output.stdout),
            stderr: escaped(&output.stderr),
            files: files_in(directory.path())?,
        })
    }
}

fn files_in(directory: &Path) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        // Some systems put a core dump here after an abort.
        if entry.file_type()?.is_file() && !entry.file_name().to_string_lossy().starts_with("core")
        {
            files.insert(
                escaped(entry.file_name().as_encoded_bytes()),
                escaped(&fs::read(entry.path())?),
            );
        }
    }
    Ok(files)
}
