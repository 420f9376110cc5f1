//! Tells the host how much of the GPU's own stack a program needs. A driver works that out itself
//! only if there is no recursion and no call through a pointer.

use std::collections::HashMap;

use gpu_llvm::{Layout, Linkage, Opcode, Value, Visibility};
use rpc_proto::image::{STACK_NEED_SYMBOL, StackNeed};

use crate::Program;
use crate::calls::{Calls, Pointers};
use crate::edit::{GLOBAL, is_lifetime_mark};

/// A call saves registers and may spill some. Both grow with the function, which stands in for them.
const LEAST_SAVED_BYTES: u64 = 64;
const MOST_SAVED_BYTES: u64 = 1024;

pub(crate) fn record_need(program: &Program) -> StackNeed {
    let need = need(program);
    let value = Value::structure(&[need.bytes, need.recurses].map(Value::int64), false);
    let variable = program.module.define_variable(STACK_NEED_SYMBOL, value, GLOBAL);
    variable.set_linkage(Linkage::LLVMExternalLinkage);
    variable.set_visibility(Visibility::LLVMProtectedVisibility);
    variable.set_alignment(8);
    need
}

fn need(program: &Program) -> StackNeed {
    let (module, layout) = (&program.module, program.module.layout());
    let calls = Calls::new(module, Pointers::SameType);
    let (mut depths, mut recurses): (HashMap<Value, u64>, bool) = (HashMap::new(), false);
    for (functions, is_cycle) in calls.components() {
        let callees = functions.iter().flat_map(|&function| calls.callees(function));
        let below = callees.filter_map(|callee| depths.get(&callee)).copied().max().unwrap_or(0);
        let own =
            functions.iter().map(|&function| frame_bytes(layout, function)).max().unwrap_or(0);
        depths.extend(functions.into_iter().map(|function| (function, below + own)));
        recurses |= is_cycle;
    }
    let is_evident = !recurses && !module.instructions().into_iter().any(Value::is_indirect_call);
    let bytes = if is_evident { 0 } else { depths.into_values().max().unwrap_or(0) };
    StackNeed { bytes: bytes.next_multiple_of(16), recurses: recurses.into() }
}

fn frame_bytes(layout: Layout, function: Value) -> u64 {
    let steps = function.instructions();
    if steps.is_empty() {
        return 0;
    }
    let local_bytes = |local: &Value| {
        let count = local.operand(0).number().unwrap_or(1);
        layout.size(local.allocated_type()) * count + u64::from(local.alignment())
    };
    let locals: u64 =
        steps.iter().filter(|step| step.is(Opcode::LLVMAlloca)).map(local_bytes).sum();
    let work: u64 = steps.iter().filter(|step| !is_lifetime_mark(step)).count() as u64;
    locals + (LEAST_SAVED_BYTES + work / 4).min(MOST_SAVED_BYTES)
}

#[cfg(test)]
mod tests {
    use crate::{Program, Target};

    fn need(source: &str) -> (u64, u64) {
        let need = super::need(&Program::parse(Target::Nvptx, source.as_bytes(), "test").unwrap());
        (need.bytes / 1000, need.recurses)
    }

    #[test]
    fn only_what_a_driver_cannot_see_is_asked_for() {
        let leaf = "@pointer = global ptr @leaf
        define void @leaf() {
            %frame = alloca [3000 x i8]
            ret void
        }\n";
        let calling = |callee: &str| {
            format!(
                "{leaf}define void @f(ptr %p) {{\n%frame = alloca [2000 x i8]\ncall void {callee}\nret void\n}}"
            )
        };
        assert_eq!(need(&calling("@leaf()")), (0, 0));
        assert_eq!(need(&calling("%p()")), (5, 0));
        assert_eq!(need(&calling("@f(ptr %p)")).1, 1);
    }
}
