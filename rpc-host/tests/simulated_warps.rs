//! The shipped device side against the server, with a thread for each lane of 32 and of 64.

use std::sync::Barrier;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use rpc_host::{Mailbox, Options, Server};
use rpc_proto::{Device, Endpoint, Group, LaneMask, Layout, Opcode, Warp};

struct Lanes {
    width: u32,
    mask: LaneMask,
    barrier: Barrier,
    /// The barrier orders every access.
    values: [AtomicU32; 64],
}

#[derive(Clone, Copy)]
struct Lane<'a>(u32, &'a Lanes);

impl Lane<'_> {
    fn gather(self, value: u32) -> [u32; 64] {
        self.1.values[self.0 as usize].store(value, Relaxed);
        self.1.barrier.wait();
        let values = self.1.values.each_ref().map(|value| value.load(Relaxed));
        self.1.barrier.wait();
        values
    }
}

// SAFETY: every exchange passes a barrier of all the warp's threads.
unsafe impl Warp for Lane<'_> {
    fn width(self) -> u32 {
        self.1.width
    }
    fn lane(self) -> u32 {
        self.0
    }
    fn active(self) -> LaneMask {
        self.1.mask
    }
    fn sync(self, _: LaneMask) {
        self.1.barrier.wait();
    }
    fn read_lane(self, _: LaneMask, from: u32, value: u32) -> u32 {
        self.gather(value)[from as usize]
    }
    fn ballot(self, _: LaneMask, vote: bool) -> LaneMask {
        LaneMask(
            self.gather(vote.into()).iter().rfold(0, |mask, &vote| mask << 1 | u64::from(vote)),
        )
    }
    fn pause(self, _: u32) {
        thread::yield_now();
    }
}

fn echo(client: &Endpoint<Device>, lane: Lane<'_>, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    for _ in 0..4 {
        let sent: Vec<u8> = (0..rng.usize(0..200)).map(|_| rng.u8(..)).collect();
        let mut port = client.open(Group::active(lane), Opcode::TEST_ECHO, rng.u32(..)).unwrap();
        port.send_blob(&sent);
        let mut received = [0xEE; 200];
        let length = port.receive_blob(&mut received);
        assert_eq!(received[..length], sent);
        assert!(received[length..].iter().all(|&byte| byte == 0xEE));
    }
}

#[test]
fn three_warps_share_two_ports() {
    for width in [32, 64] {
        let layout = Layout::new(2, width).unwrap();
        let mut memory = vec![0_u64; layout.size() / 8];
        let buffer = memory.as_mut_ptr().cast();
        // SAFETY: `memory` has the layout's size, is zero and outlives both sides.
        let (mailbox, client) =
            unsafe { (Mailbox::new(buffer, layout), Endpoint::over(buffer, layout)) };
        let mut server = Server::new(&mailbox, Options::inherit().unwrap());

        let full = u64::MAX >> (64 - width);
        let warps = [full, full & 0xAAAA_0000_F000_0100, 1 << (width - 1)].map(|mask| Lanes {
            width,
            mask: LaneMask(mask),
            barrier: Barrier::new(mask.count_ones() as usize),
            values: [0; 64].map(AtomicU32::new),
        });
        thread::scope(|scope| {
            let client = &client;
            let lanes =
                warps.iter().flat_map(|warp| warp.mask.lanes().map(move |lane| Lane(lane, warp)));
            let threads: Vec<_> = lanes
                .zip(0..)
                .map(|(lane, seed)| scope.spawn(move || echo(client, lane, seed)))
                .collect();
            while !threads.iter().all(|thread| thread.is_finished()) {
                server.poll().unwrap();
                thread::yield_now();
            }
        });
        assert!(server.round_trips() <= 3 * 4 * 7, "lanes did not share their round trips");
    }
}
