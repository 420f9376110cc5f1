//! Loom models of the shipped code. Loom reports any access to a header or a packet that is not
//! ordered after the one before it. It knows no scopes or lockstep: the emulator covers those.

use core::marker::PhantomData;
use std::sync::Arc;

use loom::sync::{Condvar, Mutex};
use loom::thread;

use crate::layout::HeaderWords;
use crate::packet::PACKET_WORDS;
use crate::sync::{AtomicU32, Word};
use crate::*;

/// One port of two lanes, so that every warp contends for it.
struct Mailbox {
    device: Endpoint<Device>,
    host: Endpoint<Host>,
    _memory: (Box<[AtomicU32; 2]>, Box<HeaderWords>, Box<Packets>),
}

type Packets = [[Word; PACKET_WORDS]; 2];

// SAFETY: loom itself checks every access to the words.
unsafe impl Sync for Mailbox {}

impl Mailbox {
    fn new() -> Arc<Self> {
        let word = || Word(loom::cell::UnsafeCell::new(0));
        let flags = Box::new([AtomicU32::new(0), AtomicU32::new(0)]);
        let header = Box::new(HeaderWords { lanes: word(), opcode: word() });
        let packets = Box::new([(); 2].map(|()| core::array::from_fn(|_| word())));
        macro_rules! endpoint {
            ($inbox:literal, $outbox:literal) => {
                Endpoint {
                    ports: 1,
                    inbox: &flags[$inbox],
                    outbox: &flags[$outbox],
                    headers: &*header,
                    packets: packets.as_ptr(),
                    locks: core::array::from_fn(|_| AtomicU32::new(0)),
                    role: PhantomData,
                }
            };
        }
        let (device, host) = (endpoint!(0, 1), endpoint!(1, 0));
        Arc::new(Self { device, host, _memory: (flags, header, packets) })
    }

    /// Serves one request by adding one to each lane's word, and returns the words that it got.
    fn serve(&self, width: u32) -> Vec<u64> {
        let mut port = loop {
            match self.host.accept(0) {
                Some(port) => break port,
                None => thread::yield_now(),
            }
        };
        let header = port.header();
        assert_eq!(header.opcode, Opcode::TEST_INCREMENT);
        let answer = |lane| {
            // SAFETY: the models use lanes 0 and 1 at most.
            let mut packet = unsafe { port.packet_of(width, lane) };
            let word: u64 = packet.get();
            packet.put(&(word + 1));
            word
        };
        let words = header.lanes.lanes().map(answer).collect();
        port.send();
        words
    }

    fn post<W: Warp>(&self, warp: W, word: u64) -> Port<'_, Device, W, Theirs> {
        let mut port = self.device.open(Group::active(warp), Opcode::TEST_INCREMENT, 0).unwrap();
        port.packet().put(&word);
        port.send()
    }

    fn increment(&self, warp: impl Warp, word: u64) {
        assert_eq!(self.post(warp, word).wait().packet().get::<u64>(), word + 1);
    }
}

/// One of two lanes that drift apart freely and meet only where the protocol says so.
#[derive(Clone, Copy)]
struct Drifting<'a> {
    lane: u32,
    arrivals: &'a (Mutex<[Vec<u32>; 2]>, Condvar),
}

impl Drifting<'_> {
    fn meet(self, value: u32) -> [u32; 2] {
        let (values, arrived) = self.arrivals;
        let mut values = values.lock().unwrap();
        let meeting = values[self.lane as usize].len();
        values[self.lane as usize].push(value);
        arrived.notify_one();
        while values.iter().any(|lane| lane.len() <= meeting) {
            values = arrived.wait(values).unwrap();
        }
        [values[0][meeting], values[1][meeting]]
    }
}

// SAFETY: every exchange goes through `meet`, whose mutex orders the two lanes.
unsafe impl Warp for Drifting<'_> {
    fn width(self) -> u32 {
        2
    }
    fn lane(self) -> u32 {
        self.lane
    }
    fn active(self) -> LaneMask {
        LaneMask(0b11)
    }
    fn sync(self, _: LaneMask) {
        self.meet(0);
    }
    fn read_lane(self, _: LaneMask, from: u32, value: u32) -> u32 {
        self.meet(value)[from as usize]
    }
    fn ballot(self, _: LaneMask, vote: bool) -> LaneMask {
        let [low, high] = self.meet(vote.into());
        LaneMask((low | high << 1).into())
    }
    fn pause(self, _: u32) {
        thread::yield_now();
    }
}

fn model(preemptions: usize, run: impl Fn(Arc<Mailbox>) + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    // Endpoints are too large for the stack of loom's first thread.
    let run = Arc::new(run);
    builder.check(move || {
        let run = run.clone();
        let main = thread::Builder::new().stack_size(1 << 16).spawn(move || run(Mailbox::new()));
        main.unwrap().join().unwrap();
    });
}

fn spawn(mailbox: &Arc<Mailbox>, run: impl FnOnce(&Mailbox) + 'static) -> thread::JoinHandle<()> {
    let mailbox = mailbox.clone();
    thread::spawn(move || run(&mailbox))
}

#[test]
fn a_port_works_at_either_resting_value_of_its_flags() {
    model(3, |mailbox| {
        let device = spawn(&mailbox, |mailbox| {
            mailbox.increment(Cpu, 10);
            mailbox.increment(Cpu, 20);
        });
        assert_eq!([mailbox.serve(1), mailbox.serve(1)], [[10], [20]]);
        device.join().unwrap();
    });
}

#[test]
fn a_port_closed_early_is_not_reused_until_the_host_is_done() {
    model(3, |mailbox| {
        let device = spawn(&mailbox, |mailbox| {
            drop(mailbox.post(Cpu, 10));
            mailbox.increment(Cpu, 20);
        });
        assert_eq!([mailbox.serve(1), mailbox.serve(1)], [[10], [20]]);
        device.join().unwrap();
    });
}

#[test]
fn the_lock_orders_two_warps() {
    model(3, |mailbox| {
        // Loom cannot schedule two spinning threads fairly, so these never wait for the host.
        let fill = |word: u64| {
            move |mailbox: &Mailbox| {
                let mut port = mailbox.device.open(Group::active(Cpu), Opcode::NOOP, 0).unwrap();
                port.packet().put(&word);
                assert_eq!(port.packet().get::<u64>(), word);
            }
        };
        for warp in [spawn(&mailbox, fill(10)), spawn(&mailbox, fill(20))] {
            warp.join().unwrap();
        }
    });
}

#[test]
fn lanes_that_drift_apart_share_a_round_trip() {
    model(2, |mailbox| {
        let arrivals = Arc::new((Mutex::new([vec![], vec![]]), Condvar::new()));
        let lanes = [0, 1].map(|lane| {
            let arrivals = arrivals.clone();
            spawn(&mailbox, move |mailbox| {
                mailbox.increment(Drifting { lane, arrivals: &arrivals }, u64::from(lane) + 10);
                if lane == 0 {
                    // The next holder overwrites what lane 1 must have finished reading.
                    let mut port =
                        mailbox.device.open(Group::active(Cpu), Opcode::NOOP, 0).unwrap();
                    // SAFETY: the port has two packets.
                    unsafe { port.packet_at(2, 1) }.put(&0_u64);
                }
            })
        });
        assert_eq!(mailbox.serve(2), [10, 11]);
        for lane in lanes {
            lane.join().unwrap();
        }
    });
}
