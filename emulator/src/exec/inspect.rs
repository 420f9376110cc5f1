//! Shows the memory accesses of a checked launch to the checker, once they are known to be in
//! bounds.

use super::{Outcome, Turn, found};
use crate::check::{ByteMap, Event, Finding, HostRace, Site, Stamp, Traffic, WarpOrder};
use crate::memory::layout::{self, GLOBAL};
use crate::program::{Access, Atomic, Lanes, Order, Register, Scope, Source, Update, WARP_SIZE};
use crate::report::{AccessKind, FaultKind, Use};
use crate::syntax::{Space, Type};

/// The memory that the accesses of some lanes go to.
#[derive(Clone, Copy)]
struct Region {
    space: Space,
    /// What turns an address of that space into an offset in the checker's tables.
    shift: u64,
    /// The alias through which they reach a heap block, or zero.
    tag: u8,
    /// Whether other threads can write there.
    is_contested: bool,
}

/// What an access moves.
#[derive(Clone, Copy)]
pub(super) enum Cargo {
    Load(Register),
    Store(Source),
}

impl Turn<'_> {
    #[inline(always)]
    fn order(&mut self) -> &mut WarpOrder {
        &mut self.warp.check.as_mut().expect("the launch is checked").order
    }

    #[inline(always)]
    fn region(&self, space: Space, address: u64) -> Region {
        let is_contested = self.launch.is_parallel;
        match space {
            Space::Local => Region { space, shift: 0, tag: 0, is_contested: false },
            Space::Shared => Region {
                space,
                shift: self.launch.shared.offset(address).wrapping_sub(address),
                tag: 0,
                is_contested,
            },
            _ => {
                let (plain, tag) = self.device.memory.plain(address);
                let is_contested = is_contested && self.device.memory.view(address, true).is_some();
                Region {
                    space,
                    shift: (plain - GLOBAL.start).wrapping_sub(address),
                    tag,
                    is_contested,
                }
            }
        }
    }

    #[inline(always)]
    fn tables(&mut self, space: Space) -> (&mut ByteMap, &mut Traffic, &mut WarpOrder) {
        let order = &mut self.warp.check.as_mut().expect("the launch is checked").order;
        match space {
            Space::Shared => (&mut self.block.check.undefined, &mut self.block.check.shared, order),
            _ => (&mut self.device.checker.undefined, &mut self.check.global, order),
        }
    }

    /// Checks a load or store of `lanes`, which all reach the same object of the device.
    #[inline(never)]
    pub(super) fn inspect(&mut self, lanes: Lanes, access: &Access, cargo: Cargo) -> Outcome {
        let frame = self.frame();
        let given = frame.read(access.address, lanes.first());
        let (space, address) = layout::resolve(access.space, given);
        let (region, site) = (self.region(space, address), self.site());
        let wrap = if space == Space::Global { u64::MAX } else { u32::MAX.into() };
        let address = |lane| frame.read(access.address, lane) & wrap;
        match cargo {
            Cargo::Load(result) => {
                let row = self.row(result);
                self.warp.shadow().define(row, lanes);
                for lane in lanes {
                    let bits = self.inspect_load(region, address(lane), access, site, lane)?;
                    if bits != 0 {
                        let bits = if access.signed {
                            Type::Signed(8 * access.bytes).extend(bits)
                        } else {
                            bits
                        };
                        self.warp.shadow().set(row, lane, bits, Some(site));
                    }
                }
            }
            Cargo::Store(value) => {
                let row = self.row(value.register);
                for lane in lanes {
                    let bits = self.warp.shadow().bits(row, lane);
                    self.inspect_store(region, address(lane), access, site, lane, bits)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the undefined bits of the value.
    #[inline(always)]
    fn inspect_load(
        &mut self,
        region: Region,
        address: u64,
        access: &Access,
        site: Site,
        lane: usize,
    ) -> Outcome<u64> {
        if region.space == Space::Local {
            return Ok(self.warp.shadow().load_local(lane, address, access.bytes));
        }
        let offset = self.admit(region, address, access, AccessKind::Load, site, lane)?;
        let (undefined, traffic, order) = self.tables(region.space);
        if access.order != Order::Weak {
            order.read(lane, access, &traffic.releases, offset);
        }
        Ok(undefined.get(offset, access.bytes))
    }

    #[inline(always)]
    fn inspect_store(
        &mut self,
        region: Region,
        address: u64,
        access: &Access,
        site: Site,
        lane: usize,
        bits: u64,
    ) -> Outcome {
        if region.space == Space::Local {
            self.warp.shadow().store_local(lane, address, access.bytes, bits);
            return Ok(());
        }
        let offset = self.admit(region, address, access, AccessKind::Store, site, lane)?;
        let (undefined, traffic, order) = self.tables(region.space);
        if access.order != Order::Weak {
            order.write(lane, access, false, &mut traffic.releases, offset);
        }
        undefined.set(offset, access.bytes, bits);
        Ok(())
    }

    /// Checks an access against its heap block and earlier accesses, and returns its offset.
    #[inline(always)]
    fn admit(
        &mut self,
        region: Region,
        address: u64,
        access: &Access,
        kind: AccessKind,
        site: Site,
        lane: usize,
    ) -> Outcome<u64> {
        let (offset, heap) = (address.wrapping_add(region.shift), &self.device.checker.heap);
        if region.tag != 0 && !heap.allows(offset, access.bytes.min(8), region.tag) {
            return found(heap.explain(kind, address, access.bytes.into()), lane);
        }
        if region.is_contested {
            let (_, traffic, order) = self.tables(region.space);
            let stamp = Stamp::new(order.moment(lane), site, access);
            if let Err(rival) =
                traffic.history.record(offset, access.bytes, stamp, kind != AccessKind::Load, order)
            {
                return self.race(address, access, kind, rival, lane);
            }
        }
        Ok(offset)
    }

    /// Checks an atomic operation of one lane, which `writes` unless it is a `cas` that fails.
    pub(super) fn inspect_atomic(&mut self, atomic: &Atomic, lane: usize, writes: bool) -> Outcome {
        let access = &atomic.access;
        let (space, address) = layout::resolve(access.space, self.read(access.address, lane));
        let (region, site, size) = (self.region(space, address), self.site(), access.bytes.min(8));
        let offset = address.wrapping_add(region.shift);
        let stored = match atomic.update {
            Update::Exchange => Some(atomic.sources[0]),
            Update::CompareAndSwap => Some(atomic.sources[2]),
            Update::Apply(_) => None,
        };
        let stored = stored
            .map(|source| self.row(source.register))
            .map(|row| self.warp.shadow().bits(row, lane));
        let (_, traffic, order) = self.tables(space);
        // What it acquires comes before its own write.
        order.read(lane, access, &traffic.releases, offset);
        self.admit(
            region,
            address,
            access,
            if writes { AccessKind::Atomic } else { AccessKind::Load },
            site,
            lane,
        )?;
        let (undefined, traffic, order) = self.tables(space);
        let bits = undefined.get(offset, size);
        if writes {
            order.write(lane, access, true, &mut traffic.releases, offset);
            undefined.set(offset, size, stored.unwrap_or(bits));
        }
        let rows = atomic.results.map(|result| self.row(result));
        self.warp.shadow().set(rows[0], lane, bits, Some(site));
        self.warp.shadow().set(rows[1], lane, 0, None);
        Ok(())
    }

    /// Checks the operands of an atomic operation.
    pub(super) fn inspect_operands(&mut self, atomic: &Atomic) -> Outcome {
        self.require(atomic.access.address, atomic.access.address_bits(), Use::Address)?;
        match atomic.update {
            Update::Apply(_) => self.require(
                atomic.sources[0],
                u64::MAX >> (64 - 8 * atomic.access.bytes),
                Use::Operand,
            ),
            _ => Ok(()),
        }
    }

    /// Checks one lane's access of host memory, which has just taken place.
    pub(super) fn inspect_host(
        &mut self,
        address: u64,
        access: &Access,
        cargo: Cargo,
        lane: usize,
    ) -> Outcome {
        let (site, host) = (self.site(), &self.device.memory.host);
        let (offset, mut word) = (host.offset(address), [0; 8]);
        // A word that the mapping holds only in part reads as zero, and so never seems to change.
        host.read(address & !7, &mut word).unwrap_or_default();
        let word = u64::from_le_bytes(word);
        let kind = match cargo {
            Cargo::Load(result) => {
                let row = self.row(result);
                self.warp.shadow().set(row, lane, 0, None);
                AccessKind::Load
            }
            Cargo::Store(_) => AccessKind::Store,
        };
        let order = &mut self.warp.check.as_mut().expect("the launch is checked").order;
        let (stamp, writes) =
            (Stamp::new(order.moment(lane), site, access), kind == AccessKind::Store);
        let Traffic { history, releases } = &mut self.check.host_traffic;
        if let Err(rival) = history.record(offset, access.bytes, stamp, writes, order) {
            return self.race(address, access, kind, rival, lane);
        }
        match access.order {
            Order::Weak | Order::Volatile => {}
            _ if writes => order.write(lane, access, false, releases, offset),
            _ => order.read(lane, access, releases, offset),
        }
        let outcome = match writes {
            true => self.check.host.store(offset, word, access, stamp, order),
            false => self.check.host.load(offset, word, access, lane, order),
        };
        outcome.or_else(|race| match race {
            HostRace::Unacquired => {
                found(Finding::new(FaultKind::UnacquiredFromHost(address)), lane)
            }
            HostRace::Unreleased(write) => {
                let finding = Finding::new(FaultKind::UnreleasedToHost);
                found(finding.note("the data was written here", self.event_of(write)), lane)
            }
        })
    }

    pub(super) fn inspect_fence(&mut self, order: Order, scope: Scope) {
        let host = self.check.host.clock.clone();
        self.lanes.into_iter().for_each(|lane| self.order().fence(lane, order, scope, &host));
    }

    fn event_of(&self, stamp: Stamp) -> Event {
        let (shape, lane) = (self.launch.shape, stamp.lane() as u32);
        let (block, warp) =
            (stamp.warp() / shape.warps_per_block(), stamp.warp() % shape.warps_per_block());
        Event {
            site: stamp.site(),
            block: shape.block_coordinates(block.into()),
            thread: shape.thread_coordinates(warp * WARP_SIZE as u32 + lane),
            lane: lane as u8,
        }
    }

    #[cold]
    fn race<T>(
        &mut self,
        address: u64,
        access: &Access,
        kind: AccessKind,
        (rival, writes): (Stamp, bool),
        lane: usize,
    ) -> Outcome<T> {
        let (space, _) = layout::resolve(access.space, self.read(access.address, lane));
        let (size, whereabouts) = (access.bytes.into(), self.whereabouts(space, address, lane));
        let too_narrow = access.order != Order::Weak && !rival.is_weak();
        let finding =
            Finding::new(FaultKind::DataRace { kind, address, size, whereabouts, too_narrow });
        let text = format!("it races with this {}", if writes { "write" } else { "read" });
        found(finding.note(text, self.event_of(rival)), lane)
    }
}
