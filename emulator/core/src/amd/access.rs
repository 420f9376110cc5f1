//! Loads, stores and atomic operations. Only the atomic ones need any alignment.

use std::collections::BTreeSet;

use super::code::{Access, Part, Segment};
use super::registers::{Registers, lanes_of};
use super::turn::Turn;
use super::wave::{ADDRESS_BITS, Poll};
use crate::exec::{MOST_THREAD_BYTES, Outcome, fail, found};
use crate::memory::layout::{
    GLOBAL, LOCAL_WINDOW, MOST_STACK_BYTES, NULL_PAGE_BYTES, SHARED_WINDOW,
};
use crate::memory::{GARBAGE, GARBAGE_WORD, read_number, whereabouts};
use crate::report::{AccessKind, BadAccess, FaultKind, Problem};

const LOW_HALF: u64 = 0xffff_ffff;
/// A lane's scratch memory is made in pieces of this size.
const SCRATCH_STEP: u64 = 256;

/// Where one lane's access goes. A pointer is valid until the next access is looked up.
#[derive(Clone, Copy)]
enum Target {
    Scratch(*mut u8),
    Lds(*mut u8),
    Global(*mut u8),
    Host,
}

/// One lane's access, before it is checked.
#[derive(Clone, Copy)]
struct Attempt {
    kind: AccessKind,
    address: u64,
    size: u64,
    lane: usize,
}

impl Attempt {
    #[cold]
    fn refuse<T>(self, problem: Problem, whereabouts: Option<String>) -> Outcome<T> {
        let Attempt { kind, address, size, lane } = self;
        fail(FaultKind::Access(BadAccess { kind, address, size, problem, whereabouts }), lane)
    }

    /// LLVM makes an atomic operation on a byte one on the word around it, which may reach past the
    /// end of a block. Every object's storage has that word.
    #[inline(always)]
    fn checked_bytes(self) -> u64 {
        if self.kind == AccessKind::Atomic && self.size == 4 { 1 } else { self.size }
    }
}

impl Turn<'_> {
    /// The bytes of a plain access of global memory by lane 0 alone, if that is all there is to it.
    /// A program with one thread makes little else, and pays here for no other case.
    #[inline(always)]
    fn plain_place(&mut self, access: &Access, size: usize, writes: bool) -> Option<*mut u8> {
        let registers = &self.wave.registers;
        let index: u64 = access.index.pair(registers, 0);
        let address: u64 =
            index.wrapping_add(access.offset).wrapping_add(access.base.pair(registers, 0));
        let is_global: bool = match access.segment {
            Segment::Flat => !matches!(index & !LOW_HALF, LOCAL_WINDOW | SHARED_WINDOW),
            segment => segment == Segment::Global,
        };
        let is_plain: bool = is_global && !access.is_strong && !self.launch.config.check;
        if !is_plain
            || self.wave.active(self.launch) != 1
            || writes && self.launch.module.constant.contains(&address)
        {
            return None;
        }
        self.device.memory.view(address, writes)?.locate(address, size as u64)
    }

    /// Checks one lane's access, and returns its address along with its target.
    #[inline(always)]
    fn target(
        &mut self,
        access: &Access,
        kind: AccessKind,
        size: usize,
        lane: usize,
    ) -> Outcome<(u64, Target)> {
        let registers = &self.wave.registers;
        let (base, index) = (access.base.pair(registers, 0), access.index.pair(registers, lane));
        let sum = index.wrapping_add(access.offset);
        let attempt = |address: u64| Attempt { kind, address, size: size as u64, lane };
        // The offset has no say in the kind of memory.
        let (address, is_scratch) = match (access.segment, index & !LOW_HALF) {
            (Segment::Scratch, _) | (Segment::Flat, LOCAL_WINDOW) => (sum.wrapping_add(base), true),
            (Segment::Lds, _) | (Segment::Flat, SHARED_WINDOW) => (sum, false),
            (Segment::Flat | Segment::Global, _) => {
                let address = sum.wrapping_add(base);
                return Ok((address, self.in_global(attempt(address))?));
            }
            (Segment::Buffer, _) => {
                let lanes = u64::from(self.launch.kernel.lanes);
                if base & (4 * lanes - 1) != 0 {
                    return broken("a buffer's offset leads to another lane's stack", lane);
                }
                (sum.wrapping_add(base >> lanes.trailing_zeros()), true)
            }
        };
        let attempt = attempt(address & LOW_HALF);
        let target =
            if is_scratch { self.in_scratch(access, attempt)? } else { self.in_lds(attempt)? };
        Ok((attempt.address, target))
    }

    #[inline(always)]
    fn in_scratch(&mut self, access: &Access, attempt: Attempt) -> Outcome<Target> {
        let Attempt { address, size, lane, .. } = attempt;
        if access.scratch.pair(&self.wave.registers, 0) & ADDRESS_BITS != self.wave.scratch_base {
            return broken("the registers do not point to the wave's scratch memory", lane);
        }
        if address + size > self.wave.scratch[lane].len() as u64 {
            self.grow_scratch(attempt)?;
        }
        Ok(Target::Scratch(self.wave.scratch[lane].as_mut_ptr().wrapping_add(address as usize)))
    }

    #[cold]
    fn grow_scratch(&mut self, attempt: Attempt) -> Outcome {
        let (needed, limit) = (attempt.address + attempt.size, self.launch.stack_bytes);
        if needed > MOST_STACK_BYTES {
            let place = whereabouts((attempt.address as i32).into(), limit, "this thread's stack");
            return attempt.refuse(Problem::OutOfBounds, Some(place));
        } else if needed > limit {
            return fail(FaultKind::StackOverflow { needed, limit }, attempt.lane);
        }
        let bytes = &mut self.wave.scratch[attempt.lane];
        let size = needed.next_multiple_of(SCRATCH_STEP).min(limit);
        self.device.thread_bytes += size - bytes.len() as u64;
        bytes.resize(size as usize, GARBAGE);
        if self.device.thread_bytes > MOST_THREAD_BYTES {
            return fail(FaultKind::ThreadMemoryLimit(MOST_THREAD_BYTES), attempt.lane);
        }
        Ok(())
    }

    /// The hardware reads zeros past the end, and drops what is written there.
    #[inline(always)]
    fn in_lds(&mut self, attempt: Attempt) -> Outcome<Target> {
        let (start, size) = (attempt.address as usize, self.launch.shared_bytes);
        match self.lds.get_mut(start..start + attempt.size as usize) {
            Some(bytes) => Ok(Target::Lds(bytes.as_mut_ptr())),
            None => {
                let place = whereabouts((start as i32).into(), size, "the block's LDS");
                attempt.refuse(Problem::OutOfBounds, Some(place))
            }
        }
    }

    #[inline(always)]
    fn in_global(&mut self, attempt: Attempt) -> Outcome<Target> {
        let (address, writes) = (attempt.address, attempt.kind != AccessKind::Load);
        let view = self.device.memory.view(address, writes);
        match view.and_then(|view| view.locate(address, attempt.checked_bytes())) {
            Some(bytes) if !(writes && self.launch.module.constant.contains(&address)) => {
                if self.launch.config.check {
                    self.check_heap(attempt)?;
                }
                Ok(Target::Global(bytes))
            }
            _ => self.in_host(attempt),
        }
    }

    #[inline(never)]
    fn check_heap(&mut self, attempt: Attempt) -> Outcome {
        let (plain, tag) = self.device.memory.plain(attempt.address);
        let checker = &mut self.device.checker;
        checker.global_accesses += 1;
        // Neighbours never have the same tag, so the two ends tell.
        let allows = |byte: u64| checker.heap.allows(plain - GLOBAL.start + byte, 1, tag);
        if tag == 0 || allows(0) && allows(attempt.checked_bytes() - 1) {
            return Ok(());
        }
        found(checker.heap.explain(attempt.kind, attempt.address, attempt.size), attempt.lane)
    }

    #[inline(never)]
    fn in_host(&mut self, attempt: Attempt) -> Outcome<Target> {
        let (Attempt { kind, address, size, .. }, memory) = (attempt, &self.device.memory);
        let problem = if address < NULL_PAGE_BYTES {
            Problem::Null
        } else if memory.readable(address, size as usize).is_some() {
            Problem::ReadOnly
        } else if memory.host.check(address, size as usize).is_err() {
            Problem::OutOfBounds
        } else if kind == AccessKind::Atomic {
            Problem::AtomicOnHost
        } else {
            self.device.touched_host = true;
            return Ok(Target::Host);
        };
        attempt.refuse(problem, self.launch.module.describe(address).or(memory.describe(address)))
    }

    #[inline(always)]
    fn fetch<const BYTES: usize>(&self, address: u64, target: Target) -> [u8; BYTES] {
        let (Target::Scratch(place) | Target::Lds(place) | Target::Global(place)) = target else {
            let mut bytes = [0; BYTES];
            self.device.memory.host.read(address, &mut bytes).expect("it is checked");
            return bytes;
        };
        // SAFETY: `target` has checked that many bytes, and nothing has moved since.
        unsafe { place.cast::<[u8; BYTES]>().read() }
    }

    /// Only a store that changes what others can see counts as progress.
    #[inline(always)]
    fn put<const BYTES: usize>(&mut self, address: u64, target: Target, new: [u8; BYTES]) {
        match target {
            // SAFETY: as in `fetch`.
            Target::Scratch(place) => unsafe { place.cast::<[u8; BYTES]>().write(new) },
            Target::Lds(place) | Target::Global(place) => {
                // SAFETY: as in `fetch`.
                let old = unsafe { place.cast::<[u8; BYTES]>().replace(new) };
                self.wave.progress += u64::from(old != new);
            }
            Target::Host => {
                self.device.memory.host.write(address, &new).expect("it is checked");
                self.device.stats.host_accesses += 1;
                (self.wave.progress, self.wave.is_polling_host) = (self.wave.progress + 1, false);
            }
        }
    }

    /// Whether a strong read of `value` from `address` has told the wave nothing new.
    fn is_in_vain(&mut self, (address, value): (u64, u64)) -> bool {
        self.device.touched_host |= self.device.memory.is_managed(address);
        let wave = &mut *self.wave;
        let poll = Poll { pc: wave.pc, address, value, progress: wave.progress };
        let slot = wave.pc.wrapping_mul(0x9e37_79b9) >> 30;
        wave.polled = address;
        std::mem::replace(&mut wave.polls[slot as usize], poll) == poll
    }

    #[cold]
    fn count_round_trip(&mut self) {
        let Some(counts) = self.counts(self.wave.function) else { return };
        counts.round_trips += 1;
        let module = self.launch.module;
        let callers: BTreeSet<usize> =
            self.wave.frames().filter_map(|pc| module.function_of(pc)).collect();
        for function in callers {
            self.counts(function).into_iter().for_each(|counts| counts.round_trips_below += 1);
        }
    }
}

#[cold]
fn broken<T>(rule: &str, lane: usize) -> Outcome<T> {
    fail(FaultKind::BadInstruction(rule.to_owned()), lane)
}

/// Puts what a lane has loaded into its registers.
#[inline(always)]
fn fill_result<const BYTES: usize>(
    registers: &mut Registers,
    access: &Access,
    bytes: [u8; BYTES],
    lane: usize,
) {
    if BYTES < 4 {
        let Part { is_signed, shift, outside, kept } = access.part;
        let (first, unused) = (read_number(&bytes), 64 - 8 * BYTES.min(4));
        let signed = ((first << unused) as i64 >> unused) as u32;
        let new = if is_signed { signed } else { first as u32 } << shift & !outside;
        let old = access.result.word(registers, lane);
        access.result.set_word(registers, lane, old & kept | new);
    } else {
        access.result.set_bytes(registers, lane, &bytes);
    }
}

/// What a lane stores.
#[inline(always)]
fn operand_bytes<const BYTES: usize>(
    registers: &Registers,
    access: &Access,
    lane: usize,
) -> [u8; BYTES] {
    let mut bytes = [0_u8; BYTES];
    for (count, piece) in (0..).zip(bytes.chunks_mut(4)) {
        let word = access.operands[0].next(count).word(registers, lane);
        piece.copy_from_slice(&(word >> access.part.shift).to_le_bytes()[..piece.len()]);
    }
    bytes
}

pub fn load<const BYTES: usize>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let Some(place) = turn.plain_place(access, BYTES, false) else {
        return load_in_each_lane::<BYTES>(turn, access);
    };
    let bytes: [u8; BYTES] = turn.fetch(0, Target::Global(place));
    fill_result(&mut turn.wave.registers, access, bytes, 0);
    Ok(false)
}

#[inline(never)]
fn load_in_each_lane<const BYTES: usize>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let mut poll: Option<(u64, u64)> = None;
    for lane in lanes_of(turn.wave.active(turn.launch)) {
        let (address, target) = turn.target(access, AccessKind::Load, BYTES, lane)?;
        let bytes: [u8; BYTES] = turn.fetch(address, target);
        let (wave, first) = (&mut *turn.wave, read_number(&bytes[..BYTES.min(8)]));
        if let Target::Host = target {
            let repeats = access.is_strong && wave.is_polling_host && wave.polled == address;
            turn.device.stats.host_accesses += u64::from(!repeats);
            wave.is_polling_host = access.is_strong;
        }
        if access.is_strong && !matches!(target, Target::Scratch(_)) {
            poll = Some((address, first));
        }
        fill_result(&mut wave.registers, access, bytes, lane);
    }
    Ok(poll.is_some_and(|poll| turn.is_in_vain(poll)))
}

pub fn store<const BYTES: usize>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let Some(place) = turn.plain_place(access, BYTES, true) else {
        return store_in_each_lane::<BYTES>(turn, access);
    };
    turn.put::<BYTES>(0, Target::Global(place), operand_bytes(&turn.wave.registers, access, 0));
    Ok(false)
}

#[inline(never)]
fn store_in_each_lane<const BYTES: usize>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let mut reaches_host = false;
    for lane in lanes_of(turn.wave.active(turn.launch)) {
        let (address, target) = turn.target(access, AccessKind::Store, BYTES, lane)?;
        turn.put::<BYTES>(address, target, operand_bytes(&turn.wave.registers, access, lane));
        reaches_host |= matches!(target, Target::Host);
    }
    // A flag has four bytes.
    if BYTES == 4 && reaches_host && access.is_strong {
        turn.count_round_trip();
    }
    Ok(false)
}

pub fn atomic<const BYTES: usize>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let mut poll: Option<(u64, u64)> = None;
    for lane in lanes_of(turn.wave.active(turn.launch)) {
        let (address, target) = turn.target(access, AccessKind::Atomic, BYTES, lane)?;
        let attempt = Attempt { kind: AccessKind::Atomic, address, size: BYTES as u64, lane };
        match target {
            _ if !address.is_multiple_of(BYTES as u64) => {
                return attempt.refuse(Problem::Misaligned, None);
            }
            // The hardware drops it.
            Target::Scratch(_) if BYTES == 8 => {
                return attempt.refuse(Problem::AtomicOnLocal, None);
            }
            Target::Global(_) => {
                turn.device.stats.atomics += 1;
                turn.counts(turn.wave.function).into_iter().for_each(|counts| counts.atomics += 1);
            }
            _ => {}
        }
        let old = read_number(&turn.fetch::<BYTES>(address, target));
        let [first, second] = access.operands.map(|it| it.pair(&turn.wave.registers, lane));
        let new = (access.update)(old, first, second).to_le_bytes();
        turn.put::<BYTES>(address, target, std::array::from_fn(|byte| new[byte]));
        match BYTES {
            4 => access.result.set_word(&mut turn.wave.registers, lane, old as u32),
            _ => access.result.set_pair(&mut turn.wave.registers, lane, old),
        }
        poll = Some((address, old));
    }
    Ok(poll.is_some_and(|poll| turn.is_in_vain(poll)))
}

/// The scalar unit's load, which ignores the low bits of its address. LLVM widens such a load as far
/// as its alignment allows, so only its first byte must be there.
pub fn scalar_load<const WORDS: u16>(turn: &mut Turn, access: &Access) -> Outcome<bool> {
    let [base, index] = [access.base, access.index].map(|it| it.pair(&turn.wave.registers, 0));
    let start = base.wrapping_add(index).wrapping_add(access.offset) & !3;
    let lane = turn.first_lane();
    let target =
        turn.in_global(Attempt { kind: AccessKind::Load, address: start, size: 1, lane })?;
    turn.device.stats.host_accesses += u64::from(matches!(target, Target::Host));
    let view = turn.device.memory.view(start, false);
    for count in 0..WORDS {
        let (address, mut bytes) = (start + 4 * u64::from(count), [0_u8; 4]);
        let word = match view.and_then(|view| view.locate(address, 1)) {
            // SAFETY: its first byte is within an object, whose storage has whole words.
            Some(place) => unsafe { place.cast::<u32>().read_unaligned() },
            None if turn.device.memory.host.read(address, &mut bytes).is_ok() => {
                u32::from_le_bytes(bytes)
            }
            None => GARBAGE_WORD as u32,
        };
        access.result.next(count).set_word(&mut turn.wave.registers, 0, word);
    }
    Ok(false)
}
