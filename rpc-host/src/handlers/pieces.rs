//! Lanes that read or write neighbouring pieces of one file share a system call.

use std::io::{IoSlice, IoSliceMut};

use rpc_proto::Opcode;
use rpc_proto::extension::{Call, NO_OFFSET};
use rpc_proto::message::Stream;

use super::system_calls::Answer;
use crate::server::Shared;

/// The answers of as many of the first lanes as one call has served in full. The others are to make
/// calls of their own, which tell them of the file's end or of an error.
pub(super) fn transfer_together(
    shared: &Shared,
    opcode: Opcode,
    calls: &[Call],
    inputs: &[Vec<u8>],
) -> Vec<Answer> {
    let is_write: bool = opcode == Opcode::SYS_WRITE;
    let length = |call: &Call| if is_write { call.input.length() } else { call.output.length() };
    let follows = |[before, after]: &[Call; 2]| {
        let [stream, offset, _] = before.arguments;
        let end: Option<u64> = offset.checked_add(length(before) as u64);
        offset != NO_OFFSET && after.arguments[0] == stream && Some(after.arguments[1]) == end
    };
    let is_transfer: bool = is_write || opcode == Opcode::SYS_READ;
    if !is_transfer || calls.len() < 2 || !calls.array_windows().all(follows) {
        return Vec::new();
    }
    let [stream, offset, _] = calls[0].arguments;
    let Ok(file) = shared.streams.borrow_mut().get(Stream(stream)).map(|open| open.file.clone())
    else {
        return Vec::new();
    };
    let room = |call: &Call| vec![0; if is_write { 0 } else { length(call) }];
    let mut outputs: Vec<Vec<u8>> = calls.iter().map(room).collect();
    let moved = if is_write {
        let pieces: Vec<IoSlice> = inputs.iter().map(|input| IoSlice::new(input)).collect();
        rustix::io::pwritev(file, &pieces, offset)
    } else {
        let mut pieces: Vec<IoSliceMut> =
            outputs.iter_mut().map(|room| IoSliceMut::new(room)).collect();
        rustix::io::preadv(file, &mut pieces, offset)
    };
    let mut left: Option<usize> = moved.ok();
    let answer = |(call, output): (&Call, Vec<u8>)| {
        left = left?.checked_sub(length(call));
        left.map(|_| Answer { result: length(call) as u64, output })
    };
    calls.iter().zip(outputs).map_while(answer).collect()
}
