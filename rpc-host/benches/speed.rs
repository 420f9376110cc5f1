//! The server alone, against a client on another CPU thread: `cargo xtask bench server`.

use std::fs::File;
use std::hint::black_box;
use std::os::unix::fs::FileExt;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rpc_host::{Mailbox, Options, Pace, Server};
use rpc_proto::extension::NO_OFFSET;
use rpc_proto::message::Stream;
use rpc_proto::{Cpu, Device, Endpoint, Group, Layout, MAX_PORTS, Opcode, Window};
use rustix::time::{ClockId, clock_gettime};

const BULK: usize = 1 << 20;

struct Client {
    endpoint: Endpoint<Device>,
    windows: *mut Window,
}

impl Client {
    fn call(&self, opcode: Opcode, arguments: [u64; 3], input: &[u8], output: &mut [u8]) -> i64 {
        let mut port = self.endpoint.open(Group::active(Cpu), opcode, 0).unwrap();
        // SAFETY: these are the windows that the server has.
        unsafe { port.call(self.windows, arguments, input, output) }
    }
}

/// Runs `work` against a server with `ports`, and returns the share of a core that the server used.
fn serve(ports: u32, file: &File, work: impl FnOnce(&Client)) -> f64 {
    let layout = Layout::new(ports, 1).unwrap();
    let mut memory = vec![0_u64; layout.size() / 8];
    let mut windows = vec![0_u128; ports as usize * size_of::<Window>() / 16];
    let (buffer, windows) = (memory.as_mut_ptr().cast(), windows.as_mut_ptr().cast());
    // SAFETY: both vectors have the sizes asked for and outlive the two sides.
    let (mailbox, endpoint) = unsafe {
        let mut mailbox = Mailbox::new(buffer, layout);
        mailbox.extend(NonNull::new(windows).unwrap(), 0);
        (mailbox, Endpoint::over(buffer, layout))
    };
    let options = Options::inherit().unwrap().stdout(file.try_clone().unwrap());
    let is_over = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        let server = scope.spawn(move || {
            let (mut server, mut pace, start) =
                (Server::new(&mailbox, options), Pace::default(), Instant::now());
            // ORDERING: it guards no data.
            while !is_over.load(Relaxed) {
                let activity = pace.poll(&mut server).unwrap();
                pace.rest(activity);
            }
            let used = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
            used.div_duration_f64(start.elapsed())
        });
        work(&Client { endpoint, windows });
        is_over.store(true, Relaxed);
        server.join().unwrap()
    })
}

/// The seconds of one call of `step`: the least of five means.
fn time(calls: u32, mut step: impl FnMut()) -> f64 {
    let mut mean = |_| {
        let start = Instant::now();
        (0..calls).for_each(|_| step());
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    (0..5).map(&mut mean).fold(f64::MAX, f64::min)
}

/// Requests a second, with `flying` of them under way at once.
fn rate(client: &Client, flying: u32) -> f64 {
    let post = |index: u32| {
        let mut port =
            client.endpoint.open(Group::active(Cpu), Opcode::TEST_INCREMENT, index).unwrap();
        port.packet().put(&u64::from(index));
        port.send()
    };
    let mut ports: std::collections::VecDeque<_> =
        (0..flying).map(|index| (index, post(index))).collect();
    let seconds = time(200_000, || {
        let (index, port) = ports.pop_front().unwrap();
        assert_eq!(port.wait().packet().get::<u64>(), u64::from(index) + 1);
        ports.push_back((index, post(index)));
    });
    ports.into_iter().for_each(|(_, port)| drop(port.wait()));
    1.0 / seconds
}

fn main() {
    let file = tempfile::tempfile().unwrap();
    println!("| Server against a CPU client | Measured | Target |\n|---|---|---|");
    for (ports, flying, target) in [(MAX_PORTS, 64, "2"), (MAX_PORTS, 1, ""), (1, 1, "")] {
        serve(ports, &file, |client| {
            let millions = rate(client, flying) / 1e6;
            println!(
                "| Million requests a second, {flying} at once, {ports} ports | {millions:.2} | {target} |"
            );
        });
    }

    let (mut data, mut copy) = (vec![7_u8; BULK], vec![0_u8; BULK]);
    let plain_write = time(100, || {
        copy.copy_from_slice(black_box(&data));
        file.write_all_at(&copy, 0).unwrap();
    });
    let plain_read = time(100, || {
        file.read_exact_at(&mut copy, 0).unwrap();
        black_box(&mut data).copy_from_slice(&copy);
    });
    serve(1, &file, |client| {
        let stream = Stream::STDOUT.0;
        let rewind = || client.call(Opcode::SYS_SEEK, [stream, 0, 0], &[], &mut []);
        let write = time(100, || {
            rewind();
            assert_eq!(
                client.call(Opcode::SYS_WRITE, [stream, NO_OFFSET, 0], &data, &mut []),
                BULK as i64
            );
        });
        let read = time(100, || {
            rewind();
            assert_eq!(
                client.call(Opcode::SYS_READ, [stream, NO_OFFSET, 0], &[], &mut copy),
                BULK as i64
            );
        });
        assert!(copy == data);
        for (name, ours, plain) in [("write", write, plain_write), ("read", read, plain_read)] {
            let (ratio, [ours, plain]) = (ours / plain, [ours * 1e6, plain * 1e6]);
            println!(
                "| 1 MiB `{name}`, against `memcpy` and the system call | {ratio:.2} ({ours:.0} / {plain:.0} microseconds) | 2 |"
            );
        }
    });

    let share = serve(rpc_host::MOST_PORTS, &file, |_| std::thread::sleep(Duration::from_secs(3)));
    println!("| Share of a core during a quiet kernel | {:.1}% | 5% |", 100.0 * share);
}
