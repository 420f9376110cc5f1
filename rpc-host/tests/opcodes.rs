//! Every opcode but printf's, with LLVM's numbers and packet sequences.

mod common;

use std::ffi::c_void;
use std::io::Write;

use common::{LIBC, Rig};
use rpc_host::{Activity, Stop};

#[test]
fn lanes_write_whole_texts_in_lane_order_and_share_round_trips() {
    for (width, mask) in [(32, 0x8000_0005), (64, 1 << 63 | 1 << 32 | 2)] {
        let rig = Rig::new(width);
        let texts = ["a".repeat(121), String::new(), "c".repeat(56)];
        let counts = rig.open_port(4, LIBC + 5, mask).blobs(&texts).receive();
        assert_eq!(counts.iter().map(|packet| packet[0]).collect::<Vec<_>>(), [122, 1, 57]);
        assert_eq!(rig.output("stdout"), texts.join("\n") + "\n");
        assert_eq!(rig.server.borrow().round_trips(), 3);
    }
}

#[test]
fn standard_streams_are_reached_by_opcode_and_by_tag() {
    let rig = Rig::new(1);
    assert_eq!(rig.call(2).blob(b"out").result(), 3);
    assert_eq!(rig.call(3).blob(b"err").result(), 3);
    assert_eq!(rig.call(4).words(&[0x7000_0000 | 2]).blob(b"!").result(), 1);
    assert_eq!(rig.ask(9, &[3]), 0);
    assert_eq!(rig.call(4).words(&[3]).blob(b"?").result(), 1);
    assert_eq!((rig.output("stdout"), rig.output("stderr")), ("out!".into(), "err?".into()));
}

#[test]
fn a_file_is_written_positioned_and_read() {
    let rig = Rig::new(32);
    assert_eq!(rig.fopen("file", "r"), 0);
    let file = rig.fopen("file", "w+");
    assert!(file != 0 && file.is_multiple_of(4));
    assert_eq!(rig.call(4).words(&[file]).blob(b"one\ntwo").result(), 7);
    assert_eq!(
        [rig.ask(19, &[0]), rig.ask(18, &[file]), rig.ask(17, &[file, -7_i64 as u64, 1])],
        [0, 7, 0]
    );
    assert_eq!(rig.call(7).words(&[100, file]).receive_blobs(), [b"one\n\0"]);
    assert_eq!([rig.ask(20, &[b'#'.into(), file]), rig.ask(18, &[file])], [b'#'.into(), 3]);

    let mut read = rig.call(6);
    assert_eq!(read.words(&[100, file]).receive_blobs(), [b"#two"]);
    assert_eq!(read.result(), 4);
    assert_eq!(rig.call(7).words(&[100, file]).receive_blobs(), [b""]);
    assert_eq!([rig.ask(14, &[file]), rig.ask(15, &[file])], [1, 0]);
    rig.ask(16, &[file]);
    assert_eq!([rig.ask(14, &[file]), rig.ask(9, &[file])], [0, 0]);

    assert_eq!(rig.call(28).blob(&rig.path("file")).blob(&rig.path("moved")).result(), 0);
    assert_eq!(rig.output("moved"), "one\ntwo");
    assert_eq!([0, 1].map(|_| rig.call(27).blob(&rig.path("moved")).result()), [0, -1]);
}

#[test]
fn system_gives_the_raw_status_and_shares_the_streams() {
    let rig = Rig::new(32);
    assert_eq!(rig.call(29).blob(b"echo child; exit 3\0").result(), 0x300);
    assert_eq!(rig.output("stdout"), "child\n");
}

#[test]
fn an_exit_or_abort_left_by_a_finished_kernel_is_drained() {
    for (number, expected) in [(1, Stop::Exit(-2)), (13, Stop::Abort)] {
        let rig = Rig::new(32);
        let mut port = rig.open_port(2, LIBC + number, 0b110);
        port.words(&[]).receive();
        port.send(|rank, packet| packet[0] = 0xABCD_FFFF_FFFE - rank as u64);
        assert_eq!(rig.server.borrow_mut().drain(), Err(expected));
    }
}

#[test]
fn device_memory_is_aligned_for_llvms_slabs_and_comes_back() {
    const MIB: u64 = 1 << 20;
    let rig = Rig::with(64, |options| options.device_memory(MIB..7 * MIB));
    let allocate = |size| rig.ask(10, &[size]) as u64;
    assert_eq!([2 * MIB, 5, 2 * MIB, u64::MAX].map(allocate), [2 * MIB, 4 * MIB, 0, 0]);
    rig.call(11).words(&[2 * MIB]);
    assert_eq!(allocate(2 * MIB), 2 * MIB);
    rig.call(11).words(&[3 * MIB]);
    assert!(rig.failure().contains("0x300000 was not allocated"));
}

#[test]
fn host_calls_need_permission() {
    unsafe extern "C" fn double(argument: *mut c_void) -> u64 {
        // SAFETY: the test sends one u64.
        2 * unsafe { *argument.cast::<u64>() }
    }
    let address = double as *const () as u64;
    // SAFETY: the only call is of `double`, with its argument.
    let rig = Rig::with(32, |options| unsafe { options.allow_host_calls() });
    assert_eq!(rig.call(12).blob(&21_u64.to_le_bytes()).words(&[address]).result(), 42);

    let rig = Rig::new(32);
    rig.call(12).blob(&21_u64.to_le_bytes()).words(&[address]);
    assert!(rig.failure().contains(&format!("{address:#x} is refused")));
}

#[test]
fn llvms_test_opcodes() {
    let rig = Rig::new(32);
    assert_eq!([rig.ask(0, &[77]), rig.ask(0x8000, &[41])], [77, 42]);
    for flag in [1, 0] {
        let mut port = rig.call(0x8001);
        assert_eq!(port.words(&[flag]).words(&[1]).result(), 2);
        assert_eq!(port.words(&[3]).result(), 4);
        assert_eq!([port.words(&[5]).words(&[6]).result(), port.result()], [7, 8]);
        if flag == 0 {
            assert_eq!(port.result(), 9);
        } else {
            port.words(&[9]);
        }
    }
    let blobs = [vec![1; 300], vec![], vec![3; 57]];
    assert_eq!(rig.open_port(0, LIBC + 0x8002, 0b111).blobs(&blobs).receive_blobs(), blobs);
}

#[test]
fn one_poll_serves_every_port_past_a_stalled_warp_and_a_waiting_read() {
    let rig = Rig::new(32);
    rig.open_port(0, LIBC + 2, 1).words(&[1000]);
    let mut read = rig.open_port(1, LIBC + 7, 1);
    read.words(&[100, 1]);
    rig.stdin.borrow_mut().as_mut().unwrap().write_all(b"half a ").unwrap();
    let mut others = [2, 3, 4].map(|index| rig.open_port(index, LIBC + 0x8000, 1));
    for round in 0..3 {
        others.iter_mut().for_each(|port| _ = port.words(&[round]));
        rig.poll();
        assert!(others.iter().all(common::Port::is_ours) && !read.is_ours());
    }
    assert_eq!(rig.server.borrow_mut().poll(), Ok(Activity::Waiting));
    rig.stdin.take().unwrap().write_all(b"line\nmore").unwrap();
    assert_eq!(read.receive_blobs(), [b"half a line\n\0"]);
}

#[test]
fn a_bad_request_is_named_once_and_others_are_still_served() {
    let closed = 4;
    let cases: [(u32, u64, &[u64], &str); 8] = [
        (LIBC + 99, 1, &[], "opcode 0x63000063 on port 3: unknown opcode"),
        (LIBC, 0, &[], "lane mask 0x0 is impossible"),
        (LIBC, 1 << 32, &[], "lane mask 0x100000000 is impossible in a warp of 32 lanes"),
        (LIBC + 14, 1, &[closed], "(FEOF) on port 3: the stream handle 0x4 is stale"),
        (LIBC + 9, 1, &[0x7f00_1000], "handle 0x7f001000 does not come from fopen"),
        (LIBC + 18, 1, &[0], "the stream is null"),
        (LIBC + 2, 1, &[u64::MAX], "a length of 18446744073709551615 bytes"),
        (LIBC + 6, 0b11, &[3 << 30, 1], "a length of 3221225472 bytes"),
    ];
    for (opcode, mask, words, expected) in cases {
        let rig = Rig::new(32);
        assert_eq!(rig.ask(9, &[rig.fopen("closed", "w")]), 0);
        assert_ne!(rig.fopen("next", "w"), closed);
        rig.open_port(3, opcode, mask).words(words);
        let failure = rig.failure();
        assert!(failure.contains(expected), "{failure}");
        assert_eq!(rig.ask(0x8000, &[1]), 2);
    }
}
