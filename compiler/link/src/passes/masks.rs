//! NVIDIA's assembler takes the result of `activemask` to be the same in all lanes that run together.
//! But two parts of a warp that have called one function apart can meet inside it, each with its own
//! mask, and their exchanges then mix. So each lane adds its own bit, which is there already: the
//! assembler can then assume nothing of the mask, and compares it between lanes.

use gpu_llvm::{Builder, Opcode, Value};

use crate::Program;

pub(crate) fn keep_for_each_lane(program: &Program) {
    for mask in program.module.intrinsic_calls("llvm.nvvm.activemask") {
        let builder = Builder::after(mask);
        let own_bit: Value =
            builder.call(program.module.intrinsic("llvm.nvvm.read.ptx.sreg.lanemask.eq", &[]), &[]);
        let kept: Value = builder.binary(Opcode::LLVMOr, mask, own_bit);
        mask.replace_uses(kept);
        kept.set_operand(0, mask);
    }
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::{after, assert_in_order};

    #[test]
    fn every_use_gets_the_mask_with_the_lanes_own_bit() {
        let source = "define i32 @f() {
            %mask = call i32 @llvm.nvvm.activemask()
            call void @llvm.nvvm.bar.warp.sync(i32 %mask)
            ret i32 %mask
        }";
        let text = after(Target::Nvptx, source, |program| super::keep_for_each_lane(program));
        assert_in_order(
            &text,
            &["lanemask.eq", "%2 = or i32 %mask, %1", "sync(i32 %2)", "ret i32 %2"],
        );
    }
}
