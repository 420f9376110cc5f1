//! One write whose bytes are never all in memory. Being one request, it is never interleaved.

use rpc_proto::extension::{Call, Extent, NO_OFFSET, Reply};
use rpc_proto::message::Stream;
use rpc_proto::{Opcode, PACKET_BYTES, Unit, WINDOW_BYTES};

use super::{Port, open_port, outcome, stock, windows};
use crate::arch::Group;
use crate::errno::{EIO, Errno};

/// A piece of an upload, aligned so that it crosses the bus in whole units.
pub(crate) type Chunk = [Unit; 32];

/// A write in progress. It holds a port, so its owner must not wait for anything else meanwhile.
pub(crate) struct Upload {
    port: Port,
    stream: Stream,
    sent: usize,
    length: usize,
}

impl Upload {
    /// Starts to write `length` bytes. `alone` has one member.
    pub(crate) fn begin(alone: Group, stream: Stream, length: usize) -> Self {
        let (opcode, handle) = stock::write_opcode(stream);
        let extended = windows().is_some();
        let mut port = open_port(alone, if extended { Opcode::SYS_WRITE } else { opcode });
        if extended {
            let (input, output) = (Extent::new(0, length), Extent::new(0, 0));
            port.packet().put(&Call { arguments: [stream.0, NO_OFFSET, 0], input, output });
        } else {
            if let Some(handle) = handle {
                port.packet().put(&handle);
                port.exchange();
            }
            port.packet().set_word(0, length as u64);
        }
        Self { port, stream, sent: 0, length }
    }

    /// Whether every byte that was announced has been sent.
    pub(crate) fn is_complete(&self) -> bool {
        self.sent == self.length
    }

    /// Sends `chunk`, or as much of it as was announced.
    pub(crate) fn push(&mut self, chunk: &Chunk) {
        let count = (self.length - self.sent).min(size_of::<Chunk>());
        if let Some(windows) = windows() {
            if count != 0 && self.sent != 0 && self.sent.is_multiple_of(WINDOW_BYTES) {
                self.port.exchange();
            }
            let units = chunk.iter().copied().take(count.div_ceil(size_of::<Unit>()));
            // SAFETY: `windows` is what the server announced.
            let mut share = unsafe { self.port.share(windows) };
            share.write(self.sent % WINDOW_BYTES / size_of::<Unit>(), units);
        } else {
            let words: &[u64] = bytemuck::cast_slice(chunk);
            // A blob's first word is its length.
            for (index, &word) in (self.sent / 8 + 1..).zip(words).take(count.div_ceil(8)) {
                if index.is_multiple_of(PACKET_BYTES / 8) {
                    self.port.exchange();
                }
                self.port.packet().set_word(index, word);
            }
        }
        self.sent += count;
    }

    /// Waits for the host to write a complete upload.
    pub(crate) fn finish(mut self) -> Result<(), Errno> {
        self.port.exchange();
        // A stock server's count lies where a reply has its result.
        let written = outcome(self.port.packet().get::<Reply>().result)?;
        drop(self.port);
        if windows().is_none() {
            stock::flush(self.stream)?;
        }
        if written == self.length as u64 { Ok(()) } else { Err(EIO) }
    }
}
