//! What each opcode does. `docs/protocol.md` lists the packets of each.

mod children;
mod custom;
mod descriptors;
mod extension;
mod files;
mod machine;
mod names;
mod pieces;
mod printf;
mod process;
mod protocol_tests;
mod system_calls;
mod terminal;

use std::rc::Rc;

use c_format::Alignment::{Natural, Packed};
use rpc_proto::Opcode;
use rpc_proto::message::Stream;

use crate::Mailbox;
use crate::error::{BadRequest, Cause, Stop};
use crate::request::{HostPort, Request};
use crate::server::Shared;

/// Runs the request that is waiting in `port`, which is number `index` of `mailbox`.
pub(crate) async fn serve(
    shared: Rc<Shared>,
    mailbox: &Mailbox,
    port: HostPort<'_>,
    index: u32,
) -> Result<(), Stop> {
    let opcode = port.header().opcode;
    shared.take_console(port.mark()).await;
    let mut request = Request::new(&shared, mailbox, port);
    match dispatch(&mut request, opcode).await {
        // The process is about to end. Left waiting, the kernel cannot trap and so race with that.
        Ok(Some(stop)) if shared.owns_process && !request.has_reply() => {
            request.leave_waiting();
            Err(stop)
        }
        Ok(stop) => {
            request.finish();
            stop.map_or(Ok(()), Err)
        }
        Err(cause) => {
            request.abandon();
            Err(Stop::BadRequest(BadRequest { port: index, opcode, cause }))
        }
    }
}

async fn dispatch(request: &mut Request<'_>, opcode: Opcode) -> Result<Option<Stop>, Cause> {
    const STDOUT: Option<Stream> = Some(Stream::STDOUT);
    const STDERR: Option<Stream> = Some(Stream::STDERR);
    request.check_lanes()?;
    match opcode {
        Opcode::NOOP => {}
        Opcode::EXIT => return Ok(Some(process::exit(request).await)),
        Opcode::ABORT => {
            process::last_words(request).await;
            return Ok(Some(Stop::Abort));
        }
        Opcode::MALLOC => process::allocate(request).await,
        Opcode::FREE => process::free(request).await?,
        Opcode::HOST_CALL => process::host_call(request).await?,
        Opcode::SYSTEM => process::system(request).await?,

        Opcode::WRITE_TO_STDOUT => files::write(request, STDOUT, b"").await?,
        Opcode::WRITE_TO_STDERR => files::write(request, STDERR, b"").await?,
        Opcode::WRITE_TO_STREAM => files::write(request, None, b"").await?,
        Opcode::PUTS => files::write(request, STDOUT, b"\n").await?,
        Opcode::READ => files::read(request).await?,
        Opcode::FGETS => files::read_line(request).await?,
        Opcode::OPEN => files::open(request).await?,
        Opcode::CLOSE => files::close(request).await?,
        Opcode::FEOF => files::query(request, |file| file.at_end.into()).await?,
        Opcode::FERROR => files::query(request, |file| file.failed.into()).await?,
        Opcode::FTELL => files::query(request, files::tell).await?,
        Opcode::CLEARERR => files::query(request, files::clear_flags).await?,
        Opcode::FSEEK => files::seek(request).await?,
        Opcode::FFLUSH => files::flush(request).await?,
        Opcode::UNGETC => files::unget(request).await?,
        Opcode::REMOVE => files::remove(request).await?,
        Opcode::RENAME => files::rename(request).await?,

        Opcode::PRINTF_TO_STDOUT => printf::print(request, STDOUT, Natural).await?,
        Opcode::PRINTF_TO_STDERR => printf::print(request, STDERR, Natural).await?,
        Opcode::PRINTF_TO_STREAM => printf::print(request, None, Natural).await?,
        Opcode::PRINTF_TO_STDOUT_PACKED => printf::print(request, STDOUT, Packed).await?,
        Opcode::PRINTF_TO_STDERR_PACKED => printf::print(request, STDERR, Packed).await?,
        Opcode::PRINTF_TO_STREAM_PACKED => printf::print(request, None, Packed).await?,

        Opcode::TEST_INCREMENT => protocol_tests::increment(request).await,
        Opcode::TEST_STEP_ORDER => protocol_tests::step_order(request).await,
        Opcode::TEST_ECHO => protocol_tests::echo(request).await?,
        _ => extension::call(request, opcode).await?,
    }
    Ok(None)
}

/// The stream of each lane: the opcode's `fixed` one, or else those in the request's first packet.
async fn destinations(request: &mut Request<'_>, fixed: Option<Stream>) -> Vec<Stream> {
    match fixed {
        Some(stream) => vec![stream; request.lane_count()],
        None => request.receive().await,
    }
}
