//! Where text goes.

use crate::Error;

/// A destination for text.
pub trait Sink {
    /// Appends `bytes`.
    fn put(&mut self, bytes: &[u8]);
    /// Appends `count` copies of `byte`.
    fn repeat(&mut self, byte: u8, count: usize);
}

/// A destination for wide text. The bytes that it gets as a [`Sink`] are ASCII characters.
pub trait WideSink: Sink {
    /// Appends `character`.
    fn put_wide(&mut self, character: u32);
}

/// Some copies of a byte.
pub(crate) type Run = (u8, u32);

/// A sink, the length of what it has been given, and the field that it is to get next.
pub(crate) struct Output<'a, S> {
    sink: &'a mut S,
    length: usize,
    /// What precedes the field's body.
    pub(crate) leading: [Run; 5],
    /// The spaces that follow it.
    pub(crate) trailing: u32,
    /// A short body, which ends where the array does.
    short: [u8; SHORT],
    short_start: usize,
}

const SHORT: usize = 64;

impl<'a, S: Sink> Output<'a, S> {
    pub(crate) fn new(sink: &'a mut S) -> Self {
        let (leading, short) = Default::default();
        Self { sink, length: 0, leading, trailing: 0, short: [short; SHORT], short_start: SHORT }
    }

    pub(crate) fn length(&self) -> Result<i32, Error> {
        self.length.try_into().map_err(|_| Error::Overflow)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.length += bytes.len();
        self.sink.put(bytes);
    }

    #[inline(always)]
    pub(crate) fn repeat(&mut self, byte: u8, count: usize) {
        self.length += count;
        self.sink.repeat(byte, count);
    }

    /// Makes `bytes`, which come last first, the short body. Returns their number.
    pub(crate) fn hold(&mut self, bytes: impl Iterator<Item = u8>) -> usize {
        let mut start = SHORT;
        for byte in bytes {
            start -= 1;
            self.short[start % SHORT] = byte;
        }
        self.short_start = start;
        SHORT - start
    }

    #[inline(always)]
    pub(crate) fn put_held(&mut self) {
        let body = self.short.get(self.short_start..).unwrap_or_default();
        self.length += body.len();
        self.sink.put(body);
    }

    /// Writes what precedes the field's body.
    #[inline(always)]
    pub(crate) fn begin_field(&mut self) {
        while let Some((byte, count)) = self.leading.iter_mut().find(|(_, count)| *count > 0) {
            let count = core::mem::take(count) as usize;
            self.length += count;
            self.sink.repeat(*byte, count);
        }
    }

    pub(crate) fn end_field(&mut self) {
        if self.trailing > 0 {
            self.repeat(b' ', self.trailing as usize);
        }
    }
}

impl<S: WideSink> Output<'_, S> {
    #[inline(never)]
    pub(crate) fn put_wide(&mut self, character: u32) {
        self.length += 1;
        self.sink.put_wide(character);
    }
}
