//! What each call of the extension does, for one lane.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::task::Poll;
use std::time::UNIX_EPOCH;

use c_calendar::WallClock;
use rpc_proto::Opcode;
use rpc_proto::extension::{Call, FileStatus, NO_OFFSET, WHOLE, open_flags};
use rpc_proto::message::Stream;
use rustix::buffer::spare_capacity;
use rustix::fs::{self, Access, Mode, OFlags};
use rustix::io::Errno;

use super::files::path;
use crate::error::Cause;
use crate::file::HostFile;
use crate::server::Shared;

#[derive(Default)]
pub(super) struct Answer {
    pub(super) result: u64,
    pub(super) output: Vec<u8>,
}

impl Answer {
    pub(super) fn number(result: u64) -> Self {
        Self { result, output: Vec::new() }
    }

    /// A write fails if it has written nothing, or only a part of what must be whole.
    pub(super) fn written(call: &Call, outcome: (usize, Option<Errno>)) -> Result<Self, Errno> {
        match outcome {
            (count, Some(errno)) if count == 0 || call.arguments[2] == WHOLE => Err(errno),
            (count, _) => Ok(Self::number(count as u64)),
        }
    }

    fn record(record: impl bytemuck::Pod) -> Self {
        Self { result: 0, output: bytemuck::bytes_of(&record).to_vec() }
    }

    fn bytes(output: Vec<u8>) -> Self {
        Self { result: output.len() as u64, output }
    }
}

/// POSIX lets a program try a descriptor that is not open, so here that does not end it.
impl From<Cause> for Errno {
    fn from(_: Cause) -> Self {
        Self::BADF
    }
}

pub(super) async fn run(
    shared: &Shared,
    opcode: Opcode,
    call: &Call,
    input: &[u8],
) -> Result<Answer, Errno> {
    let [first, second, third] = call.arguments;
    let (stream, room) = (Stream(first), call.output.length());
    if opcode == Opcode::SYS_READ && second == NO_OFFSET {
        let attempt = || match shared.streams.borrow_mut().get(stream) {
            Ok(file) => file.read_some(room),
            Err(cause) => Poll::Ready(Err(cause.into())),
        };
        return shared.wait_for(attempt).await.map(Answer::bytes);
    }

    let mut streams = shared.streams.borrow_mut();
    let done = |()| Answer::default();
    match opcode {
        Opcode::SYS_WRITE if second == NO_OFFSET => {
            Answer::written(call, streams.get(stream)?.write(input))
        }
        Opcode::SYS_WRITE => Ok(Answer::number(rustix::io::pwrite(
            &streams.get(stream)?.file,
            input,
            second,
        )? as u64)),
        Opcode::SYS_READ => {
            let mut bytes = Vec::with_capacity(room);
            rustix::io::pread(&streams.get(stream)?.file, spare_capacity(&mut bytes), second)?;
            Ok(Answer::bytes(bytes))
        }
        Opcode::SYS_OPEN => {
            let (flags, mode) = (host_flags(first as u32), Mode::from_bits_truncate(second as u32));
            let mut file = HostFile::new(fs::open(path(input), flags, mode)?.into());
            file.never_waits = flags.contains(OFlags::NONBLOCK);
            Ok(Answer::number(match streams.get(Stream(third)) {
                Ok(replaced) => {
                    *replaced = file;
                    third
                }
                Err(_) => streams.insert(file).0,
            }))
        }
        Opcode::SYS_ADOPT => adopt(&streams.get(stream)?.file, host_flags(second as u32)).map(done),
        Opcode::SYS_TMPFILE => {
            let file: File = tempfile::tempfile().map_err(errno)?;
            Ok(Answer::number(streams.insert(HostFile::new(file)).0))
        }
        Opcode::SYS_CLOSE => streams.remove(stream)?.close().map(done),
        Opcode::SYS_SEEK => {
            streams.get(stream)?.seek(second as i64, third as i32).map(Answer::number)
        }
        Opcode::SYS_STAT => status(std::fs::metadata(path(input))),
        Opcode::SYS_FSTAT => status(streams.get(stream)?.file.metadata()),
        Opcode::SYS_TRUNCATE => fs::ftruncate(&streams.get(stream)?.file, second).map(done),
        Opcode::SYS_UNLINK => fs::unlink(path(input)).map(done),
        Opcode::SYS_MKDIR => {
            fs::mkdir(path(input), Mode::from_bits_truncate(first as u32)).map(done)
        }
        Opcode::SYS_RMDIR => fs::rmdir(path(input)).map(done),
        Opcode::SYS_ACCESS => {
            fs::access(path(input), Access::from_bits_retain(first as u32)).map(done)
        }
        Opcode::SYS_IGNORE_SIGPIPE if shared.owns_process => {
            // SAFETY: neither action is a function.
            unsafe {
                libc::signal(libc::SIGPIPE, if first == 0 { libc::SIG_DFL } else { libc::SIG_IGN })
            };
            Ok(Answer::default())
        }
        Opcode::SYS_ISATTY => {
            rustix::termios::tcgetwinsize(&streams.get(stream)?.file).map(|_| Answer::default())
        }
        Opcode::SYS_CLOCK => {
            let now = UNIX_EPOCH.elapsed().ok().and_then(|now| i64::try_from(now.as_nanos()).ok());
            Ok(Answer::number(now.ok_or(Errno::OVERFLOW)? as u64))
        }
        Opcode::SYS_LOCAL_TIME => {
            Ok(Answer::record(shared.zones.borrow_mut().get(input).at(first as i64)))
        }
        Opcode::SYS_MAKE_TIME => {
            let is_dst = (second as i32 >= 0).then_some(second as i32 > 0);
            let clock = WallClock { seconds: first as i64, is_dst, elapsed: third as i32 };
            Ok(Answer::record(shared.zones.borrow_mut().get(input).when(clock)))
        }
        Opcode::SYS_TIME_ZONE => Ok(Answer::record(shared.zones.borrow_mut().get(input).latest())),
        _ => Err(Errno::NOSYS),
    }
}

fn adopt(file: &File, wanted: OFlags) -> Result<(), Errno> {
    let flags = fs::fcntl_getfl(file)?;
    if ![OFlags::RDWR, wanted & OFlags::ACCMODE].contains(&(flags & OFlags::ACCMODE)) {
        return Err(Errno::INVAL);
    }
    if wanted.contains(OFlags::APPEND) {
        fs::fcntl_setfl(file, flags | OFlags::APPEND)
    } else {
        Ok(())
    }
}

fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::INVAL)
}

/// Some of these bits differ between Linux's architectures.
fn host_flags(flags: u32) -> OFlags {
    let known = [
        (open_flags::WRITE_ONLY, OFlags::WRONLY),
        (open_flags::READ_WRITE, OFlags::RDWR),
        (open_flags::CREATE, OFlags::CREATE),
        (open_flags::EXCLUSIVE, OFlags::EXCL),
        (open_flags::TRUNCATE, OFlags::TRUNC),
        (open_flags::APPEND, OFlags::APPEND),
        (open_flags::NONBLOCK, OFlags::NONBLOCK),
        (open_flags::DIRECTORY, OFlags::DIRECTORY),
        (open_flags::NOFOLLOW, OFlags::NOFOLLOW),
        (open_flags::SYNC, OFlags::SYNC),
    ];
    let asked = known.into_iter().filter(|(wire, _)| flags & wire != 0);
    asked.fold(OFlags::CLOEXEC, |all, (_, host)| all | host)
}

fn status(metadata: io::Result<Metadata>) -> Result<Answer, Errno> {
    let file = metadata.map_err(errno)?;
    let status = FileStatus {
        dev: file.dev(),
        ino: file.ino(),
        nlink: file.nlink(),
        mode: file.mode(),
        uid: file.uid(),
        gid: file.gid(),
        padding: 0,
        rdev: file.rdev(),
        size: file.size() as i64,
        blksize: file.blksize() as i64,
        blocks: file.blocks() as i64,
        atime: [file.atime(), file.atime_nsec()],
        mtime: [file.mtime(), file.mtime_nsec()],
        ctime: [file.ctime(), file.ctime_nsec()],
    };
    Ok(Answer::record(status))
}
