//! The functions that NVIDIA's driver gives every module: `vprintf`, `__assertfail`, `malloc` and
//! `free`. `unit.ptx` defines them, with hooks that `exec` serves from the state here.

mod heap;
mod printf;

pub use heap::Heap;
pub use printf::{Arguments, format};

use crate::syntax::{Function, Module};

pub const UNIT: &str = include_str!("unit.ptx");
const NAMES: [&str; 4] = ["vprintf", "__assertfail", "malloc", "free"];

/// What kernels have printed through these functions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printed {
    /// From `vprintf`.
    pub stdout: Vec<u8>,
    /// From `__assertfail`.
    pub stderr: Vec<u8>,
}

#[derive(Default)]
pub struct State {
    pub printed: Printed,
    pub heap: Heap,
}

/// Whether one of `units` only declares one of the functions.
pub fn are_needed(units: &[Module]) -> bool {
    let mut functions =
        units.iter().flat_map(|unit| &unit.functions).flat_map(Function::with_declarations);
    functions.any(|it| it.external && it.body.is_none() && NAMES.contains(&it.name))
}
