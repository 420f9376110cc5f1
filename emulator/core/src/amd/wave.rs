//! The state of a wave, and how the hardware sets it up.

use super::code::Entry;
use super::dispatch::{ARGUMENTS, Launch, PACKET};
use super::processor::Family;
use super::registers::{EXEC, FLAT_SCRATCH, MOST_LANES, Place, Registers};
use crate::memory::GARBAGE_WORD;
use crate::program::Pc;

/// Where the scratch memory of all waves is said to be. No access goes there by this address.
const SCRATCH: u64 = 0x00ef_0000_0000;
/// In the first two words of a buffer's descriptor, the bits of its address.
pub const ADDRESS_BITS: u64 = (1 << 48) - 1;
const SWIZZLED: u64 = 1 << 63;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    AtBarrier,
    Ended,
}

/// A strong read that a wave has made.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Poll {
    pub pc: Pc,
    pub address: u64,
    pub value: u64,
    /// The wave's progress at the time.
    pub progress: u64,
}

pub struct Wave {
    /// Its place in the block.
    pub index: u32,
    pub state: State,
    pub registers: Box<Registers>,
    /// Each lane's, as far as it has been used.
    pub scratch: [Vec<u8>; MOST_LANES],
    /// The address by which the hardware knows that.
    pub scratch_base: u64,
    pub function: usize,
    pub next: Entry,
    /// The instruction that a report names.
    pub pc: Pc,
    /// Each call that has not returned. The hardware keeps no such thing; backtraces need it.
    pub calls: Vec<Pc>,
    /// The time before which it does not run.
    pub wake: u64,
    /// Grows when it changes memory that others can see, or reads the clock.
    pub progress: u64,
    /// Recent strong reads, by a hash of the instruction.
    pub polls: [Poll; 4],
    /// The address of the last one.
    pub polled: u64,
    /// Whether its last access of host memory was that read.
    pub is_polling_host: bool,
}

impl Wave {
    /// The wave with this `index` in the block at `coordinates`, before it has jumped to its kernel.
    pub fn new(launch: &Launch, coordinates: [u32; 3], index: u32) -> Wave {
        let words: Box<[u32]> = vec![0; size_of::<Registers>() / 4].into_boxed_slice();
        let mut registers: Box<Registers> = words.try_into().expect("it has that length");
        for range in launch.registers.words(launch.kernel.lanes) {
            registers[range].fill(GARBAGE_WORD as u32);
        }
        Place::SCC.set_pair(&mut registers, 0, 0);
        let mut wave = Wave {
            index,
            state: State::Ready,
            registers,
            scratch: [const { Vec::new() }; MOST_LANES],
            // No offset is zero, so that a kernel which forgets to add it is caught.
            scratch_base: SCRATCH + (u64::from(index + 1) << 23),
            function: 0,
            next: Entry::default(),
            pc: launch.kernel.descriptor.entry() as Pc,
            calls: Vec::new(),
            wake: 0,
            progress: 0,
            polls: Default::default(),
            polled: 0,
            is_polling_host: false,
        };
        wave.set_up_scalars(launch, coordinates);
        wave.set_up_lanes(launch);
        wave
    }

    fn set_up_scalars(&mut self, launch: &Launch, coordinates: [u32; 3]) {
        let descriptor = &launch.kernel.descriptor;
        let halves = |value: u64| vec![value as u32, (value >> 32) as u32];
        let user: [Vec<u32>; 7] = [
            [halves(SCRATCH | SWIZZLED), halves(u32::MAX.into())].concat(),
            halves(PACKET),
            // There is no queue, and every dispatch is the first.
            halves(0),
            halves(ARGUMENTS),
            halves(0),
            halves(SCRATCH),
            vec![launch.stack_bytes as u32],
        ];
        let wanted = (0..user.len()).filter(|&place| descriptor.has_user_register(place));
        let mut words: Vec<u32> = wanted.flat_map(|place| user[place].clone()).collect();
        words.resize(descriptor.user_registers(), GARBAGE_WORD as u32);

        let axes = (0..3).filter(|&axis| descriptor.has_block_id(axis));
        words.extend(axes.map(|axis| coordinates[axis]));
        if descriptor.has_block_info() {
            let waves = launch.shape.threads_per_block().div_ceil(launch.kernel.lanes);
            words.push(u32::from(self.index == 0) << 31 | waves);
        }
        if descriptor.has_scratch() && launch.module.setting.processor.sets_up_scratch() {
            Place::scalar(FLAT_SCRATCH).set_pair(&mut self.registers, 0, self.scratch_base);
        } else if descriptor.has_scratch() {
            words.push((self.scratch_base - SCRATCH) as u32);
        }
        self.registers[..words.len()].copy_from_slice(&words);
    }

    fn set_up_lanes(&mut self, launch: &Launch) {
        let (lanes, axes) = (launch.kernel.lanes, launch.kernel.descriptor.thread_axes());
        let first = self.index * lanes;
        let count = lanes.min(launch.shape.threads_per_block() - first);
        Place::scalar(EXEC).set_pair(&mut self.registers, 0, u64::MAX >> (64 - count));
        let is_packed = launch.module.setting.processor.family != Family::Rdna2;
        for lane in 0..count {
            let coordinates = launch.shape.thread_coordinates(first + lane);
            let told = (0_u16..).zip(coordinates).take(axes);
            let mut set = |register: u16, value: u32| {
                Place::vector(register).set_word(&mut self.registers, lane as usize, value);
            };
            if is_packed {
                set(0, told.map(|(axis, coordinate)| coordinate << (10 * axis)).sum());
            } else {
                told.for_each(|(axis, coordinate)| set(axis, coordinate));
            }
        }
    }

    /// The lanes that take part in a vector instruction.
    #[inline(always)]
    pub fn active(&self, launch: &Launch) -> u64 {
        Place::scalar(EXEC).pair(&self.registers, 0) & u64::MAX >> (64 - launch.kernel.lanes)
    }

    /// Where it is, and then each call that has led there.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = Pc> {
        std::iter::once(self.pc).chain(self.calls.iter().rev().copied())
    }

    pub fn scratch_bytes(&self) -> u64 {
        self.scratch.iter().map(|lane| lane.len() as u64).sum()
    }

    /// The scalar registers, and then those of each file and lane.
    pub fn named_registers(&self, launch: &Launch) -> impl Iterator<Item = &[u32]> {
        launch.registers.words(launch.kernel.lanes).map(|words| &self.registers[words])
    }

    /// Every pair of neighbouring words that a lane has, any of which may be a pointer.
    pub fn pairs(&self, launch: &Launch) -> Vec<u64> {
        let files: Vec<&[u32]> = self.named_registers(launch).collect();
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let mut pairs: Vec<u64> = Vec::new();
        for (index, words) in files.iter().enumerate() {
            pairs.extend(words.windows(2).map(|words| join(words[0], words[1])));
            // Scalar registers are spilled to neighbouring lanes.
            let above = files.get(index + 1).into_iter().copied().flatten();
            pairs.extend(words.iter().zip(above).map(|(&low, &high)| join(low, high)));
        }
        let word = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
        for (lane, bytes) in self.scratch.iter().enumerate() {
            let words = || bytes.as_chunks().0.iter().map(word);
            let above = self.scratch.get(lane + 1).into_iter().flat_map(|next| next.as_chunks().0);
            pairs.extend(words().zip(above.map(word)).map(|(low, high)| join(low, high)));
            for (low, high) in words().zip(words().skip(1)) {
                // Registers are saved in falling order.
                pairs.extend([join(low, high), join(high, low)]);
            }
        }
        pairs
    }
}
