//! Groups of up to 64 lanes, and warps that race each other.

mod common;

use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::thread;

use common::{Filled, KIB, MIB, Region, any_size, lanes};
use gpu_heap::Misuse::{DoubleFree, NotAllocated};
use gpu_lanes::{Cpu, Group, LaneMask, Warp};

const WARPS: [LaneMask; 4] = [
    LaneMask(u64::MAX),
    LaneMask(u32::MAX as u64),
    LaneMask(0xAAAA_0000_F000_0106),
    LaneMask(1 << 63),
];

/// One block of `size` for each lane that gets one, in the order of the lanes.
fn allocate_together(region: &Region, active: LaneMask, size: usize) -> Vec<NonNull<u8>> {
    let blocks = RefCell::new([None; 64]);
    lanes::run(active, 0, |lane| {
        let block = region.heap().allocate(Group::active(lane), size, 1);
        blocks.borrow_mut()[lane.lane() as usize] = block;
    });
    blocks.into_inner().into_iter().flatten().collect()
}

#[test]
fn lanes_that_ask_together_get_neighbouring_blocks() {
    for (active, size) in WARPS.into_iter().flat_map(|warp| [(warp, 64), (warp, 20 * KIB)]) {
        let region = Region::new(8 * MIB);
        // The row of chunks then crosses from one word of the bitmap into the next.
        (0..45).for_each(|_| assert!(region.malloc(size).is_some()));
        let blocks = allocate_together(&region, active, size);
        assert_eq!(blocks.len(), active.count() as usize);
        assert!(blocks.windows(2).all(|pair| pair[0].addr().get() + size == pair[1].addr().get()));
    }
}

#[test]
fn a_group_gets_the_last_blocks_of_a_full_heap() {
    let mut rng = fastrand::Rng::with_seed(0);
    for size in [16, 48, 1000, 5 * KIB] {
        let region = Region::new(MIB);
        let mut blocks = region.fill(size);
        for active in WARPS {
            rng.shuffle(&mut blocks);
            let holes = &mut blocks[..active.count().div_ceil(2) as usize];
            holes.iter().for_each(|&block| region.free(block).unwrap());
            let mut found = allocate_together(&region, active, size);
            holes.sort();
            found.sort();
            assert_eq!(found, holes);
        }
    }
}

#[test]
fn only_the_lanes_at_fault_hear_of_a_misuse() {
    for size in [32, 8 * KIB, 20 * KIB] {
        let region = Region::new(8 * MIB);
        let mut blocks = allocate_together(&region, WARPS[0], size);
        for lane in [5, 9, 50, 60] {
            region.free(blocks[lane]).unwrap();
        }
        blocks[50] = NonNull::dangling();
        blocks[60] = blocks[61];
        let results = RefCell::new([Ok(()); 64]);
        lanes::run(WARPS[0], 0, |lane| {
            let number = lane.lane() as usize;
            // SAFETY: the blocks are not used again.
            let result = unsafe { region.heap().free(Group::active(lane), blocks[number]) };
            results.borrow_mut()[number] = result;
        });
        let results = results.into_inner();
        let mut expected = [Ok(()); 64];
        for lane in [5, 9, if results[60].is_ok() { 61 } else { 60 }] {
            expected[lane] = Err(DoubleFree);
        }
        expected[50] = Err(NotAllocated);
        assert_eq!(results, expected);
        region.assert_empty();
    }
}

/// Allocates, and frees what any warp allocated, as one lane.
fn churn<W: Warp>(region: &Region, pool: &Mutex<Vec<Filled>>, lane: W, warp: u32, rounds: u32) {
    let heap = region.heap().among(8).for_warp(warp);
    let group = Group::active(lane);
    let mut together = fastrand::Rng::with_seed(warp.into());
    let mut alone = fastrand::Rng::with_seed(u64::from(warp << 8 | lane.lane()));
    for _ in 0..rounds {
        let rng = if together.u8(..4) == 0 { &mut alone } else { &mut together.fork() };
        let (size, align) = (any_size(rng, 16), 1 << rng.u32(..12));
        let block = heap.allocate(group, size, align);
        assert!(block.is_none_or(|block| block.addr().get().is_multiple_of(align)));
        let mut block = block.map(|block| Filled::new(region, block, size, alone.u8(..)));
        if together.bool() {
            let mut pool = pool.lock().unwrap();
            pool.extend(block.take());
            if pool.len() > 300 {
                let any = alone.usize(..pool.len());
                block = Some(pool.swap_remove(any));
            }
        }
        group.split(block.is_some(), |group| block.unwrap().free(heap, group));
    }
}

fn race(heap_size: usize, warps: u32, work: impl Fn(&Region, &Mutex<Vec<Filled>>, u32) + Sync) {
    let (region, pool) = (Region::new(heap_size), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        let (region, pool, work) = (&region, &pool, &work);
        for warp in 0..warps {
            scope.spawn(move || work(region, pool, warp));
        }
    });
    let left = pool.into_inner().unwrap();
    left.into_iter().for_each(|block| block.free(region.heap(), Group::active(Cpu)));
    region.assert_empty();
}

#[test]
fn racing_warps_never_share_or_lose_memory() {
    for (seed, heap_size) in (0..).zip([100 * KIB, MIB, 32 * MIB]) {
        race(heap_size, 4, |region, pool, warp| {
            lanes::run(WARPS[warp as usize], seed.into(), |lane| {
                churn(region, pool, lane, 4 * seed + warp, 60);
            });
        });
    }
}

#[test]
fn racing_threads_never_share_or_lose_memory() {
    for heap_size in [32 * KIB, MIB] {
        race(heap_size, 4, |region, pool, warp| churn(region, pool, Cpu, warp, 15_000));
    }
}
