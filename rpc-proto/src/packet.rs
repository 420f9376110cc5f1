//! One lane's 64 bytes of a port. Each word is one access of the bus, so only needed ones are used.

use bytemuck::Pod;

use crate::sync::Word;

/// The size of a packet.
pub const PACKET_BYTES: usize = 64;
pub(crate) const PACKET_WORDS: usize = PACKET_BYTES / 8;

/// A lane's packet, borrowed from a port that this side owns.
pub struct Packet<'port>(&'port [Word; PACKET_WORDS]);

impl<'port> Packet<'port> {
    /// # Safety
    /// For `'port`, this side owns the port and nothing else uses `words`.
    pub(crate) unsafe fn new(words: &'port [Word; PACKET_WORDS]) -> Self {
        Self(words)
    }

    /// Word `index`, which is below 8.
    pub fn word(&self, index: usize) -> u64 {
        // SAFETY: `new` was promised ownership for as long as `self` lives.
        unsafe { self.0[index % PACKET_WORDS].get() }
    }

    /// Sets word `index`, which is below 8.
    pub fn set_word(&mut self, index: usize, value: u64) {
        // SAFETY: as in `word`.
        unsafe { self.0[index % PACKET_WORDS].set(value) }
    }

    /// Reads a message of whole words from the start of the packet.
    pub fn get<M: Pod>(&self) -> M {
        const { assert!(is_message::<M>()) };
        let mut message = M::zeroed();
        let words: &mut [u64] = bytemuck::cast_slice_mut(core::slice::from_mut(&mut message));
        words.iter_mut().enumerate().for_each(|(index, word)| *word = self.word(index));
        message
    }

    /// Writes a message of whole words to the start of the packet.
    pub fn put<M: Pod>(&mut self, message: &M) {
        const { assert!(is_message::<M>()) };
        let words: &[u64] = bytemuck::cast_slice(core::slice::from_ref(message));
        words.iter().enumerate().for_each(|(index, word)| self.set_word(index, *word));
    }

    /// Fills `into`, and nothing beyond it, from word `first` on.
    pub fn read_bytes(&self, first: usize, into: &mut [u8]) {
        for (index, chunk) in (first..PACKET_WORDS).zip(into.chunks_mut(8)) {
            let mut word = self.word(index);
            for byte in chunk {
                *byte = word as u8;
                word >>= 8;
            }
        }
    }

    /// Writes `bytes` from word `first` on, and pads their last word with zeros.
    pub fn write_bytes(&mut self, first: usize, bytes: &[u8]) {
        for (index, chunk) in (first..PACKET_WORDS).zip(bytes.chunks(8)) {
            self.set_word(index, chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
}

const fn is_message<M>() -> bool {
    align_of::<M>() == 8 && size_of::<M>() <= PACKET_BYTES
}
