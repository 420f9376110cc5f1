//! The numbers of LLVM 22.1's mailbox.

use rpc_proto::{Layout, blob};

#[test]
fn the_buffer_has_llvms_size() {
    assert_eq!(Layout::new(4096, 32).unwrap().size(), 8_486_912);
    assert_eq!(Layout::new(3, 64).unwrap().size(), 24 * 3 + 64 * 3 * 64);
}

#[test]
fn impossible_shapes_are_refused() {
    for (ports, lanes) in [(0, 32), (4097, 32), (1, 0), (1, 16), (1, 128)] {
        assert!(Layout::new(ports, lanes).is_none(), "{ports} ports of {lanes} lanes");
    }
}

#[test]
fn the_client_has_llvms_fields() {
    let bytes = Layout::new(100, 32).unwrap().client_bytes(0x1000);
    let words: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    assert_eq!(bytes.len(), 552);
    assert_eq!(words[..5], [100, 0x1000, 0x1000 + 400, 0x1000 + 800, 0x1000 + 2400]);
    assert_eq!(words[5..], [0; 64]);
}

#[test]
fn a_blob_takes_llvms_number_of_packets() {
    for (length, packets) in [(0, 1), (56, 1), (57, 2), (120, 2), (121, 3), (1 << 20, 16_385)] {
        assert_eq!(blob::steps(length), packets, "{length} bytes");
    }
}
