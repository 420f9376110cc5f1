//! How often to poll.

use std::time::{Duration, Instant};

use crate::{Activity, Server, Stop};

/// A device that has just been answered usually asks again within this time.
const SPIN: Duration = Duration::from_micros(500);
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// Polls at once while requests keep coming, and sleeps more the longer they stay away.
#[derive(Default)]
pub struct Pace {
    quiet_since: Option<Instant>,
    has_slept: bool,
}

impl Pace {
    /// Polls `server`: quickly while it spins, and thoroughly after a sleep.
    pub fn poll(&mut self, server: &mut Server<'_>) -> Result<Activity, Stop> {
        if std::mem::take(&mut self.has_slept) { server.poll() } else { server.poll_quickly() }
    }

    /// Whether the last request is longer ago than the device takes between two steps of one.
    pub fn has_been_quiet(&self) -> bool {
        self.quiet_since.is_some_and(|since| since.elapsed() > SPIN / 10)
    }

    /// Waits for as long as is right after a poll that found `activity`.
    pub fn rest(&mut self, activity: Activity) {
        if activity == Activity::Served {
            self.quiet_since = None;
            return;
        }
        match self.quiet_since.get_or_insert_with(Instant::now).elapsed() {
            quiet if quiet < SPIN => std::hint::spin_loop(),
            // So a request waits for at most a tenth of the time that the device took to make it.
            quiet => {
                self.has_slept = true;
                std::thread::sleep((quiet / 10).min(LONGEST_NAP));
            }
        }
    }
}
