//! Finds the `.sync` operations of a called function whose mask comes straight from an `activemask`, with
//! a branch in between. See `check::masks`.

use std::collections::HashMap;

use crate::program::{Instruction, Op, Pc, Role, Special};

/// The function's `code` starts at `entry`.
pub fn mark(code: &mut [Instruction], entry: Pc) {
    // For each register, the `activemask` whose result it has, if it is never given anything else.
    let mut origins: HashMap<u32, Option<Pc>> = HashMap::new();
    for (pc, Instruction { op, .. }) in (entry..).zip(code.iter_mut()) {
        let origin: Option<Pc> = match op {
            Op::Special(Special::ActiveMask, _) => Some(pc),
            Op::Copy(_, from) if from.addend == 0 => {
                origins.get(&{ from.register.0 }).copied().flatten()
            }
            _ => None,
        };
        op.visit_registers(|register, role| {
            if role == Role::Written {
                origins.entry(register.0).and_modify(|old| *old = None).or_insert(origin);
            }
        });
    }
    let mut last_branch: Pc = entry;
    for (pc, Instruction { op, .. }) in (entry..).zip(code) {
        match op {
            Op::Branch { .. } => last_branch = pc,
            Op::Collective(collective) => {
                let origin: Option<Pc> =
                    origins.get(&{ collective.members.register.0 }).copied().flatten();
                collective.mask_from = origin.filter(|&origin| origin < last_branch);
            }
            _ => {}
        }
    }
}
