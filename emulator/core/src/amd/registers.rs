//! The registers of a wave, as one array of words, and the places of operands in it.
//!
//! ```text
//! 0    scalar registers, at the numbers that the hardware encodes them with
//! 128  our own: the flat scratch base, SCC, a sink and zeros
//! 256  for each lane, its temporaries and v0 to v255; then for each lane, a0 to a255
//! ```
//!
//! A lane's registers are neighbours, so that a `double` is one access of the CPU's.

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
/// Two words that nothing writes.
const ZERO: u16 = 192;
const SCALARS: Range<usize> = 0..SINK as usize;

const TEMPORARIES: u16 = 256;
const VECTORS: u16 = TEMPORARIES + 16;
/// From a lane's register to the next lane's. It is an odd number of cache lines.
const LANE_STRIDE: u16 = 16 + 256;
const ACCUMULATORS: u16 = TEMPORARIES + MOST_LANES as u16 * LANE_STRIDE;
/// A word of each lane that nothing writes, after its last accumulator.
const ZEROS_OF_LANES: u16 = ACCUMULATORS + LANE_STRIDE - 1;

/// It has the words of the widest operand at every `u16`, so no index needs a check.
pub type Registers = [u32; (1 << 16) + 4];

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

    /// The words that a program can name in a wave of so many `lanes`.
    pub fn words(self, lanes: u32) -> impl Iterator<Item = Range<usize>> {
        let files = [(VECTORS, self.vectors), (ACCUMULATORS, self.accumulators)];
        let of_lanes = move |(first, count): (u16, u16)| {
            let starts = (0..lanes as u16).map(move |lane| first + lane * LANE_STRIDE);
            starts.map(move |start| start.into()..usize::from(start + count))
        };
        std::iter::once(SCALARS)
            .chain(files.into_iter().filter(|file| file.1 != 0).flat_map(of_lanes))
    }
}

/// A register, a pair of them or a constant. All are read in the same way, with no branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    low: u16,
    high: u16,
    /// From one lane's word to the next one's: 0 for a scalar.
    stride: u16,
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
        Place { low: ZERO, high: ZERO, stride: 0, constant }
    }

    pub const fn scalar(number: u16) -> Place {
        Place { low: number, high: number + 1, stride: 0, constant: 0 }
    }

    const fn in_each_lane(low: u16) -> Place {
        Place { low, high: low + 1, stride: LANE_STRIDE, constant: 0 }
    }

    pub const fn vector(number: u16) -> Place {
        Place::in_each_lane(VECTORS + number)
    }

    pub const fn accumulator(number: u16) -> Place {
        Place::in_each_lane(ACCUMULATORS + number)
    }

    /// One of eight pairs, for the steps that one instruction is taken apart into.
    pub const fn temporary(number: u16) -> Place {
        Place::in_each_lane(TEMPORARIES + 2 * number)
    }

    pub fn is_vector(self) -> bool {
        self.stride != 0
    }

    /// The same register as a source, with zeros in place of the next one.
    pub fn narrow_source(self) -> Place {
        let high: u16 = if self.is_vector() { ZEROS_OF_LANES } else { ZERO };
        Place { high, constant: self.constant & 0xffff_ffff, ..self }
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
        Place { low: self.low.wrapping_add(count), high: self.high.wrapping_add(count), ..self }
    }

    /// `v0` or `s0`.
    pub fn first_of_file(self) -> Place {
        if self.is_vector() { Place::vector(0) } else { Place::scalar(0) }
    }

    /// The register of the same file whose number is `index` higher, if there is one.
    pub fn further(self, index: u32) -> Option<Place> {
        let (first, count) = (self.first_of_file(), if self.is_vector() { 256 } else { VCC });
        let own = self.low.checked_sub(first.low)?;
        let number = u32::from(own).wrapping_add(index);
        (number < count.into()).then(|| first.next(number as u16))
    }

    #[inline(always)]
    fn index(self, first: u16, lane: usize) -> usize {
        first.wrapping_add((lane as u16).wrapping_mul(self.stride)).into()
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

    /// As [`Place::pair`], for two whole registers or a constant. It is faster if they were written
    /// together, and slower if not.
    #[inline(always)]
    pub fn double(self, registers: &Registers, lane: usize) -> u64 {
        let words: &[u32] = &registers[self.index(self.low, lane)..][..2];
        bytemuck::pod_read_unaligned::<u64>(bytemuck::cast_slice(words)) ^ self.constant
    }

    /// Writes up to four whole registers together.
    #[inline(always)]
    pub fn set_bytes(self, registers: &mut Registers, lane: usize, bytes: &[u8]) {
        let words: &mut [u32] = &mut registers[self.index(self.low, lane)..][..bytes.len() / 4];
        bytemuck::cast_slice_mut(words).copy_from_slice(bytes);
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
