//! Finds arguments. On both GPUs a `va_list` points to one block that holds them all, promoted.

use crate::Encoding;
use crate::directive::{Count, NEXT, Piece, Pieces, Position};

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
}

impl<'a, U: Copy + Into<u32>, A: Arguments> Reader<'a, U, A> {
    pub(crate) fn new(format: &'a [U], arguments: &'a mut A) -> Self {
        Self { offset: arguments.skew(), arguments, format }
    }

    pub(crate) fn read(&mut self, position: Position, size: usize) -> u64 {
        let (alignment, skew) = (self.arguments.alignment(), self.arguments.skew());
        if position != NEXT {
            self.offset = end_of_arguments_before(position, self.format, alignment, skew);
        }
        let start = align(self.offset, size, alignment);
        self.offset = start + size;
        self.arguments.load(start - skew, size)
    }
}

fn align(offset: usize, size: usize, alignment: Alignment) -> usize {
    if alignment == Alignment::Natural && size == 8 { offset.next_multiple_of(8) } else { offset }
}

/// Reads the format again for each earlier argument, which spares every call a table of them.
#[inline(never)]
fn end_of_arguments_before(
    position: Position,
    format: &[impl Copy + Into<u32>],
    alignment: Alignment,
    skew: usize,
) -> usize {
    (1..position).fold(skew, |offset, earlier| {
        let size = size_of_argument(earlier, format);
        align(offset, size, alignment) + size
    })
}

fn size_of_argument(position: Position, format: &[impl Copy + Into<u32>]) -> usize {
    let size = Pieces::new(format).map_while(Result::ok).find_map(|piece| match piece {
        Piece::Directive(directive) if directive.position == position => {
            Some(directive.argument_size())
        }
        _ => None,
    });
    // Any other argument is a width or a precision.
    size.unwrap_or(4)
}

impl Count {
    /// The value as a signed number, taking a `*` from `read`.
    pub(crate) fn resolve(self, read: &mut impl FnMut(Position) -> i32) -> Option<i64> {
        match self {
            Self::Absent => None,
            Self::Literal(count) => Some(count.into()),
            Self::Argument(position) => Some(read(position).into()),
        }
    }
}
