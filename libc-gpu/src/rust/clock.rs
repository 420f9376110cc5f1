//! Clocks.

use core::time::Duration;

use rpc_proto::Opcode;

use crate::runtime::host;
use crate::{arch, io};

/// A reading of the GPU's own counter, which never goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(u64);

impl Instant {
    /// The present.
    pub fn now() -> Self {
        Self(arch::nanoseconds())
    }

    /// The time from `earlier` to this, or zero.
    pub fn duration_since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }

    /// The time since this.
    pub fn elapsed(self) -> Duration {
        Self::now().duration_since(self)
    }
}

/// The time since 1970, by the host's clock.
pub fn unix_time() -> io::Result<Duration> {
    host::call(Opcode::SYS_CLOCK, [0; 3], &[], &mut []).map(Duration::from_nanos)
}

/// Waits for at least `duration`.
pub fn sleep(duration: Duration) {
    crate::time::wait(duration.as_nanos().try_into().unwrap_or(u64::MAX));
}
