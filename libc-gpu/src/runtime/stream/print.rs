//! Text that is composed piece by piece, yet reaches its stream as one.
//!
//! The text is composed into a small buffer on the stack. If it fits, which is usual, it is an
//! ordinary write. If not, its length is now known, and it is composed again and sent on as it comes.

use core::mem::MaybeUninit;

use c_format::Sink;

use super::{File, LOCKED_WRITERS, State};
use crate::arch;
use crate::errno::{EBADF, Errno};
use crate::runtime::ffi;
use crate::runtime::host::{Chunk, Upload};

/// The library's one [`Sink`], so that a program has one copy of the formatter.
pub(crate) struct Spool<'a> {
    buffer: *mut u8,
    room: usize,
    used: usize,
    /// The bytes that there was no room for.
    dropped: usize,
    outlet: Outlet<'a>,
}

/// Where a full buffer goes.
enum Outlet<'a> {
    Nowhere,
    Host(&'a mut Upload),
    Stream(&'a mut State, &'a mut Result<(), Errno>),
}

impl<'a> Spool<'a> {
    /// Keeps the first `room` bytes, at `buffer`, and counts the rest.
    ///
    /// # Safety
    /// As many of those bytes as the text fills are writable.
    pub(crate) unsafe fn over(buffer: *mut u8, room: usize) -> Self {
        Self { buffer, room, used: 0, dropped: 0, outlet: Outlet::Nowhere }
    }

    fn through(chunk: &'a mut MaybeUninit<Chunk>, outlet: Outlet<'a>) -> Self {
        // SAFETY: the chunk is borrowed for as long as the spool lives.
        Self { outlet, ..unsafe { Self::over(chunk.as_mut_ptr().cast(), size_of::<Chunk>()) } }
    }

    /// The number of bytes in the buffer.
    pub(crate) fn used(&self) -> usize {
        self.used
    }

    /// Empties the buffer, if it has anywhere to go.
    #[inline(never)]
    fn drain(&mut self) {
        match &mut self.outlet {
            // SAFETY: a spool with an outlet has a chunk, and its first pass filled all of that.
            Outlet::Host(upload) => upload.push(unsafe { &*self.buffer.cast() }),
            Outlet::Stream(state, outcome) if LOCKED_WRITERS.get() => {
                // SAFETY: that many bytes have been written.
                let mut bytes = unsafe { ffi::bytes(self.buffer, self.used) };
                **outcome = outcome.and_then(|()| state.write(&mut bytes));
            }
            _ => return,
        }
        self.used = 0;
    }

    /// Appends `count` bytes, which lie `stride` apart from `source` on.
    ///
    /// # Safety
    /// Those bytes are readable.
    #[inline(never)]
    unsafe fn append(&mut self, mut source: *const u8, stride: usize, mut count: usize) {
        loop {
            let part = count.min(self.room - self.used);
            let target = self.buffer.wrapping_add(self.used);
            for index in 0..part {
                // SAFETY: the caller vouches for the source, and `part` fits the room.
                unsafe { target.add(index).write(source.read()) };
                source = source.wrapping_add(stride);
            }
            self.used += part;
            count -= part;
            if count == 0 || matches!(self.outlet, Outlet::Nowhere) {
                break;
            }
            self.drain();
        }
        self.dropped += count;
    }
}

impl Sink for Spool<'_> {
    fn put(&mut self, bytes: &[u8]) {
        // SAFETY: these are the slice's bytes.
        unsafe { self.append(bytes.as_ptr(), 1, bytes.len()) };
    }

    fn repeat(&mut self, byte: u8, count: usize) {
        // SAFETY: every byte read is `byte`.
        unsafe { self.append(&raw const byte, 0, count) };
    }
}

impl File {
    /// Writes the text that `compose` makes, with no other thread's in between. It may run twice,
    /// and must neither use a stream nor call the host.
    #[inline(always)]
    pub(crate) fn print(&self, mut compose: impl FnMut(&mut Spool<'_>)) -> Result<(), Errno> {
        let mut chunk = MaybeUninit::uninit();
        let mut spool = Spool::through(&mut chunk, Outlet::Nowhere);
        compose(&mut spool);
        if spool.dropped == 0 {
            // SAFETY: that many bytes have been written.
            return self.write(&mut unsafe { ffi::bytes(spool.buffer, spool.used) });
        }

        let (length, mut outcome) = (spool.used + spool.dropped, Ok(()));
        match self.direct() {
            Some(stream) => arch::active_lanes().take_turns(true, |alone| {
                let mut upload = Upload::begin(alone, stream, length);
                let mut spool = Spool::through(&mut chunk, Outlet::Host(&mut upload));
                compose(&mut spool);
                // More than once only if another thread has shortened an argument since.
                while matches!(&spool.outlet, Outlet::Host(upload) if !upload.is_complete()) {
                    spool.drain();
                }
                outcome = upload.finish();
            }),
            None if LOCKED_WRITERS.get() => self.with(|state| {
                let mut spool = Spool::through(&mut chunk, Outlet::Stream(state, &mut outcome));
                compose(&mut spool);
                spool.drain();
            }),
            None => outcome = Err(EBADF),
        }
        outcome.inspect_err(|_| self.failed.set(true))
    }

    /// Writes `pieces` one after another, with no other thread's text in between.
    #[inline(never)]
    pub fn write_pieces(&self, pieces: &[&[u8]]) -> Result<(), Errno> {
        self.print(|spool| pieces.iter().for_each(|piece| spool.put(piece)))
    }
}
