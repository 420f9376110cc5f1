//! The registers of a wave, as one array of words, and the places of operands in it.
//!
//! ```text
//! 0    scalar registers, at the numbers that the hardware encodes them with
//! 128  our own: the flat scratch base, SCC, a sink and zeros
//! 256  rows of 64 words: temporaries, v0 to v255, a0 to a255
//! ```

use std::ops::Range;

pub const MOST_LANES: usize = 64;

pub const VCC: u16 = 106;
pub const TRAP_TEMPORARIES: u16 = 108;
pub const M0: u16 = 124;
pub const EXEC: u16 = 126;
pub const FLAT_SCRATCH: u16 = 128;
pub const SCC: u16 = 130;
/// Two words that nothing reads.
const SINK: u16 = 132;
/// A row that nothing writes.
const ZERO: u16 = 192;
const SCALARS: Range<usize> = 0..SINK as usize;

const ROW: u16 = MOST_LANES as u16;
const TEMPORARIES: u16 = 256;
const VECTORS: u16 = TEMPORARIES + 16 * ROW;
const ACCUMULATORS: u16 = VECTORS + 256 * ROW;

/// It has a word for every `u16`, so no index needs a check.
pub type Registers = [u32; 1 << 16];

/// How many vector registers of each kind a kernel has.
#[derive(Clone, Copy)]
pub struct Allotment {
    pub vectors: u16,
    pub accumulators: u16,
}

impl Allotment {
    pub fn covers(self, other: Allotment) -> bool {
        self.vectors >= other.vectors && self.accumulators >= other.accumulators
    }

    /// The words that a program can name.
    pub fn words(self) -> [Range<usize>; 3] {
        let rows = |first: u16, count: u16| first.into()..usize::from(first + count * ROW);
        [SCALARS, rows(VECTORS, self.vectors), rows(ACCUMULATORS, self.accumulators)]
    }
}

/// A register, a pair of them or a constant. All are read in the same way, with no branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    low: u16,
    high: u16,
    /// The bits of a lane's number that count: all for a vector, and none for a scalar.
    lane_bits: u16,
    /// The bits that a read flips. A constant is the zeros with its own bits flipped.
    constant: u64,
}

impl Place {
    pub const ZERO: Place = Place::constant(0);
    /// The lanes that take part in a scalar instruction.
    pub const FIRST_LANE: Place = Place::constant(1);
    /// Where a result goes that nobody wants.
    pub const SINK: Place = Place::scalar(SINK);
    pub const SCC: Place = Place::scalar(SCC);

    pub const fn constant(constant: u64) -> Place {
        Place { low: ZERO, high: ZERO, lane_bits: 0, constant }
    }

    pub const fn scalar(number: u16) -> Place {
        Place { low: number, high: number + 1, lane_bits: 0, constant: 0 }
    }

    const fn row(low: u16) -> Place {
        Place { low, high: low + ROW, lane_bits: ROW - 1, constant: 0 }
    }

    pub const fn vector(number: u16) -> Place {
        Place::row(VECTORS + number * ROW)
    }

    pub const fn accumulator(number: u16) -> Place {
        Place::row(ACCUMULATORS + number * ROW)
    }

    /// One of eight pairs of rows, for the steps that one instruction is taken apart into.
    pub const fn temporary(number: u16) -> Place {
        Place::row(TEMPORARIES + 2 * number * ROW)
    }

    pub fn is_vector(self) -> bool {
        self.lane_bits != 0
    }

    /// The same register as a source, with zeros in place of the next one.
    pub fn narrow_source(self) -> Place {
        Place { high: ZERO, constant: self.constant & 0xffff_ffff, ..self }
    }

    /// The same source, with these `bits` flipped.
    pub fn flipped(self, bits: u64) -> Place {
        Place { constant: self.constant ^ bits, ..self }
    }

    /// The same scalar register as a result, which leaves the next one alone.
    pub fn narrow_result(self) -> Place {
        Place { high: SINK, ..self }
    }

    /// The register that is `count` further on, or the upper half of a constant.
    #[inline(always)]
    pub fn next(self, count: u16) -> Place {
        if self.low == ZERO && count > 0 {
            return Place::constant(self.constant >> 32);
        }
        let distance = count.wrapping_mul(self.lane_bits + 1);
        Place {
            low: self.low.wrapping_add(distance),
            high: self.high.wrapping_add(distance),
            ..self
        }
    }

    /// `v0` or `s0`.
    pub fn first_of_file(self) -> Place {
        if self.is_vector() { Place::vector(0) } else { Place::scalar(0) }
    }

    /// The register of the same file whose number is `index` higher, if there is one.
    pub fn further(self, index: u32) -> Option<Place> {
        let (first, count) = (self.first_of_file(), if self.is_vector() { 256 } else { VCC });
        let own = self.low.checked_sub(first.low)? / (self.lane_bits + 1);
        let number = u32::from(own).wrapping_add(index);
        (number < count.into()).then(|| first.next(number as u16))
    }

    #[inline(always)]
    fn index(self, first: u16, lane: usize) -> usize {
        first.wrapping_add(lane as u16 & self.lane_bits).into()
    }

    #[inline(always)]
    pub fn word(self, registers: &Registers, lane: usize) -> u32 {
        registers[self.index(self.low, lane)] ^ self.constant as u32
    }

    #[inline(always)]
    pub fn pair(self, registers: &Registers, lane: usize) -> u64 {
        let [low, high] = [self.low, self.high].map(|first| registers[self.index(first, lane)]);
        (u64::from(high) << 32 | u64::from(low)) ^ self.constant
    }

    #[inline(always)]
    pub fn set_word(self, registers: &mut Registers, lane: usize, value: u32) {
        registers[self.index(self.low, lane)] = value;
    }

    #[inline(always)]
    pub fn set_pair(self, registers: &mut Registers, lane: usize, value: u64) {
        registers[self.index(self.low, lane)] = value as u32;
        registers[self.index(self.high, lane)] = (value >> 32) as u32;
    }
}

/// The lanes of a mask, in rising order.
#[inline(always)]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
