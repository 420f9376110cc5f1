//! Where the shared variables of one launch lie within a block's shared memory.

use std::ops::Range;

use super::layout::{SHARED_SPACING, shared_address};
use super::{View, whereabouts};
use crate::program::{Program, readable};

pub struct SharedLayout {
    /// For each shared variable of the module; empty if the kernel cannot reach it.
    variables: Vec<Range<u64>>,
    pub static_bytes: u64,
    pub bytes: u64,
}

impl SharedLayout {
    pub fn new(program: &Program, kernel: usize, dynamic_bytes: u64) -> SharedLayout {
        let mut used = vec![false; program.shared_variables.len()];
        for (function, reachable) in program.functions.iter().zip(program.reachable_from(kernel)) {
            for &variable in &function.shared_variables {
                used[variable] |= reachable;
            }
        }
        // Every `.extern` array is the same memory, which comes first.
        let mut static_bytes = 0u64;
        let variables = (program.shared_variables.iter().zip(used))
            .map(|(variable, used)| match variable.size {
                None => 0..dynamic_bytes,
                Some(_) if !used => 0..0,
                Some(size) => {
                    let start = static_bytes.next_multiple_of(variable.alignment);
                    static_bytes = start + size;
                    dynamic_bytes + start..dynamic_bytes + static_bytes
                }
            })
            .collect();
        SharedLayout { variables, static_bytes, bytes: static_bytes + dynamic_bytes }
    }

    /// The variable that a shared address belongs to, within a block's `memory`.
    #[inline(always)]
    pub fn view(&self, address: u64, memory: &mut [u8]) -> Option<View> {
        let index = (address / SHARED_SPACING).wrapping_sub(1) as usize;
        let Range { start, end } = *self.variables.get(index)?;
        let bytes = memory[start as usize..end as usize].as_mut_ptr();
        Some(View { start: shared_address(index), size: end - start, bytes })
    }

    pub fn describe(&self, program: &Program, address: u64) -> Option<String> {
        let nearest = address.checked_add(SHARED_SPACING / 4)? / SHARED_SPACING;
        let index = nearest.checked_sub(1)? as usize;
        let place = self.variables.get(index)?;
        let name = readable(&program.shared_variables[index].name);
        let offset = address.wrapping_sub(shared_address(index)) as i64;
        Some(whereabouts(offset, place.end - place.start, &format!("shared variable `{name}`")))
    }
}
