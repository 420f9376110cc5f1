//! What the embedding program grants to the device.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsFd;

/// The settings of a [`Server`](crate::Server).
pub struct Options {
    pub(crate) standard_streams: [File; 3],
    pub(crate) device_memory: Range<u64>,
    pub(crate) host_calls: bool,
    pub(crate) owns_process: bool,
}

impl Options {
    /// Gives the device these files as its standard input, output and error.
    pub fn new(stdin: File, stdout: File, stderr: File) -> Self {
        Self {
            standard_streams: [stdin, stdout, stderr],
            device_memory: 0..0,
            host_calls: false,
            owns_process: false,
        }
    }

    /// Gives the device this process's own standard streams.
    pub fn inherit() -> io::Result<Self> {
        let duplicate = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
        Ok(Self::new(
            duplicate(&io::stdin())?,
            duplicate(&io::stdout())?,
            duplicate(&io::stderr())?,
        ))
    }

    /// Serves the malloc opcode from these device addresses; without them it returns null. They are
    /// reserved beforehand because a driver may deadlock if it allocates while a kernel waits.
    pub fn device_memory(self, addresses: Range<u64>) -> Self {
        Self { device_memory: addresses, ..self }
    }

    /// Says that the process runs nothing but the device program, whose `signal(SIGPIPE, ...)` may
    /// then decide for the whole process.
    pub fn own_process(self) -> Self {
        Self { owns_process: true, ..self }
    }

    /// Lets the device call host functions by their address.
    ///
    /// # Safety
    /// The device names only functions of type `unsigned long long (void *)`, and sends each the
    /// bytes that it expects.
    pub unsafe fn allow_host_calls(self) -> Self {
        Self { host_calls: true, ..self }
    }
}
