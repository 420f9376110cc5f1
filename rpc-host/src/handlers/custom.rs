//! The application's own opcodes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rustix::io::Errno;

use super::system_calls::Answer;
use crate::error::Cause;
use crate::server::Shared;

/// Answers one lane, which has `room` for its reply.
pub(super) fn run(
    shared: &Shared,
    number: u16,
    request: &[u8],
    room: usize,
) -> Result<Result<Answer, Errno>, Cause> {
    let mut handlers = shared.handlers.borrow_mut();
    let Some(handler) = handlers.get_mut(&number) else { return Ok(Err(Errno::NOSYS)) };
    if (handler.request_size, handler.reply_size) != (request.len(), room) {
        return Ok(Err(Errno::INVAL));
    }
    let mut output = vec![0; room];
    // A server that died would leave the kernel, and so the application, waiting for ever.
    catch_unwind(AssertUnwindSafe(|| (handler.answer)(request, &mut output)))
        .or(Err(Cause::HandlerPanicked))?;
    Ok(Ok(Answer { result: 0, output }))
}
