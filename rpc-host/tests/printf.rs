//! LLVM's printf opcodes, and the cases in which the stock server prints the wrong text.

mod common;

use common::{LIBC, Port, Rig};

/// The device's memory: an address is an index into it.
const MEMORY: &[u8] = b"\0a\0b\0second\0w\0\0\0i\0\0\0\0\0\0\0";
const A: [u8; 8] = 1_u64.to_le_bytes();
const B: [u8; 8] = 3_u64.to_le_bytes();
const SECOND: [u8; 8] = 5_u64.to_le_bytes();
const WIDE: [u8; 8] = 12_u64.to_le_bytes();
const NULL: [u8; 8] = [0; 8];

/// Does what LLVM's device code does, for one format and argument block a lane.
fn printf(port: &mut Port<'_>, calls: &[(&str, Vec<u8>)]) -> Vec<i32> {
    let formats: Vec<String> = calls.iter().map(|(format, _)| format!("{format}\0")).collect();
    let sizes: Vec<usize> =
        port.blobs(&formats).receive().iter().map(|packet| packet[0] as usize).collect();
    let blocks: Vec<&Vec<u8>> = calls.iter().map(|(_, block)| block).collect();
    assert_eq!(sizes, blocks.iter().map(|block| block.len()).collect::<Vec<_>>());
    port.blobs(&blocks);
    loop {
        let packets = port.receive();
        if packets.iter().all(|packet| packet[1] == 0) {
            return packets.iter().map(|packet| packet[0] as i32).collect();
        }
        let string = |packet: &[u64; 8]| match packet[1] as usize {
            0 => &[][..],
            address => MEMORY[address..].split_inclusive(|&byte| byte == 0).next().unwrap(),
        };
        port.blobs(&packets.iter().map(string).collect::<Vec<_>>());
    }
}

#[test]
fn every_opcode_has_its_stream_and_argument_layout() {
    for (number, padding, name) in [
        (21, 4, "stdout"),
        (22, 4, "stderr"),
        (23, 4, "file"),
        (24, 0, "stdout"),
        (25, 0, "stderr"),
        (26, 0, "file"),
    ] {
        let rig = Rig::new(32);
        let file = rig.fopen("file", "w");
        let mut port = rig.call(number);
        if name == "file" {
            port.words(&[file]);
        }
        let block =
            [&7_i32.to_le_bytes()[..], &vec![0xEE; padding], &2.5_f64.to_le_bytes(), &A].concat();
        assert_eq!(printf(&mut port, &[("%d %f %s", block)]), [12]);
        assert_eq!(rig.output(name), "7 2.500000 a");
    }
}

#[test]
fn a_long_double_has_eight_bytes() {
    let rig = Rig::new(32);
    printf(
        &mut rig.call(21),
        &[("%Lf %d", [&2.5_f64.to_le_bytes()[..], &3_i32.to_le_bytes()].concat())],
    );
    assert_eq!(rig.output("stdout"), "2.500000 3");
}

#[test]
fn a_null_string_keeps_its_place() {
    let rig = Rig::new(32);
    printf(&mut rig.call(21), &[("%s %s %.3s %ls", [NULL, B, SECOND, WIDE].concat())]);
    assert_eq!(rig.output("stdout"), "(null) b sec wi");
}

#[test]
fn lanes_with_different_numbers_of_strings_get_their_own() {
    let rig = Rig::new(64);
    let calls = [("%s,%s,%s;", [A, B, SECOND].concat()), ("none;", vec![]), ("%s;", B.to_vec())];
    assert_eq!(printf(&mut rig.open_port(1, LIBC + 24, 1 << 63 | 0b101), &calls), [11, 5, 2]);
    assert_eq!(rig.output("stdout"), "a,b,second;none;b;");
    assert_eq!(rig.server.borrow().round_trips(), 5);
}

#[test]
fn missing_arguments_are_an_error() {
    let rig = Rig::new(32);
    let mut port = rig.call(21);
    assert_eq!(port.blob(b"%ld\0").result(), 8);
    port.blob(b"abc");
    assert!(rig.failure().contains("needs 8 bytes of arguments, but 3 were sent"));
}
