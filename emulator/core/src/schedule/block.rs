//! A block that has started, and the reports about its threads.

use super::barrier::{Barriers, barrier_at};
use super::front_end::Occupant;
use super::groups::{Group, State};
use super::turn::{Context, Resident};
use super::watchdog::Watch;
use crate::check::{WarpCheck, WarpOrder};
use crate::exec::{Block, Device, Failure, Launch, Outcome, Warp};
use crate::memory::GARBAGE;
use crate::program::{Lanes, WARP_SIZE};
use crate::report::{Fault, FaultKind, Threads, Wait};

pub struct ResidentBlock {
    block: Block,
    warps: Vec<Resident>,
    barriers: Barriers,
}

impl<'a> Occupant<'a> for ResidentBlock {
    type Launch = Launch<'a>;

    fn start(index: u64, context: &mut Context<'a>) -> Result<ResidentBlock, Box<Fault>> {
        let launch = context.launch;
        let block = Block {
            coordinates: launch.shape.block_coordinates(index),
            processor: (index % u64::from(launch.card.processors)) as u32,
            shared: vec![GARBAGE; launch.shared.storage_bytes as usize],
            check: Default::default(),
        };
        let threads = launch.shape.threads_per_block() as usize;
        let mut this = ResidentBlock { block, warps: Vec::new(), barriers: Barriers::default() };
        if launch.config.check {
            this.block.check.undefined.fill(0..launch.shared.storage_bytes, u8::MAX);
        }
        let warps = launch.shape.warps_per_block();
        for (warp, first) in (0..threads).step_by(WARP_SIZE).enumerate() {
            let check = launch.config.check.then(|| {
                let number = (index as u32).wrapping_mul(warps).wrapping_add(warp as u32);
                let order = WarpOrder::new(number, warps, launch.program.uses_block_scope);
                Box::new(WarpCheck { shadow: Default::default(), order, masks: Default::default() })
            });
            this.warps.push(Resident::new(Warp::new(
                warp as u32,
                WARP_SIZE.min(threads - first),
                check,
            )));
            (this.warps[warp].with_turn(0, &mut this.block, context, &mut 0, |turn| turn.start()))
                .map_err(|failure| this.report(warp, *failure, context))?;
        }
        Ok(this)
    }

    fn stays(&self, device: &mut Device) -> bool {
        let stays = self.warps.iter().any(|resident| !resident.groups.is_empty());
        if !stays {
            device.thread_bytes -=
                self.warps.iter().map(|resident| resident.warp.host_bytes()).sum::<u64>();
        }
        stays
    }

    fn run_warp(&mut self, index: usize, context: &mut Context<'a>) -> Result<bool, Box<Fault>> {
        if !self.warps[index].can_run() {
            return Ok(false);
        }
        let (launch, progress) = (context.launch, self.warps[index].warp.progress);
        self.advance(index, context).map_err(|failure| self.report(index, *failure, context))?;
        if !self.warps[index].can_run()
            && !self.warps.iter().any(Resident::can_run)
            && self.warps.iter().any(|resident| !resident.groups.is_empty())
        {
            return Err(Fault::new(FaultKind::Deadlock, self.stuck_threads(launch), launch.config));
        }
        Ok(self.warps[index].warp.progress != progress)
    }

    fn watch(&mut self, quiet: Option<u64>) {
        self.warps
            .iter_mut()
            .for_each(|resident| resident.watch = quiet.map(Watch::new).map(Box::new));
    }

    fn is_hopeless(&self, launch: &Launch, quiet: u64) -> bool {
        self.warps.iter().all(|Resident { watch, warp, groups, .. }| {
            watch
                .as_ref()
                .is_some_and(|watch| watch.is_hopeless(warp, groups, launch.config.schedule, quiet))
        })
    }

    fn keep_pointers(&self, context: &mut Context<'a>) {
        for Resident { warp, groups, .. } in
            self.warps.iter().filter(|_| context.launch.config.check)
        {
            for (at, lane) in
                groups.iter().flat_map(|group| group.lanes.into_iter().map(|lane| (group.at, lane)))
            {
                context.device.checker.heap.hold(warp.words(context.launch.program, at, lane));
            }
        }
    }

    fn stuck_threads(&self, launch: &Launch) -> Vec<Threads> {
        let stuck = self.warps.iter().flat_map(move |resident| {
            let mut groups: Vec<_> = resident.groups.iter().collect();
            groups.sort_by_key(|group| group.lanes.first());
            groups.into_iter().map(move |group| Threads {
                wait: awaited(resident, group, launch),
                ..self.threads(&resident.warp, group, group.lanes, launch)
            })
        });
        stuck.collect()
    }
}

impl ResidentBlock {
    fn advance(&mut self, index: usize, context: &mut Context) -> Outcome {
        let (program, resident) = (context.launch.program, &mut self.warps[index]);
        resident.take_turn(&mut self.block, context)?;
        let arrived = self.barriers.arrive(resident, program, &mut self.block.check)?;
        let has_exited: bool = resident.groups.is_empty();
        if has_exited && let Some(check) = &mut resident.warp.check {
            check.order.arrive(Lanes(u32::MAX), &mut self.block.check.exited);
        }
        if arrived || has_exited {
            while self.barriers.open(&mut self.warps, program, &mut self.block.check) {}
        }
        Ok(())
    }

    fn report(
        &self,
        index: usize,
        Failure { finding, lane }: Failure,
        context: &Context,
    ) -> Box<Fault> {
        let (Resident { warp, groups, .. }, launch) = (&self.warps[index], context.launch);
        let group = groups.iter().filter(|group| group.lanes.contains(lane));
        let threads = group.map(|group| self.threads(warp, group, Lanes::only(lane), launch));
        finding.into_fault(
            threads.collect(),
            &context.device.checker.sites,
            launch.locate,
            launch.config,
        )
    }

    fn threads(&self, warp: &Warp, group: &Group, lanes: Lanes, launch: &Launch) -> Threads {
        let (program, lane) = (launch.program, lanes.first());
        Threads {
            block: self.block.coordinates,
            thread: launch.shape.thread_coordinates(warp.index * WARP_SIZE as u32 + lane as u32),
            lanes: lanes.0,
            backtrace: warp
                .frames(program, group.at, lane)
                .map(|at| program.locate(at.pc))
                .collect(),
            wait: None,
        }
    }
}

fn awaited(resident: &Resident, group: &Group, launch: &Launch) -> Option<Wait> {
    let (warp, lane) = (&resident.warp, group.lanes.first());
    match group.state {
        State::Ready if group.at == group.join_position() => Some(Wait::Reconvergence),
        State::Ready if resident.watch.as_ref().is_some_and(|watch| !watch.saw_run(group)) => {
            Some(Wait::Turn)
        }
        State::Ready => (warp.polled[lane] != 0).then_some(Wait::Memory(warp.polled[lane])),
        State::Joining => Some(Wait::Reconvergence),
        State::Collective(members) => {
            let is_present = |other: &&Group| other.state == group.state && other.at == group.at;
            let present = resident.groups.iter().filter(is_present);
            Some(Wait::Lanes(
                present.fold(members & warp.live, |lanes, other| lanes - other.lanes).0,
            ))
        }
        State::Barrier => {
            let number = barrier_at(launch.program, group).number;
            Some(Wait::Barrier(warp.read(group.at.base, number, lane) as u32))
        }
        State::Arrived(number) => Some(Wait::Barrier(number)),
    }
}
