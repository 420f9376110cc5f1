//! A syntax tree to a program: names become addresses and registers, and opcodes operations.

mod access;
mod compute;
mod control;
mod effort;
mod flow;
mod function;
mod hook;
mod loops;
mod masks;
mod modifiers;
mod operands;
mod real;
mod registers;
mod special;
mod symbols;
mod updates;
mod vectors;
mod warp;

use crate::memory::Memory;
use crate::program::Program;
use crate::program::step::Steps;
use crate::report::{Cause, LoadError};
use crate::syntax::Module;
use symbols::Symbols;

/// The result of decoding part of an instruction, whose line the caller knows.
type Decoded<T = ()> = Result<T, Cause>;

/// Each unit has this many numbers for its source files.
const FILES_PER_UNIT: u32 = 1 << 16;

/// Decodes the `units` of a module into a `program` that has only its settings, and creates their variables in `memory`.
pub fn link(
    units: &[Module],
    mut program: Program,
    memory: &mut Memory,
) -> Result<Program, LoadError> {
    if units.iter().any(|unit| unit.address_bits != 64) {
        return Err(Cause::Unsupported("addresses that are not 64 bits wide".to_owned()).at(1));
    }
    let mut symbols = Symbols::new(units, &mut program, memory)?;
    let (mut effort, mut index) = (effort::Effort::default(), 0);
    for (unit, module) in (0..).zip(units) {
        (symbols.unit, symbols.header) = (unit, module.header);
        let files =
            module.files.iter().map(|(&number, name)| (file_number(unit, number), name.clone()));
        program.files.extend(files);
        for function in module.functions.iter().filter(|function| function.body.is_some()) {
            function::decode(function, index, &mut program, &mut symbols, memory, &mut effort)?;
            index += 1;
        }
    }
    symbols.check_defined()?;
    program.steps = Steps::new(&program.code);
    Ok(program)
}

fn file_number(unit: u32, number: u32) -> u32 {
    unit.wrapping_mul(FILES_PER_UNIT).wrapping_add(number)
}

fn malformed(what: impl Into<String>) -> Cause {
    Cause::Malformed(what.into())
}
