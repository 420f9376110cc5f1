//! Finds arguments. On both GPUs a `va_list` points to one block that holds them all, promoted.

use crate::Encoding;
use crate::directive::{NEXT, Piece, Pieces, Position};

/// How the arguments are spaced in their block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Each at a multiple of its size, as on NVPTX.
    Natural,
    /// With no padding, as on AMDGPU.
    Packed,
}

/// A call's argument block, and the memory that its pointers reach.
pub trait Arguments {
    /// How the block is laid out.
    fn alignment(&self) -> Alignment;
    /// The block's address modulo 8. It is not 0 once `va_arg` has taken an odd number of `int`s.
    fn skew(&self) -> usize {
        0
    }
    /// The `size` bytes, 4 or 8, at `offset` in the block.
    fn load(&mut self, offset: usize, size: usize) -> u64;
    /// The string at `address`, up to its terminator but never past `limit` bytes.
    fn string(&mut self, address: u64, limit: usize) -> &[u8];
    /// The `wchar_t` at `address`.
    fn wide_character(&mut self, address: u64) -> u32;
    /// Carries out a `%n`: stores `count` in the integer of `size` bytes at `address`.
    fn store_count(&mut self, address: u64, size: u8, count: i32);
    /// The locale's encoding, asked for only when a character changes its width.
    fn encoding(&self) -> Encoding {
        Encoding::Ascii
    }
    /// What `%m` stands for: `strerror(errno)`, in ASCII. Without an `errno`, it stands for itself.
    fn error_text(&mut self) -> &[u8] {
        b"%m"
    }
}

pub(crate) struct Reader<'a, U, A> {
    pub(crate) arguments: &'a mut A,
    format: &'a [U],
    /// The end of the argument before the next one, from the multiple of 8 that the block follows.
    offset: usize,
    /// A numbered argument, the earlier one being passed, and the search for that one's directive.
    sought: Position,
    passing: Position,
    search: Pieces<'a, U>,
}

impl<'a, U: Copy + Into<u32>, A: Arguments> Reader<'a, U, A> {
    pub(crate) fn new(format: &'a [U], arguments: &'a mut A) -> Self {
        Self {
            offset: arguments.skew(),
            arguments,
            format,
            sought: NEXT,
            passing: NEXT,
            search: Pieces::new(&[]),
        }
    }

    /// Makes the argument at `position` the next. It reads the format again for each earlier one,
    /// which spares every call a table of them.
    #[inline(always)]
    pub(crate) fn seek(&mut self, position: Position) {
        if position == NEXT {
            return;
        }
        (self.offset, self.passing, self.sought) = (self.arguments.skew(), 1, position);
        self.search.restart(self.format);
        while self.passing < self.sought {
            let piece = self.search.next();
            self.consider(piece);
        }
    }

    /// Passes an argument if the search has found its size.
    #[inline(always)]
    fn consider(&mut self, piece: Piece) {
        let directive = &self.search.directive;
        let size = match piece {
            Piece::Directive if directive.position == self.passing => directive.argument_size(),
            Piece::Directive | Piece::Text => return,
            // It is a width or a precision.
            Piece::Invalid | Piece::End => 4,
        };
        self.pass(size);
        self.passing += 1;
        self.search.restart(self.format);
    }

    /// Moves past the next argument, and returns where it starts.
    fn pass(&mut self, size: usize) -> usize {
        let is_padded = self.arguments.alignment() == Alignment::Natural && size == 8;
        let start = if is_padded { self.offset.next_multiple_of(8) } else { self.offset };
        self.offset = start + size;
        start
    }

    /// Takes the next argument, which has `size` bytes.
    pub(crate) fn take(&mut self, size: usize) -> u64 {
        let start = self.pass(size) - self.arguments.skew();
        self.arguments.load(start, size)
    }
}
