//! The table of open files. Handles are never reused, so a stale one cannot reach another file.

use std::collections::HashMap;
use std::fs::File;

use rpc_proto::message::Stream;

use crate::error::Cause;
use crate::file::HostFile;

pub(crate) struct Streams {
    open: HashMap<Stream, HostFile>,
    last_handle: u64,
}

impl Streams {
    pub(crate) fn new(standard: [File; 3]) -> Self {
        let tags = [Stream::STDIN, Stream::STDOUT, Stream::STDERR];
        Self { open: tags.into_iter().zip(standard.map(HostFile::new)).collect(), last_handle: 0 }
    }

    pub(crate) fn insert(&mut self, file: HostFile) -> Stream {
        self.last_handle += Stream::HANDLE_ALIGNMENT;
        self.open.insert(Stream(self.last_handle), file);
        Stream(self.last_handle)
    }

    pub(crate) fn get(&mut self, stream: Stream) -> Result<&mut HostFile, Cause> {
        self.open.get_mut(&stream.canonical()).ok_or(match stream.0 {
            0 => Cause::NullStream,
            handle if handle <= self.last_handle => Cause::StaleHandle(handle),
            handle => Cause::UnknownHandle(handle),
        })
    }

    pub(crate) fn close(&mut self, stream: Stream) -> Result<(), Cause> {
        self.get(stream)?;
        self.open.remove(&stream.canonical());
        Ok(())
    }
}
