//! `--seeds`: one run for each seed, until one fails.

use std::io::{self, Seek, SeekFrom};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use anyhow::{Context, Result};

/// Returns in a process of its own for each of `count` seeds from `first` on, with that seed.
/// This process ends as the first of them that fails, or else with status 0.
///
/// The process must have no other thread.
pub fn fork_for_each(first: u64, count: u64) -> Result<u64> {
    // Each run reads the same input, if that is a file.
    let mut input = io::stdin().as_fd().try_clone_to_owned().map(std::fs::File::from).ok();
    let start = input.as_mut().and_then(|file| file.stream_position().ok());
    for seed in (0..count).map(|index| first.wrapping_add(index)) {
        if let (Some(file), Some(start)) = (&mut input, start) {
            file.seek(SeekFrom::Start(start)).context("cannot rewind standard input")?;
        }
        let mut status = 0;
        // SAFETY: there is one thread, and `status` outlives the call that fills it.
        match unsafe { libc::fork() } {
            0 => return Ok(seed),
            // SAFETY: as above.
            child if child > 0 && unsafe { libc::waitpid(child, &mut status, 0) } == child => {}
            _ => return Err(io::Error::last_os_error()).context("cannot run the next seed"),
        }
        let status = ExitStatus::from_raw(status);
        if !status.success() {
            crate::say(format!(
                "gpu-loader: seed {seed} fails ({status}); repeat it with --schedule random --seed {seed}"
            ));
            if seed != first && start.is_none() {
                crate::say(
                    "gpu-loader: if it reads standard input, make that a file: earlier seeds have used up this one",
                );
            }
            match status.signal() {
                Some(libc::SIGABRT) => std::process::abort(),
                signal => crate::exit(status.code().unwrap_or(128 + signal.unwrap_or(0))),
            }
        }
    }
    crate::exit(0)
}
