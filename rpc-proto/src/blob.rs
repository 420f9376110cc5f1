//! Byte strings of any length, cut into packets.
//!
//! The first packet holds the length in word 0 and then 56 bytes; each later one holds 64. Lanes
//! share their steps, so a blob takes as many as the longest lane needs.

use core::ops::Range;

use crate::packet::{PACKET_BYTES, Packet};

const LENGTH_BYTES: usize = 8;

/// The number of packets in a blob of `length` bytes.
pub const fn steps(length: usize) -> usize {
    length / PACKET_BYTES + (length % PACKET_BYTES + LENGTH_BYTES).div_ceil(PACKET_BYTES)
}

/// The number of bytes that the first `steps` packets can hold.
pub const fn capacity(steps: usize) -> usize {
    (steps * PACKET_BYTES).saturating_sub(LENGTH_BYTES)
}

/// The word where a packet's data starts, and the bytes of the blob that it holds.
fn part(step: usize, length: usize) -> (usize, Range<usize>) {
    (usize::from(step == 0), capacity(step).min(length)..capacity(step + 1).min(length))
}

impl Packet<'_> {
    /// The length that the first packet of a blob announces.
    pub fn blob_length(&self) -> u64 {
        self.word(0)
    }

    /// Writes packet number `step` of `blob`.
    pub fn write_blob_part(&mut self, step: usize, blob: &[u8]) {
        if step == 0 {
            self.set_word(0, blob.len() as u64);
        }
        let (word, bytes) = part(step, blob.len());
        self.write_bytes(word, blob.get(bytes).unwrap_or_default());
    }

    /// Copies packet number `step` to its place in `blob`, which is no longer than what was sent.
    pub fn read_blob_part(&self, step: usize, blob: &mut [u8]) {
        let (word, bytes) = part(step, blob.len());
        self.read_bytes(word, blob.get_mut(bytes).unwrap_or_default());
    }
}
