//! The table of open files. Handles are never reused, so a stale one cannot reach another file.

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rpc_proto::message::Stream;

use crate::error::Cause;
use crate::file::HostFile;

pub(crate) struct Streams {
    open: HashMap<Stream, HostFile>,
    /// ORDERING: it only hands out numbers.
    last_handle: Arc<AtomicU64>,
}

impl Streams {
    pub(crate) fn new(standard: [File; 3], last_handle: Arc<AtomicU64>) -> Self {
        let tags = [Stream::STDIN, Stream::STDOUT, Stream::STDERR];
        Self { open: tags.into_iter().zip(standard.map(HostFile::new)).collect(), last_handle }
    }

    pub(crate) fn insert(&mut self, file: HostFile) -> Stream {
        let previous = self.last_handle.fetch_add(Stream::HANDLE_ALIGNMENT, Relaxed);
        let stream = Stream(previous + Stream::HANDLE_ALIGNMENT);
        self.open.insert(stream, file);
        stream
    }

    pub(crate) fn get(&mut self, stream: Stream) -> Result<&mut HostFile, Cause> {
        self.open
            .get_mut(&stream.canonical())
            .ok_or_else(|| why_not_open(stream, &self.last_handle))
    }

    pub(crate) fn remove(&mut self, stream: Stream) -> Result<HostFile, Cause> {
        self.open.remove(&stream.canonical()).ok_or_else(|| why_not_open(stream, &self.last_handle))
    }
}

fn why_not_open(stream: Stream, last_handle: &AtomicU64) -> Cause {
    match stream.0 {
        0 => Cause::NullStream,
        handle if handle <= last_handle.load(Relaxed) => Cause::StaleHandle(handle),
        handle => Cause::UnknownHandle(handle),
    }
}
