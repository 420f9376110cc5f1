//! AMD's back end loses the sign of a zero in two ways. It rounds a product to `_Float16` with one
//! instruction, which also adds 0 and so makes 0 of -0. And it takes `0 - x` for `-x`, which makes -0 of
//! 0. So the product, or the 0, is put into a register first.

use gpu_llvm::{Builder, Opcode, Type, Value};

use crate::edit::hidden_in_each_lane;
use crate::{Program, Target};

pub(crate) fn keep_signs(program: &Program) {
    if program.target != Target::Amdgpu {
        return;
    }
    for step in program.module.instructions() {
        if step.is(Opcode::LLVMFPTrunc) {
            hide_product(step);
        } else if step.is(Opcode::LLVMFSub) && step.operand(0).is_constant() {
            hide_zeros(step);
        }
    }
}

fn hide_product(rounding: Value) {
    let product = rounding.operand(0);
    let (element, count) = product.ty().lanes().unwrap_or((product.ty(), 1));
    // No register holds a longer vector.
    if product.is(Opcode::LLVMFMul) && element == Type::float() && count <= 8 {
        rounding.set_operand(0, hidden_in_each_lane(&Builder::before(rounding), product));
    }
}

fn hide_zeros(difference: Value) {
    let (builder, whole) = (Builder::before(difference), difference.operand(0));
    let hide = |part: Value| {
        if part == part.ty().zero() { hidden_in_each_lane(&builder, part) } else { part }
    };
    let changed: Value = match whole.ty().lanes() {
        None => hide(whole),
        Some((_, count)) => {
            let parts: Vec<Value> = (0..count).map(|at| hide(builder.extract(whole, at))).collect();
            builder.assemble(whole.ty(), &parts)
        }
    };
    difference.set_operand(0, changed);
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::{after, assert_in_order};

    #[test]
    fn so_does_a_zero_that_is_subtracted_from() {
        let source = "define void @f(double %x, <2 x float> %pair) {
            %one = fsub double 1.0, %x
            %zero = fsub double 0.0, %x
            %both = fsub <2 x float> <float 1.0, float 0.0>, %pair
            ret void
        }";
        let text = after(Target::Amdgpu, source, |program| super::keep_signs(program));
        let parts = [
            "fsub double 1.0",
            "(double 0.0",
            "fsub double %1",
            "(float 0.0",
            "fsub <2 x float> %",
        ];
        assert_in_order(&text, &parts);
    }

    #[test]
    fn a_product_goes_through_a_register() {
        let source = "define half @f(float %x) {
            %product = fmul float %x, %x
            %short = fptrunc float %product to half
            ret half %short
        }";
        let text = after(Target::Amdgpu, source, |program| super::keep_signs(program));
        assert_in_order(&text, &["fmul", "asm \"\", \"=v,0\"(float %product)", "fptrunc float %1"]);
    }
}
