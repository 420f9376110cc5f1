//! How often to poll.

use std::time::{Duration, Instant};

use crate::Activity;

/// A device that has just been answered usually asks again within this time.
const SPIN: Duration = Duration::from_micros(500);
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// Polls at once while requests keep coming, and sleeps more the longer they stay away.
#[derive(Default)]
pub struct Pace {
    quiet_since: Option<Instant>,
}

impl Pace {
    /// Waits for as long as is right after a poll that found `activity`.
    pub fn rest(&mut self, activity: Activity) {
        if activity == Activity::Served {
            self.quiet_since = None;
            return;
        }
        match self.quiet_since.get_or_insert_with(Instant::now).elapsed() {
            quiet if quiet < SPIN => std::hint::spin_loop(),
            // So a request waits for at most a tenth of the time that the device took to make it.
            quiet => std::thread::sleep((quiet / 10).min(LONGEST_NAP)),
        }
    }
}
