//! The one shape that all calls of the extension have. `system_calls` says what each does.

use rpc_proto::Opcode;
use rpc_proto::extension::{Call, Extent, NO_OFFSET, Reply};
use rpc_proto::message::Stream;
use rustix::io::Errno;

use super::system_calls::{self, Answer};
use crate::batch;
use crate::error::Cause;
use crate::request::{Request, check_lengths};

pub(super) async fn call(request: &mut Request<'_>, opcode: Opcode) -> Result<(), Cause> {
    if !request.has_window() || !opcode.is_extension() && opcode.custom_number().is_none() {
        return Err(Cause::UnknownOpcode);
    }
    let shared = request.shared;
    let calls: Vec<Call> = request.receive().await;
    let (extents, rooms): (Vec<Extent>, Vec<Extent>) =
        calls.iter().map(|call| (call.input, call.output)).unzip();
    check_lengths(extents.iter().chain(&rooms).map(|extent| extent.length() as u64))?;
    let inputs = request.receive_inputs(&extents).await;

    let mut answers: Vec<Result<Answer, Errno>> = Vec::with_capacity(calls.len());
    if opcode == Opcode::SYS_WRITE && calls.iter().all(|call| call.arguments[1] == NO_OFFSET) {
        let streams = calls.iter().map(|call| Stream(call.arguments[0]));
        let outcomes = batch::write_all(shared, streams.zip(inputs)).await;
        answers.extend(
            calls.iter().zip(outcomes).map(|(call, outcome)| Answer::written(call, outcome?)),
        );
    } else {
        answers.extend(
            super::pieces::transfer_together(shared, opcode, &calls, &inputs).into_iter().map(Ok),
        );
        for (call, input) in calls.iter().zip(&inputs).skip(answers.len()) {
            answers.push(match opcode.custom_number() {
                Some(number) => super::custom::run(shared, number, input, call.output.length())?,
                None => system_calls::run(shared, opcode, call, input).await,
            });
        }
    }

    let reply = |(answer, room): (Result<Answer, Errno>, &Extent)| {
        let (result, mut output) = match answer {
            Ok(Answer { result, output }) => (result as i64, output),
            Err(errno) => (-i64::from(errno.raw_os_error()), Vec::new()),
        };
        output.truncate(room.length());
        (Reply { result, length: output.len() as u64 }, output)
    };
    let (replies, outputs): (Vec<Reply>, Vec<Vec<u8>>) =
        answers.into_iter().zip(&rooms).map(reply).unzip();
    request.send(&replies).await;
    request.send_outputs(&rooms, &outputs).await;
    Ok(())
}
