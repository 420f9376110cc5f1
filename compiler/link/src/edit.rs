//! Changes that several passes make.

use gpu_llvm::{Builder, InlineAsm, Linkage, Module, Opcode, Place, Type, Value};

use crate::calls::{Calls, Pointers};

/// The address space of global memory, on both targets.
pub(crate) const GLOBAL: u32 = 1;
/// That of a block's shared memory.
pub(crate) const SHARED: u32 = 3;
/// That of a thread's stack.
pub(crate) const LOCAL: u32 = 5;

/// A new function that only this module sees, and a builder in its first block.
pub(crate) fn define(module: &Module, name: &str, ty: Type) -> (Value, Builder) {
    let function = module.add_function(name, ty);
    function.set_linkage(Linkage::LLVMInternalLinkage);
    function.attributes().add("convergent");
    (function, Builder::at_end(function.append_block()))
}

/// A function of type `ty` to take the place of `old`, with its properties and its blocks. The caller
/// replaces the old parameters, and then has `old` yield to it.
pub(crate) fn take_body(module: &Module, old: Value, ty: Type) -> Value {
    let new: Value = module.add_function("", ty);
    new.copy_properties(old);
    new.set_convention(old.convention());
    new.set_personality(old.personality());
    new.attributes().copy(old.attributes());
    old.blocks().into_iter().for_each(|block| block.move_to(new));
    new
}

/// `value` in a register of each AMD lane, where the back end knows nothing of it.
pub(crate) fn hidden_in_each_lane(builder: &Builder, value: Value) -> Value {
    let asm = InlineAsm { text: String::new(), constraints: "=v,0".into(), has_effects: false };
    builder.asm(&asm, value.ty(), &[value])
}

/// The `ret` instructions of a function.
pub(crate) fn returns(function: Value) -> Vec<Value> {
    let ends = function.blocks().into_iter().map(|block| block.terminator());
    ends.filter(|end| end.is(Opcode::LLVMRet)).collect()
}

/// Makes an `invoke` a `call` and a jump, unless it may unwind to its handler. Returns the call.
///
/// The branch keeps its edge to the handler, so that no `phi` there has to change.
pub(crate) fn without_invoke(call: Value) -> Value {
    if !call.is(Opcode::LLVMInvoke) {
        return call;
    }
    let (builder, to) = (Builder::before(call), call.successors());
    let plain = builder.call_as(call.called_type(), call.callee(), &call.arguments());
    copy_call_attributes(plain, call);
    builder.branch(Value::bool(true), to[0], to[1]);
    call.replace(plain);
    plain
}

/// Gives a call the convention and all attributes of one with as many arguments.
pub(crate) fn copy_call_attributes(to: Value, from: Value) {
    to.set_convention(from.convention());
    to.attributes().copy(from.attributes());
    copy_parameters(to, from, from.arguments().len());
}

/// Copies the attributes of the result and of the first `count` parameters, between functions or calls.
pub(crate) fn copy_parameters(to: Value, from: Value, count: usize) {
    for place in (0..count).map(Place::Parameter).chain([Place::Result]) {
        to.attributes_at(place).copy(from.attributes_at(place));
    }
}

/// A function that takes over the address of `function`, and calls it with `more` parameters. Direct
/// calls stay as they are.
pub(crate) fn front_for(module: &Module, function: Value, more: &[Type]) -> Value {
    let (ty, direct) = (function.value_type(), function.calls());
    let name = format!("{}.front", function.name());
    let (front, builder) =
        define(module, &name, ty.result().function(&[&ty.parameters(), more].concat()));
    for name in ["target-cpu", "target-features"] {
        function.attributes().get(name).inspect(|&attribute| front.attributes().insert(attribute));
    }
    function.replace_uses(front);
    direct.into_iter().for_each(|call| call.set_callee(function));
    let call = builder.call(function, &front.parameters());
    builder.ret(Some(call));
    [front, call]
        .into_iter()
        .for_each(|owner| copy_parameters(owner, function, ty.parameters().len()));
    front
}

/// A call to take the place of `old`, which stays until the caller replaces it. Returns the new call
/// and a builder just after it. If `old` may unwind to a handler, so may the new one.
pub(crate) fn call_instead(
    old: Value,
    ty: Type,
    callee: Value,
    arguments: &[Value],
) -> (Value, Builder) {
    let (new, after) = if old.is(Opcode::LLVMInvoke) {
        invoke_instead(old, ty, callee, arguments)
    } else {
        (Builder::before(old).call_as(ty, callee, arguments), Builder::before(old))
    };
    new.set_convention(old.convention());
    new.attributes().copy(old.attributes());
    // They name arguments by number.
    ["allocsize", "memory", "modular-format"].iter().for_each(|name| new.attributes().remove(name));
    (new, after)
}

fn invoke_instead(old: Value, ty: Type, callee: Value, arguments: &[Value]) -> (Value, Builder) {
    let (tail, [normal, handler]) = (old.block(), [0, 1].map(|index| old.successors()[index]));
    let head = old.split_off_head();
    let new = Builder::at_end(head).on_line_of(old).invoke(ty, callee, arguments, [tail, handler]);
    for phi in handler.instructions().into_iter().take_while(|step| step.is(Opcode::LLVMPHI)) {
        let moved = |(value, from)| (value, if from == tail { head } else { from });
        let incoming: Vec<_> = phi.incoming().into_iter().map(moved).collect();
        phi.replace(Builder::before(phi).phi(phi.ty(), &incoming));
    }
    Builder::at_end(tail).on_line_of(old).jump(normal);
    (new, Builder::before(old))
}

/// Makes a bit pattern of any `value` one of type `to`, cut short or filled with zeros.
pub(crate) fn reinterpret(builder: &Builder, module: &Module, value: Value, to: Type) -> Value {
    let (from, layout) = (value.ty(), module.layout());
    if from == to {
        return value;
    }
    if from.is_aggregate() || to.is_aggregate() {
        let room = Type::int(8).array(layout.size(from).max(layout.size(to)));
        let place = builder.local(room);
        place.set_alignment(layout.alignment(from).max(layout.alignment(to)));
        builder.store(value, place);
        return builder.load(to, place);
    }
    let [narrow, wide] = [from, to].map(|ty| Type::int(layout.bits(ty) as u32));
    let into_bits = if from.is_pointer() { Opcode::LLVMPtrToInt } else { Opcode::LLVMBitCast };
    let out_of_bits = if to.is_pointer() { Opcode::LLVMIntToPtr } else { Opcode::LLVMBitCast };
    let bits = builder.resize(builder.cast(into_bits, value, narrow), wide, false);
    builder.cast(out_of_bits, bits, to)
}

/// Takes back what LLVM has inferred of `functions` and their callers, since they now call the
/// library: it touches other memory, may wait, and works with the other lanes.
pub(crate) fn forget_effects(module: &Module, functions: &[Value]) {
    let forget = |owner: Value| {
        for name in ["memory", "nofree", "nosync", "speculatable", "willreturn"] {
            owner.attributes().remove(name);
        }
        owner.attributes().add("convergent");
    };
    let affected = Calls::new(module, Pointers::Any).callers_of(functions);
    for function in module.functions().into_iter().filter(|&function| affected.contains(function)) {
        forget(function);
        function
            .instructions()
            .into_iter()
            .filter(|&call| affected.is_entered_by(call))
            .for_each(forget);
    }
}

/// Whether `step` only marks where an `alloca` is in use.
pub(crate) fn is_lifetime_mark(step: &Value) -> bool {
    step.called_function().is_some_and(|callee| callee.name().starts_with("llvm.lifetime."))
}

/// Erases those marks, which only an `alloca` may have.
pub(crate) fn drop_lifetime(alloca: Value) {
    alloca.users().into_iter().filter(is_lifetime_mark).for_each(Value::erase);
}
