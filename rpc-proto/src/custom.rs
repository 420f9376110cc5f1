//! Opcodes that an application defines for itself. They have the shape of the extension's calls.

use core::marker::PhantomData;

use bytemuck::Pod;

use crate::Opcode;

const FAMILY: u32 = (b'u' as u32) << 24;

/// An application's opcode, with the types of its request and its reply.
///
/// Define it once, in a file that the host and the kernel share:
///
/// ```
/// const SQUARE: rpc_proto::Custom<i32, i64> = rpc_proto::Custom::new(1);
/// ```
#[derive(Clone, Copy)]
pub struct Custom<Request, Reply>(u16, PhantomData<fn(Request) -> Reply>);

impl<Request: Pod, Reply: Pod> Custom<Request, Reply> {
    /// The one with this number, which is also how C names it.
    pub const fn new(number: u16) -> Self {
        Self(number, PhantomData)
    }

    /// Its number.
    pub const fn number(self) -> u16 {
        self.0
    }
}

impl Opcode {
    /// An application's own.
    pub const fn custom(number: u16) -> Self {
        Self(FAMILY | number as u32)
    }

    /// Its number, if it is an application's own.
    pub fn custom_number(self) -> Option<u16> {
        (self.0 ^ FAMILY).try_into().ok()
    }
}
