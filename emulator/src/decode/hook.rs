//! The comments through which an allocator tells the emulator about its blocks.

use super::Decoded;
use super::function::Decoder;
use super::modifiers::Modifiers;
use crate::program::{Hook, Op, Source};
use crate::syntax::{Operand, Type};

impl<'a> Decoder<'a, '_> {
    pub fn hook(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let (hook, count) = modifiers.one_of(&[
            ("allocate", (Hook::Allocate, 2)),
            ("allocate_zeroed", (Hook::AllocateZeroed, 2)),
            ("resize", (Hook::Resize, 2)),
            ("free", (Hook::Free, 1)),
            ("plain", (Hook::Plain, 1)),
            ("size", (Hook::Size, 2)),
        ])?;
        // The first operand is read as well as written.
        let (result, others) = self.plain_operands(operands, count - 1, Type::B64)?;
        let other = others.first().copied().unwrap_or(Source::ZERO);
        let sources =
            if hook == Hook::Size { [other, result.into()] } else { [result.into(), other] };
        // A GPU sees only a comment, so this is no instruction.
        self.counted = false;
        self.emit(Op::Hook(hook, result, sources));
        Ok(())
    }
}
