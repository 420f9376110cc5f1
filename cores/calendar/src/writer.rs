//! Text in a buffer of bytes or of wide characters.

/// What a number is padded with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pad {
    Zeros,
    Spaces,
    Nothing,
}

pub(crate) struct Writer<'a, Unit> {
    buffer: &'a mut [Unit],
    /// It goes on counting past the buffer's end.
    pub(crate) length: usize,
}

impl<'a, Unit: Copy + From<u8> + Into<u32>> Writer<'a, Unit> {
    pub(crate) fn new(buffer: &'a mut [Unit]) -> Self {
        Self { buffer, length: 0 }
    }

    /// Adds the terminator, and returns the length without it if everything fits.
    pub(crate) fn finish(self) -> Option<usize> {
        *self.buffer.get_mut(self.length)? = 0.into();
        Some(self.length)
    }

    pub(crate) fn unit(&mut self, unit: Unit) {
        if let Some(slot) = self.buffer.get_mut(self.length) {
            *slot = unit;
        }
        self.length += 1;
    }

    #[inline(never)]
    pub(crate) fn text(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.unit(byte.into()));
    }

    /// Writes `value` in at least `width` characters, its sign among them.
    #[inline(never)]
    pub(crate) fn number(&mut self, value: i64, width: usize, pad: Pad) {
        let start = self.length;
        if value < 0 {
            self.unit(b'-'.into());
        }
        let (digits, mut rest) = (self.length, value.unsigned_abs());
        loop {
            self.insert(digits, b'0' + (rest % 10) as u8, 1);
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        let missing = width.saturating_sub(self.length - start);
        match pad {
            Pad::Zeros => self.insert(digits, b'0', missing),
            Pad::Spaces => self.insert(start, b' ', missing),
            Pad::Nothing => {}
        }
    }

    /// Moves the text from `start` on to make room for `count` copies of `byte`.
    #[inline(never)]
    pub(crate) fn insert(&mut self, start: usize, byte: u8, count: usize) {
        self.length += count;
        let Some(text) = self.buffer.get_mut(start..self.length) else { return };
        for index in (0..text.len()).rev() {
            text[index] = text.get(index.wrapping_sub(count)).copied().unwrap_or(byte.into());
        }
    }

    /// Changes the case of the text from `start` on.
    pub(crate) fn recase(&mut self, start: usize, change: impl Fn(&u8) -> u8) {
        for unit in self.buffer.get_mut(start..self.length).unwrap_or_default() {
            if let Ok(byte) = u8::try_from((*unit).into()) {
                *unit = change(&byte).into();
            }
        }
    }
}
