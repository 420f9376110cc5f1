//! The opcodes of `stdio.h`, but for printf.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rpc_proto::message::{Read, Seek, Status, Stream, Unget};
use rustix::fs;
use rustix::io::Errno;

use super::destinations;
use crate::batch;
use crate::error::Cause;
use crate::file::HostFile;
use crate::request::{Request, check_lengths, up_to_nul};

const EOF: i64 = -1;

fn status(succeeded: bool) -> i64 {
    if succeeded { 0 } else { -1 }
}

pub(super) fn path(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

pub(super) async fn write(
    request: &mut Request<'_>,
    fixed: Option<Stream>,
    suffix: &[u8],
) -> Result<(), Cause> {
    let streams = destinations(request, fixed).await;
    let mut texts = request.receive_blobs().await?;
    texts.iter_mut().for_each(|text| text.extend(suffix));
    let outcomes = batch::write_all(request.shared, streams.into_iter().zip(texts)).await;
    request.reply(outcomes, |outcome| Ok(outcome?.0 as u64)).await
}

async fn read_bytes(
    request: &Request<'_>,
    stream: Stream,
    size: u64,
    delimiter: Option<u8>,
) -> Result<Vec<u8>, Cause> {
    let attempt = || match request.shared.streams.borrow_mut().get(stream) {
        Ok(file) => file.read(size as usize, delimiter).map(Ok),
        Err(cause) => Err(cause).into(),
    };
    request.shared.wait_for(attempt).await
}

async fn receive_reads(request: &mut Request<'_>) -> Result<Vec<Read>, Cause> {
    let reads: Vec<Read> = request.receive().await;
    check_lengths(reads.iter().map(|read| read.size))?;
    Ok(reads)
}

pub(super) async fn read(request: &mut Request<'_>) -> Result<(), Cause> {
    let mut blobs = Vec::new();
    for Read { size, stream } in receive_reads(request).await? {
        blobs.push(read_bytes(request, stream, size, None).await?);
    }
    request.send_blobs(&blobs).await;
    request.reply(blobs, |blob| Ok(blob.len() as u64)).await
}

pub(super) async fn read_line(request: &mut Request<'_>) -> Result<(), Cause> {
    let mut lines = Vec::new();
    for Read { size, stream } in receive_reads(request).await? {
        let mut line = read_bytes(request, stream, size.saturating_sub(1), Some(b'\n')).await?;
        if !line.is_empty() || size == 1 {
            line.push(0);
        }
        lines.push(line);
    }
    request.send_blobs(&lines).await;
    Ok(())
}

pub(super) async fn open(request: &mut Request<'_>) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let names = request.receive_strings().await?;
    let modes: Vec<[u64; 8]> = request.receive().await;
    let open = |(name, mode): (Vec<u8>, [u64; 8])| {
        let file = HostFile::open(path(&name), up_to_nul(bytemuck::bytes_of(&mode)));
        Ok(file.map_or(Stream::NONE, |file| table.borrow_mut().insert(file)))
    };
    request.reply(names.into_iter().zip(modes), open).await
}

pub(super) async fn close(request: &mut Request<'_>) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let streams: Vec<Stream> = request.receive().await;
    // The standard streams stay open: LLVM's library has no way to learn that they are gone.
    let close = |stream: Stream| {
        Ok(status(stream.is_standard() || table.borrow_mut().remove(stream)?.close().is_ok()))
    };
    request.reply(streams, close).await
}

/// Serves an opcode that sends a stream and gets a number.
pub(super) async fn query(
    request: &mut Request<'_>,
    answer: fn(&mut HostFile) -> i64,
) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let streams: Vec<Stream> = request.receive().await;
    request.reply(streams, |stream| table.borrow_mut().get(stream).map(answer)).await
}

pub(super) fn tell(file: &mut HostFile) -> i64 {
    file.position().map_or(-1, |position| position as i64)
}

pub(super) fn clear_flags(file: &mut HostFile) -> i64 {
    (file.at_end, file.failed) = (false, false);
    0
}

pub(super) async fn seek(request: &mut Request<'_>) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let seeks: Vec<Seek> = request.receive().await;
    let seek = |Seek { stream, offset, whence }| {
        Ok(status(table.borrow_mut().get(stream)?.seek(offset, whence as i32).is_ok()))
    };
    request.reply(seeks, seek).await
}

/// No output is ever held back, so only a stream that is being read has anything to do.
pub(super) async fn flush(request: &mut Request<'_>) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let streams: Vec<Stream> = request.receive().await;
    let flush = |stream| {
        if stream != Stream::NONE {
            table.borrow_mut().get(stream)?.synchronize();
        }
        Ok(0_i64)
    };
    request.reply(streams, flush).await
}

pub(super) async fn unget(request: &mut Request<'_>) -> Result<(), Cause> {
    let table = &request.shared.streams;
    let ungets: Vec<Unget> = request.receive().await;
    let unget = |Unget { character, stream }| {
        let mut table = table.borrow_mut();
        let file = table.get(stream)?;
        if i64::from(character as i32) == EOF {
            return Ok(EOF);
        }
        file.unget(character as u8);
        Ok((character as u8).into())
    };
    request.reply(ungets, unget).await
}

fn status_with_cause(outcome: Result<(), Errno>) -> Result<Status, Cause> {
    Ok(Status {
        result: status(outcome.is_ok()),
        errno: outcome.err().map_or(0, Errno::raw_os_error).into(),
    })
}

pub(super) async fn remove(request: &mut Request<'_>) -> Result<(), Cause> {
    let names = request.receive_strings().await?;
    let remove = |name: &Path| match fs::unlink(name) {
        Err(Errno::ISDIR) => fs::rmdir(name),
        outcome => outcome,
    };
    request.reply(names, |name| status_with_cause(remove(path(&name)))).await
}

pub(super) async fn rename(request: &mut Request<'_>) -> Result<(), Cause> {
    let old = request.receive_strings().await?;
    let new = request.receive_strings().await?;
    request
        .reply(old.iter().zip(&new), |(old, new)| {
            status_with_cause(fs::rename(path(old), path(new)))
        })
        .await
}
