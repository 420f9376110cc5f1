//! AMD's back end can make an illegal instruction of a choice between a local's address and another,
//! where every lane chooses alike. So the address is put into a register of each lane first.

use gpu_llvm::{Builder, Opcode, Value};

use crate::edit::hidden_in_each_lane;
use crate::{Program, Target};

pub(crate) fn choose_in_each_lane(program: &Program) {
    if program.target != Target::Amdgpu {
        return;
    }
    for select in
        program.module.instructions().into_iter().filter(|step| step.is(Opcode::LLVMSelect))
    {
        for index in [1, 2].into_iter().filter(|&index| is_address_of_local(select.operand(index)))
        {
            let address = select.operand(index);
            select.set_operand(index, hidden_in_each_lane(&Builder::before(select), address));
        }
    }
}

fn is_address_of_local(value: Value) -> bool {
    let is_whole_number = value.is(Opcode::LLVMPtrToInt) && value.ty().int_bits() >= Some(32);
    let pointer = if is_whole_number { value.operand(0) } else { value };
    pointer.ty().is_pointer() && pointer.base().is(Opcode::LLVMAlloca)
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::{after, assert_in_order};

    #[test]
    fn only_a_locals_address_goes_through_a_register() {
        let source = "define ptr @f(i1 %c, ptr %other) {
            %local = alloca [20 x i8], addrspace(5)
            %generic = addrspacecast ptr addrspace(5) %local to ptr
            %chosen = select i1 %c, ptr %other, ptr %generic
            ret ptr %chosen
        }";
        let text = after(Target::Amdgpu, source, |program| super::choose_in_each_lane(program));
        assert_in_order(&text, &["\"=v,0\"(ptr %generic)", "select i1 %c, ptr %other, ptr %1"]);
    }
}
