//! Where characters come from.

/// What [`Source::peek`] returns when no character is left: `EOF`, and `WEOF`.
pub const END: u32 = u32::MAX;

/// Bytes or wide characters, with one of look-ahead.
pub trait Source {
    /// The next character, or [`END`]. The number parsers also stop at a NUL.
    fn peek(&mut self) -> u32;
    /// Takes the character that `peek` has just returned. Never called after [`END`].
    fn advance(&mut self);
    /// Whether `character` is white space. Only wide text has any outside ASCII.
    fn is_space(&self, character: u32) -> bool {
        matches!(character, 9..=13 | 32)
    }
}

impl<Unit: Copy + Into<u32>> Source for &[Unit] {
    fn peek(&mut self) -> u32 {
        self.first().map_or(END, |&unit| unit.into())
    }

    fn advance(&mut self) {
        self.split_off_first();
    }
}

/// A source, and how far it has been read.
pub(crate) struct Cursor<'a, S> {
    pub(crate) source: &'a mut S,
    pub(crate) taken: usize,
    /// The source is not asked for more than this, so a full field never waits for input.
    pub(crate) limit: usize,
    /// Where the longest valid number so far ends. In `0x` or `1e+` that is before `taken`.
    pub(crate) accepted: usize,
}

impl<'a, S: Source> Cursor<'a, S> {
    pub(crate) fn new(source: &'a mut S) -> Self {
        Self { source, taken: 0, limit: usize::MAX, accepted: 0 }
    }

    pub(crate) fn peek(&mut self) -> u32 {
        if self.taken < self.limit { self.source.peek() } else { END }
    }

    pub(crate) fn advance(&mut self) {
        self.source.advance();
        self.taken += 1;
    }

    pub(crate) fn accept(&mut self) {
        self.accepted = self.taken;
    }

    /// Takes the next character if it is `wanted`, or the upper case of that letter.
    pub(crate) fn eat(&mut self, wanted: u8) -> bool {
        let case = if wanted.is_ascii_lowercase() { 0x20 } else { 0 };
        let found = self.peek() | case == wanted.into();
        if found {
            self.advance();
        }
        found
    }

    /// Takes as much of `word` as is there, in either case, and accepts it if that is all of it.
    pub(crate) fn accept_word(&mut self, word: &[u8]) -> bool {
        word.iter().all(|&letter| self.eat(letter)).then(|| self.accept()).is_some()
    }

    /// Takes a sign if there is one, and says whether it was a minus.
    pub(crate) fn sign(&mut self) -> bool {
        !self.eat(b'+') && self.eat(b'-')
    }

    /// Takes the next character if it is a digit of `radix`, and returns its value.
    pub(crate) fn digit(&mut self, radix: u32) -> Option<u32> {
        let value = match self.peek() {
            digit @ 0x30..=0x39 => digit - 0x30,
            letter @ (0x41..=0x5A | 0x61..=0x7A) => (letter & 0x1F) + 9,
            _ => return None,
        };
        (value < radix).then(|| self.advance()).map(|()| value)
    }

    pub(crate) fn at_space(&mut self) -> bool {
        let next = self.peek();
        self.source.is_space(next)
    }

    pub(crate) fn skip_space(&mut self) {
        while self.at_space() {
            self.advance();
        }
    }
}
