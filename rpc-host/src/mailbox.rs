//! The host's view of the shared buffer.

use rpc_proto::{Endpoint, Host, Layout};

/// A mailbox in memory that the embedding program owns.
pub struct Mailbox {
    pub(crate) endpoint: Endpoint<Host>,
    pub(crate) layout: Layout,
}

impl Mailbox {
    /// Clears `buffer` and sets a mailbox up in it. The device learns of it through
    /// [`Layout::client_bytes`].
    ///
    /// # Safety
    /// `buffer` is 8-byte aligned, holds `layout.size()` bytes and outlives the mailbox. No device
    /// uses it yet, and nothing but the device touches it from now on.
    pub unsafe fn new(buffer: *mut u8, layout: Layout) -> Self {
        // SAFETY: the caller gives us the buffer, and clearing it is all else that `over` asks.
        let endpoint = unsafe {
            buffer.write_bytes(0, layout.size());
            Endpoint::over(buffer, layout)
        };
        Self { endpoint, layout }
    }
}
