//! For AMD, clang has a function build its result through a pointer into the stack. But C++ builds it
//! where the caller wants it, as in `new T(f())`, and clang then cuts that address down to one of the
//! stack. So that pointer is a generic one, in C too, which C++ may call.

use gpu_llvm::{Builder, Module, Place, Type, Value};

use crate::edit::{call_instead, copy_parameters, take_body};
use crate::{Program, Target, abi, generic};

pub(crate) fn place_anywhere(program: &Program) {
    let module = &program.module;
    if program.target != Target::Amdgpu {
        return;
    }
    let functions = module.functions().into_iter().filter(|&it| has_result_on_stack(it));
    let places: Vec<(Value, Value)> = functions.filter_map(|it| widen(module, it)).collect();
    let calls = module.instructions().into_iter().filter(|step| step.is_call());
    calls.filter(|&call| has_result_on_stack(call)).for_each(widen_call);
    generic::replace(program, &places);
}

/// `owner` is a function or a call.
fn has_result_on_stack(owner: Value) -> bool {
    abi::parameter_types(owner).first().is_some_and(|&first| first != Type::pointer())
        && owner.attributes_at(Place::Parameter(0)).has("sret")
}

fn widened(ty: Type) -> Type {
    let parameters: Vec<Type> = [&[Type::pointer()], &ty.parameters()[1..]].concat();
    match ty.is_variadic() {
        true => ty.result().variadic_function(&parameters),
        false => ty.result().function(&parameters),
    }
}

/// Replaces `old`. For a definition, it returns what the body now takes for its first parameter, and
/// that parameter.
fn widen(module: &Module, old: Value) -> Option<(Value, Value)> {
    let new: Value = take_body(module, old, widened(old.value_type()));
    copy_parameters(new, old, old.parameters().len());
    let place = (!new.is_declaration()).then(|| {
        let (before, mut after) = (old.parameters(), new.parameters());
        after[0] = Builder::before(new.entry().first_step()).cast_pointer(after[0], before[0].ty());
        before.iter().zip(&after).for_each(|(old, &new)| old.replace_uses(new));
        (after[0], new.parameters()[0])
    });
    old.yield_to(new);
    place
}

fn widen_call(old: Value) {
    let mut arguments: Vec<Value> = old.arguments();
    arguments[0] = Builder::before(old).generic(arguments[0].without_casts());
    let (new, _) = call_instead(old, widened(old.called_type()), old.callee(), &arguments);
    copy_parameters(new, old, arguments.len());
    old.replace(new);
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::{after, assert_in_order};

    #[test]
    fn a_result_is_built_in_the_heap() {
        let source = "define void @make(ptr addrspace(5) sret([2 x i64]) %result) {
            %second = getelementptr i8, ptr addrspace(5) %result, i32 8
            store i64 1, ptr addrspace(5) %second
            ret void
        }
        define void @f(ptr %heap) {
            %cut = addrspacecast ptr %heap to ptr addrspace(5)
            call void @make(ptr addrspace(5) sret([2 x i64]) %cut)
            ret void
        }";
        let text = after(Target::Amdgpu, source, |program| super::place_anywhere(program));
        assert_in_order(&text, &["@make(ptr sret([2 x i64]) %heap)", "store i64 1, ptr %"]);
    }
}
