//! The opcodes with which LLVM's own test programs exercise the mailbox.

use crate::error::Cause;
use crate::request::Request;

async fn send_next(request: &mut Request<'_>, counters: &mut [u64]) {
    counters.iter_mut().for_each(|counter| *counter = counter.wrapping_add(1));
    request.send(counters).await;
}

pub(super) async fn increment(request: &mut Request<'_>) {
    let mut counters = request.receive().await;
    send_next(request, &mut counters).await;
}

pub(super) async fn step_order(request: &mut Request<'_>) {
    let ends_with_receive = request.receive::<u64>().await.iter().any(|&flag| flag != 0);
    increment(request).await;
    increment(request).await;
    request.receive::<u64>().await;
    let mut counters = request.receive().await;
    send_next(request, &mut counters).await;
    send_next(request, &mut counters).await;
    if ends_with_receive {
        request.receive::<u64>().await;
    } else {
        send_next(request, &mut counters).await;
    }
}

pub(super) async fn echo(request: &mut Request<'_>) -> Result<(), Cause> {
    let blobs = request.receive_blobs().await?;
    request.send_blobs(&blobs).await;
    Ok(())
}
