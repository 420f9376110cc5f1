//! Calls into the application that serves the kernel.

use bytemuck::Pod;
pub use rpc_proto::Custom;
use rpc_proto::Opcode;

use crate::io;
use crate::runtime::host;

/// Calls one of the application's opcodes. It fails with `ENOSYS` if the host has none of that
/// number, and with `EINVAL` if the host's types have other sizes.
pub fn call<Request: Pod, Reply: Pod>(
    opcode: Custom<Request, Reply>,
    request: &Request,
) -> io::Result<Reply> {
    let (opcode, mut reply) = (Opcode::custom(opcode.number()), Reply::zeroed());
    host::call(opcode, [0; 3], bytemuck::bytes_of(request), bytemuck::bytes_of_mut(&mut reply))?;
    Ok(reply)
}
