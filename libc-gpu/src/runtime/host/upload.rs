//! A write of text that is never all in memory. Being one request, it is never interleaved.
//!
//! Every kernel that prints can reach this, and pays in registers for what is live across its calls.
//! So the state stays in memory, behind `self`.

use rpc_proto::extension::{Call, Extent, NO_OFFSET};
use rpc_proto::message::Stream;
use rpc_proto::{Opcode, PACKET_BYTES, Unit, WINDOW_BYTES};

use super::{Port, open_port, outcome, stock, windows};
use crate::arch::Group;
use crate::errno::{EIO, Errno};

/// A piece of an upload, aligned so that it crosses the bus in whole units.
pub(crate) type Chunk = [Unit; 32];
const CHUNK_BYTES: u32 = size_of::<Chunk>() as u32;

/// A write in progress, by each lane of a group. Only a lane that is alone may send more than one
/// chunk. It holds a port, so its owner must not wait for anything else meanwhile.
pub(crate) struct Upload {
    port: Port,
    sent: u32,
    length: u32,
}

impl Upload {
    /// The opcode for a write to `stream`. The lanes of a group must agree on it.
    pub(crate) fn opcode(stream: Stream) -> Opcode {
        if windows().is_some() { Opcode::SYS_WRITE } else { stock::write_opcode(stream).0 }
    }

    /// Starts to write `length` bytes.
    #[inline(always)]
    pub(crate) fn begin(group: Group, stream: Stream, length: u32) -> Self {
        let mut upload = Self { port: open_port(group, Self::opcode(stream)), sent: 0, length };
        let port = &mut upload.port;
        if windows().is_some() {
            let (input, output) = (Extent::new(0, length as usize), Extent::new(0, 0));
            port.packet().put(&Call { arguments: [stream.0, NO_OFFSET, 0], input, output });
        } else {
            if let (_, Some(handle)) = stock::write_opcode(stream) {
                port.packet().put(&handle);
                port.exchange();
            }
            port.packet().set_word(0, length.into());
        }
        upload
    }

    /// Whether every byte that was announced has been sent.
    pub(crate) fn is_complete(&self) -> bool {
        self.sent >= self.length
    }

    /// Sends `chunk`, or as much of it as was announced.
    #[inline(always)]
    pub(crate) fn push(&mut self, chunk: &Chunk) {
        if let Some(windows) = windows() {
            let place = self.sent % WINDOW_BYTES as u32;
            if place == 0 && self.sent != 0 && !self.is_complete() {
                self.port.exchange();
            }
            let count = self.length.saturating_sub(self.sent).min(CHUNK_BYTES).div_ceil(16);
            // SAFETY: `windows` is what the server announced.
            let mut share = unsafe { self.port.share(windows) };
            (0..count).for_each(|index| share.set(place / 16 + index, chunk[index as usize % 32]));
            self.sent += count * 16;
            return;
        }
        let words: &[u64; 64] = bytemuck::cast_ref(chunk);
        while self.port.group().any(!self.is_complete()) {
            // A blob's first word is its length.
            if (self.sent + 8).is_multiple_of(PACKET_BYTES as u32) {
                self.port.exchange();
            }
            if !self.is_complete() {
                self.port
                    .packet()
                    .set_word(self.sent as usize / 8 + 1, words[self.sent as usize / 8 % 64]);
            }
            self.sent += 8;
            if self.sent.is_multiple_of(CHUNK_BYTES) {
                break;
            }
        }
    }

    /// Waits for the host to write a complete upload. [`Upload::flush`] must follow.
    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Result<(), Errno> {
        self.port.exchange();
        // A stock server's count lies where a reply has its result.
        let written = outcome(self.port.packet().word(0) as i64)?;
        if written == u64::from(self.length) { Ok(()) } else { Err(EIO) }
    }

    /// Sees to it that a finished upload is with the operating system.
    pub(crate) fn flush(stream: Stream) -> Result<(), Errno> {
        if windows().is_some() { Ok(()) } else { stock::flush(stream) }
    }
}
