//! Lanes that read or write neighbouring pieces of one file share a system call.

use rpc_proto::Opcode;
use rpc_proto::extension::{Call, Extent, NO_OFFSET};
use rpc_proto::message::MAX_TRANSFER;

use super::system_calls::{self, Answer};
use crate::server::Shared;

/// The answers of as many of the first lanes as one call has served in full. The others are to make
/// calls of their own, which tell them of the file's end or of an error.
pub(super) async fn transfer_together(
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
    let total: usize = calls.iter().map(length).sum();
    let is_transfer: bool = is_write || opcode == Opcode::SYS_READ;
    if !is_transfer
        || calls.len() < 2
        || total > MAX_TRANSFER
        || !calls.array_windows().all(follows)
    {
        return Vec::new();
    }
    let whole = Call { output: Extent::new(0, total), ..calls[0] };
    let Ok(Answer { result, output }) =
        system_calls::run(shared, opcode, &whole, &inputs.concat()).await
    else {
        return Vec::new();
    };
    let mut start: usize = 0;
    let piece = |length: usize| {
        let range = start..start + length;
        start = range.end;
        match is_write {
            true => (range.end as u64 <= result).then(|| Answer::number(length as u64)),
            false => output.get(range).map(|bytes| Answer::bytes(bytes.to_vec())),
        }
    };
    calls.iter().map(length).map_while(piece).collect()
}
