//! The loop that issues instructions.

use super::frame::{Active, Frame, Many, One};
use super::{Launch, Outcome, Party, Stop, Turn, exchange, fail};
use crate::memory::GARBAGE_WORD;
use crate::profile::FunctionProfile;
use crate::program::{
    Collective, Lanes, Op, Pc, Rejoin, Source, Special, WARP_SIZE, has_vector_unit,
};
use crate::report::FaultKind;
use crate::solo::Surroundings;

/// The most that one `nanosleep` can ask for.
const LONGEST_SLEEP: u32 = 1_000_000;
/// Reading the clock takes this many nanoseconds, so that two readings always differ.
const CLOCK_READING_TIME: u64 = 32;

/// Threaded code overruns its fuel, so a turn as short as those of the random schedule avoids it.
const LEAST_SOLO_FUEL: i64 = 32;

/// What follows an instruction that was not handled within the loop.
pub(super) enum Next {
    /// The instruction after it.
    Following,
    /// The position that it has set.
    Moved,
    /// The instruction after it, once the scheduler has heard of this.
    Pause(Stop),
    /// The scheduler decides; the position is still that of the instruction.
    Stay(Stop),
}

impl Turn<'_> {
    /// Runs the group. After a fault, its position is that of the instruction at fault.
    pub fn run(&mut self) -> Outcome<Stop> {
        let fuel = self.fuel;
        // While the group runs, the clock holds the time at which its fuel would run out.
        self.device.clock = self.device.clock.wrapping_add_signed(fuel);
        let stop = if self.launch.config.check {
            self.dispatch::<true>()
        } else {
            self.dispatch::<false>()
        };
        self.device.clock = self.now();
        self.device.stats.instructions += (fuel - self.fuel) as u64;
        stop
    }

    fn now(&self) -> u64 {
        self.device.clock.wrapping_add_signed(-self.fuel)
    }

    fn dispatch<const CHECK: bool>(&mut self) -> Outcome<Stop> {
        if self.lanes.len() == 1 {
            self.run_one::<CHECK>()
        } else if has_vector_unit() {
            // SAFETY: the CPU has the features.
            unsafe { self.run_vectorised::<CHECK>() }
        } else {
            self.interpret::<_, CHECK>(&Many::new(self.lanes, self.warp.live))
        }
    }

    #[inline(never)]
    fn run_one<const CHECK: bool>(&mut self) -> Outcome<Stop> {
        self.interpret::<_, CHECK>(One(self.lanes.first()))
    }

    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    unsafe fn run_vectorised<const CHECK: bool>(&mut self) -> Outcome<Stop> {
        self.interpret::<_, CHECK>(&Many::new(self.lanes, self.warp.live))
    }

    /// The profile of the function that holds `pc`, if one is kept.
    pub(super) fn counts(&mut self, pc: Pc) -> Option<&mut FunctionProfile> {
        let Launch { programs, module, config, .. } = *self.launch;
        config.profile.then(|| self.device.counters.at(programs, module, pc))
    }

    #[inline(always)]
    pub(super) fn frame(&mut self) -> Frame {
        // SAFETY: the users of a frame pass it the registers of the instruction at `self.at`, and
        // take a new one after anything that borrows the rows.
        unsafe { Frame::new(&mut self.warp.rows, self.at.base) }
    }

    #[inline(always)]
    fn interpret<A: Active, const CHECK: bool>(&mut self, active: A) -> Outcome<Stop> {
        loop {
            let fuel = self.fuel;
            let op = self.run_plain::<A, CHECK>(active);
            let issued = (fuel - self.fuel) as u64;
            if let Some(counts) = self.counts(self.at.pc) {
                counts.instructions += issued;
            }
            let Some(op) = op? else {
                return Ok(if self.at == self.join { Stop::Joined } else { Stop::OutOfFuel });
            };
            if CHECK {
                self.trace_other(op)?;
            }
            let next = match op {
                Op::Call(call) => self.call::<A, CHECK>(active, call)?,
                Op::Return(results) => self.leave::<A, CHECK>(active, results),
                _ => self.step(op)?,
            };
            match next {
                Next::Following => self.at.pc += 1,
                Next::Moved => {}
                Next::Pause(stop) => {
                    self.at.pc += 1;
                    return Ok(stop);
                }
                Next::Stay(stop) => return Ok(stop),
            }
        }
    }
}

impl<'a> Turn<'a> {
    /// Runs the common instructions. Returns the first other one, which is already counted, or
    /// `None` at the join or the end of the fuel.
    #[inline(always)]
    fn run_plain<A: Active, const CHECK: bool>(&mut self, active: A) -> Outcome<Option<&'a Op>> {
        let (code, frame) = (&self.launch.program.code[..], self.frame());
        let join = if self.join.base == self.at.base { self.join.pc } else { Pc::MAX };
        let (mut pc, mut fuel) = (self.at.pc, self.fuel);
        let other = loop {
            if A::IS_ONE && !CHECK && fuel >= LEAST_SOLO_FUEL && pc != join {
                (pc, fuel) =
                    self.run_solo(frame, active.lanes().first(), pc, fuel, join != Pc::MAX);
            }
            // SAFETY: every function ends in an instruction that does not fall through, and
            // jumps only within itself.
            let instruction = unsafe { code.get_unchecked(pc as usize) };
            if pc == join || (fuel <= 0 && instruction.counted) {
                break None;
            }
            fuel -= i64::from(instruction.counted);
            let op = &instruction.op;
            if CHECK {
                (self.at.pc, self.fuel) = (pc, fuel);
                self.trace_plain(op)?;
            }
            match op {
                Op::Compute { result, sources, operation } => {
                    active.compute(frame, *result, operation, sources);
                }
                Op::Copy(result, source) => {
                    active.fill(frame, *result, |lane| frame.read(*source, lane));
                }
                Op::Load(access, result)
                    if self.load_quickly::<A, CHECK>(active, frame, access, *result)? => {}
                Op::Store(access, value)
                    if self.store_quickly::<A, CHECK>(active, frame, access, *value)? => {}
                Op::Jump(target) => {
                    pc = *target;
                    continue;
                }
                Op::Branch { predicate, target, .. } => {
                    let taken = active.such_that(|lane| frame.read(*predicate, lane) & 1 != 0);
                    if taken.is_empty() {
                    } else if A::IS_ONE || taken == active.lanes() {
                        pc = *target;
                        continue;
                    } else {
                        break Some(op);
                    }
                }
                _ => break Some(op),
            }
            pc += 1;
        };
        (self.at.pc, self.fuel) = (pc, fuel);
        Ok(other)
    }

    #[inline(always)]
    fn run_solo(
        &mut self,
        frame: Frame,
        lane: usize,
        pc: Pc,
        fuel: i64,
        has_join: bool,
    ) -> (Pc, i64) {
        let mut around = Surroundings {
            stack: self.warp.stacks.view(lane),
            memory: &self.device.memory,
            shared_layout: &self.launch.shared,
            shared: &mut self.block.shared,
            has_stored: false,
        };
        let steps = &self.launch.program.steps;
        // SAFETY: the frame is that of the call that is at `pc`.
        let halted = unsafe { steps.run(pc, frame.column(lane), &mut around, fuel, has_join) };
        self.warp.progress += u64::from(around.has_stored);
        halted
    }

    #[inline]
    pub(super) fn read(&self, source: Source, lane: usize) -> u64 {
        self.warp.read(self.at.base, source, lane)
    }

    /// Executes any instruction that `interpret` does not.
    #[inline(never)]
    fn step(&mut self, op: &'a Op) -> Outcome<Next> {
        let (lanes, base) = (self.lanes, self.at.base);
        match op {
            Op::Load(access, result) => return self.load(access, *result),
            Op::Store(access, value) => self.store(access, *value)?,
            Op::Atomic(atomic) => return self.atomic(atomic),
            Op::Undefine(result) => {
                lanes
                    .into_iter()
                    .for_each(|lane| self.warp.write(base, *result, lane, GARBAGE_WORD));
            }
            &Op::Branch { predicate, target, rejoin } => {
                let taken = lanes.such_that(|lane| self.read(predicate, lane) & 1 != 0);
                return Ok(Next::Pause(Stop::Parted { taken, target, rejoin }));
            }
            Op::Switch { index, targets, rejoin } => return self.switch(*index, targets, *rejoin),
            Op::Unreachable => return fail(FaultKind::ReturnFromNoReturn, lanes.first()),
            Op::Trap => return fail(FaultKind::Trap, lanes.first()),
            Op::Exit => return Ok(Next::Stay(Stop::Exited)),
            Op::Sleep(time) => {
                let times = lanes.into_iter().map(|lane| self.read(*time, lane) as u32);
                let time = times.max().unwrap_or(0).min(LONGEST_SLEEP);
                return Ok(Next::Pause(Stop::Slept(time.into())));
            }
            Op::Special(special, result) => {
                if let Special::Clock = special {
                    self.device.clock += CLOCK_READING_TIME;
                    self.warp.progress += 1;
                } else if let (Special::ActiveMask, Some(check)) = (special, &mut self.warp.check) {
                    check.masks.renew(lanes);
                }
                for lane in lanes {
                    let value = self.special(*special, lane);
                    self.warp.write(base, *result, lane, value);
                }
            }
            Op::Collective(collective) => return self.collective(collective),
            Op::Barrier(_) => return Ok(Next::Stay(Stop::Barrier)),
            &Op::Alloca { result, size, alignment } => self.alloca(result, size, alignment)?,
            Op::StackSave(result) => {
                for lane in lanes {
                    self.warp.write(base, *result, lane, self.warp.stacks.tops()[lane]);
                }
            }
            Op::StackRestore(top) => self.restore_stack(*top)?,
            Op::Fence(order, scope) if self.launch.config.check => {
                self.inspect_fence(*order, *scope)
            }
            Op::Mismatch(call) if self.launch.config.check => {
                return self.wrong_signature(call.callee.clone(), &call.defined, &call.called);
            }
            Op::Fence(..) | Op::Mismatch(_) => {}
            &Op::Hook(hook, result, sources) => self.hook(hook, result, sources)?,
            &Op::Check(check, sources) => self.verify(check, sources)?,
            Op::BuiltIn(call) => self.built_in(call)?,
            Op::Unsupported(opcode) => {
                return fail(FaultKind::Unsupported(opcode.to_string()), lanes.first());
            }
            Op::Compute { .. } | Op::Copy(..) | Op::Jump(_) | Op::Call(_) | Op::Return(_) => {
                unreachable!("`interpret` runs these")
            }
        }
        Ok(Next::Following)
    }

    fn switch(&mut self, index: Source, targets: &[Pc], rejoin: Rejoin) -> Outcome<Next> {
        let index_of = |lane| self.read(index, lane) as u32;
        let first = self.lanes.first();
        let Some(&target) = targets.get(index_of(first) as usize) else {
            return fail(FaultKind::BadBranchIndex(index_of(first)), first);
        };
        let taken =
            self.lanes.such_that(|lane| targets.get(index_of(lane) as usize) == Some(&target));
        if taken == self.lanes {
            self.at.pc = target;
            return Ok(Next::Moved);
        }
        Ok(Next::Stay(Stop::Parted { taken, target, rejoin }))
    }

    /// Unless the lanes agree on `key`, parts them so that they repeat the instruction apart.
    pub(super) fn part_by(&self, key: impl Fn(usize) -> u64) -> Option<Next> {
        let first = key(self.lanes.first());
        let taken = self.lanes.such_that(|lane| key(lane) == first);
        let (target, rejoin) = (self.at.pc, Rejoin::At(self.at.pc + 1));
        (taken != self.lanes).then_some(Next::Stay(Stop::Parted { taken, target, rejoin }))
    }

    fn collective(&mut self, collective: &Collective) -> Outcome<Next> {
        let mask_of = |lane| self.read(collective.members, lane) as u32;
        if let Some(parted) = self.part_by(|lane| mask_of(lane).into()) {
            return Ok(parted);
        }
        let members = Lanes(mask_of(self.lanes.first()));
        if !members.covers(self.lanes) {
            return fail(FaultKind::LaneNotInMask(members.0), (self.lanes - members).first());
        }
        if let (Some(origin), Some(check)) = (collective.mask_from, &mut self.warp.check)
            && check.masks.overlaps(origin, members)
        {
            return fail(FaultKind::MixedActiveMasks, self.lanes.first());
        }
        if members & self.warp.live != self.lanes {
            return Ok(Next::Stay(Stop::Collective(members)));
        }
        exchange(self.warp, &[Party { lanes: self.lanes, base: self.at.base, collective }]);
        Ok(Next::Following)
    }

    fn special(&self, special: Special, lane: usize) -> u64 {
        let Launch { shape, shared, .. } = self.launch;
        let thread = self.warp.index * WARP_SIZE as u32 + lane as u32;
        match special {
            Special::Thread(axis) => shape.thread_coordinates(thread)[axis as usize].into(),
            Special::BlockSize(axis) => shape.threads[axis as usize].into(),
            Special::Block(axis) => self.block.coordinates[axis as usize].into(),
            Special::GridSize(axis) => shape.blocks[axis as usize].into(),
            Special::Lane => lane as u64,
            Special::Warp => self.warp.index.into(),
            Special::Processor => self.block.processor.into(),
            Special::Processors => self.launch.card.processors.into(),
            Special::ActiveMask => self.lanes.0.into(),
            Special::Clock => self.now(),
            Special::DynamicSharedBytes => shared.bytes - shared.static_bytes,
            Special::TotalSharedBytes => shared.bytes,
            Special::GridWorkspace => self.device.grid_workspace,
        }
    }
}
