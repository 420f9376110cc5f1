//! Joins the writes that lanes and warps make to a stream during one poll into one system call.
//! Nobody is answered before that call has returned.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::{Rc, Weak};

use rpc_proto::message::Stream;
use rustix::io::Errno;

use crate::error::Cause;
use crate::server::Shared;

pub(crate) struct Batch {
    stream: Stream,
    bytes: RefCell<Vec<u8>>,
    /// The bytes written, and why there were no more.
    outcome: OnceCell<(usize, Option<Errno>)>,
}

/// The bytes written and the error that kept them short, unless the stream does not exist.
pub(crate) type Outcome = Result<(usize, Option<Errno>), Cause>;

/// Writes each text to its stream, whole and in order.
pub(crate) async fn write_all(
    shared: &Shared,
    texts: impl Iterator<Item = (Stream, Vec<u8>)>,
) -> Vec<Outcome> {
    let tickets: Vec<_> = texts.map(|(stream, text)| enqueue(shared, stream, text)).collect();
    shared.next_poll().await;
    tickets
        .into_iter()
        .map(|ticket| ticket.and_then(|(batch, range)| redeem(shared, &batch, range)))
        .collect()
}

fn enqueue(
    shared: &Shared,
    stream: Stream,
    text: Vec<u8>,
) -> Result<(Rc<Batch>, Range<usize>), Cause> {
    let mut streams = shared.streams.borrow_mut();
    let file = streams.get(stream)?;
    let length = text.len();
    let batch = match file.batch.upgrade() {
        Some(batch) => {
            batch.bytes.borrow_mut().extend(text);
            batch
        }
        None => Rc::new(Batch { stream, bytes: text.into(), outcome: OnceCell::new() }),
    };
    file.batch = Rc::downgrade(&batch);
    let end = batch.bytes.borrow().len();
    Ok((batch, end - length..end))
}

/// The first to come back for its `range` writes the whole batch.
fn redeem(shared: &Shared, batch: &Batch, range: Range<usize>) -> Outcome {
    let &(written, failure) = match batch.outcome.get() {
        Some(outcome) => outcome,
        None => {
            let mut streams = shared.streams.borrow_mut();
            let file = streams.get(batch.stream)?;
            file.batch = Weak::new();
            batch.outcome.get_or_init(|| file.write(&batch.bytes.take()))
        }
    };
    let count = written.clamp(range.start, range.end) - range.start;
    Ok((count, failure.filter(|_| written < range.end)))
}
