//! Text that is composed piece by piece, yet reaches its stream as one.
//!
//! The text is composed into a small buffer on the stack. Usually it fits, and the lanes that print
//! together send theirs together. If not, its length is now known, and the lane takes a turn of its
//! own to compose it again and send it on as it comes.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use c_format::Sink;
use rpc_proto::Warp;

use super::{File, LOCKED_WRITERS, Orientation, State};
use crate::arch::{self, ThisWarp};
use crate::errno::{EBADF, EOVERFLOW, Errno};
use crate::runtime::ffi;
use crate::runtime::host::{Chunk, Upload};

/// The library's one [`Sink`], so that a program has one copy of the formatter.
pub(crate) struct Spool {
    buffer: *mut u8,
    room: usize,
    used: usize,
    /// The bytes that there was no room for.
    dropped: usize,
    /// What is left to append: `count` bytes, `stride` apart. Being here, it takes no registers.
    source: *const u8,
    stride: usize,
    count: usize,
    outlet: Outlet,
}

/// Where a full buffer goes.
enum Outlet {
    Nowhere,
    Host(Upload),
    /// A stream whose lock is held, and how writing to it has gone.
    Stream(*mut State, Result<(), Errno>),
}

impl Spool {
    /// Keeps the first `room` bytes, at `buffer`, and counts the rest.
    ///
    /// # Safety
    /// As many of those bytes as the text fills are writable while the spool lives.
    pub(crate) unsafe fn over(buffer: *mut u8, room: usize) -> Self {
        let (source, outlet) = (core::ptr::null(), Outlet::Nowhere);
        Self { buffer, room, used: 0, dropped: 0, source, stride: 0, count: 0, outlet }
    }

    /// Lets `compose` fill the `size` bytes at `text` as `snprintf` does.
    ///
    /// # Safety
    /// As many of those bytes as the text and its terminator fill are writable.
    #[inline(always)]
    pub(crate) unsafe fn terminated<R>(
        text: *mut c_char,
        size: usize,
        compose: impl FnOnce(&mut Self) -> R,
    ) -> R {
        // SAFETY: the caller vouches for the room, of which one byte is kept back.
        let mut spool = unsafe { Self::over(text.cast(), size.saturating_sub(1)) };
        let result = compose(&mut spool);
        if size != 0 {
            // SAFETY: as above.
            unsafe { text.add(spool.used).write(0) };
        }
        result
    }

    /// The number of bytes in the buffer.
    pub(crate) fn used(&self) -> usize {
        self.used
    }

    /// Empties the buffer, if it has anywhere to go.
    #[inline(never)]
    fn drain(&mut self) {
        match &mut self.outlet {
            // SAFETY: such a spool is over a chunk, which is initialised as far as it is sent.
            Outlet::Host(upload) => upload.push(unsafe { &*self.buffer.cast() }),
            // SAFETY: the stream's lock is held, and that many bytes have been written.
            Outlet::Stream(state, outcome @ Ok(())) if LOCKED_WRITERS.get() => unsafe {
                *outcome = (**state).write(&mut ffi::bytes(self.buffer, self.used));
            },
            _ => {}
        }
        self.used = 0;
    }

    /// Appends `count` bytes, which lie `stride` apart from `source` on.
    ///
    /// # Safety
    /// Those bytes are readable.
    #[inline(never)]
    unsafe fn append(&mut self, source: *const u8, stride: usize, count: usize) {
        (self.source, self.stride, self.count) = (source, stride, count);
        loop {
            let part = self.count.min(self.room - self.used);
            let mut target = self.buffer.wrapping_add(self.used);
            self.used += part;
            self.count -= part;
            for _ in 0..part {
                // SAFETY: the caller vouches for the source, and `part` fits the room.
                unsafe { target.write(self.source.read()) };
                (target, self.source) =
                    (target.wrapping_add(1), self.source.wrapping_add(self.stride));
            }
            if self.count == 0 || matches!(self.outlet, Outlet::Nowhere) {
                break;
            }
            self.drain();
        }
        self.dropped += self.count;
    }

    /// Passes the whole text to the outlet: from the buffer if it fitted, else composed afresh.
    #[inline(always)]
    fn deliver(&mut self, outlet: Outlet, mut compose: impl FnMut(&mut Self)) {
        // SAFETY: `Outlet::Nowhere` has nothing to drop. Assigning would cost the code that does.
        unsafe { (&raw mut self.outlet).write(outlet) };
        if self.dropped != 0 {
            self.used = 0;
            compose(self);
        }
        self.drain();
    }
}

impl Sink for Spool {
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
    pub(crate) fn print(&self, mut compose: impl FnMut(&mut Spool)) -> Result<(), Errno> {
        self.orient(Orientation::Less);
        let mut chunk = MaybeUninit::<Chunk>::uninit();
        // SAFETY: the chunk outlives the spool.
        let mut spool = core::mem::ManuallyDrop::new(unsafe {
            Spool::over(chunk.as_mut_ptr().cast(), size_of::<Chunk>())
        });
        compose(&mut spool);

        let mut outcome = Err(EBADF);
        match self.direct() {
            Some(_) if spool.used + spool.dropped > i32::MAX as usize => outcome = Err(EOVERFLOW),
            Some(stream) => {
                let key =
                    if spool.dropped == 0 { Upload::opcode(stream).0 } else { ThisWarp.lane() };
                arch::active_lanes().for_each_key(Some(key), |group| {
                    let upload = Upload::begin(group, stream, (spool.used + spool.dropped) as u32);
                    spool.deliver(Outlet::Host(upload), &mut compose);
                    // Only if another thread has shortened an argument between the two passes.
                    while matches!(&spool.outlet, Outlet::Host(upload) if !upload.is_complete()) {
                        spool.drain();
                    }
                    if let Outlet::Host(upload) = &mut spool.outlet {
                        outcome = upload.finish();
                    }
                    spool.outlet = Outlet::Nowhere;
                });
                outcome = outcome.and(Upload::flush(stream));
            }
            None if LOCKED_WRITERS.get() => self.with(|state| {
                spool.deliver(Outlet::Stream(state, Ok(())), compose);
                if let Outlet::Stream(_, written) = spool.outlet {
                    outcome = written;
                }
            }),
            None => {}
        }
        outcome.inspect_err(|_| self.failed.set(true))
    }

    /// Writes `pieces` one after another, with no other thread's text in between.
    #[inline(never)]
    pub fn write_pieces(&self, pieces: &[&[u8]]) -> Result<(), Errno> {
        self.print(|spool| pieces.iter().for_each(|piece| spool.put(piece)))
    }
}
