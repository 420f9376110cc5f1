//! Calls through a pointer of the wrong type. Nothing tells which function such a call reaches, so
//! all that it can reach, and all such calls, get one signature: the registers of x86-64 that any of
//! them uses. A parameter that a call does not set, or a function does not read, costs a GPU nothing.

use std::collections::HashSet;

use gpu_llvm::{Builder, Module, Place, Type, Value};

use crate::abi::{self, Class};
use crate::calls::{address_taken, holders};
use crate::edit::{call_instead, front_for, reinterpret, returns, take_body};
use crate::{Program, Target};

/// A signature with more of either class stays as it is, so that it does not swell all the others.
const MOST_OF_A_CLASS: usize = 8;

pub(crate) fn unify(program: &Program) {
    let module = &program.module;
    let mut functions = address_taken(module);
    let mut calls: Vec<Value> =
        module.instructions().into_iter().filter(|step| step.is_indirect_call()).collect();
    let exempt = types_of_virtual_functions(&functions);
    let is_open = |owner: &Value| fits_registers(*owner) && !exempt.contains(&type_of(*owner));
    functions.retain(is_open);
    calls.retain(is_open);
    let owners = [&functions[..], &calls].concat();
    let spellings: HashSet<(Vec<Class>, [String; 2])> =
        owners.iter().map(|&owner| (abi::classes(owner), abi::sizes(module, owner))).collect();
    if functions.is_empty() || calls.is_empty() || spellings.len() == 1 {
        return;
    }

    let common = Common::of(module, &owners);
    let tell = |builder: Builder, hook: &str, owner: Value| {
        if program.target == Target::Nvptx {
            abi::tell_emulator(&builder, hook, &abi::sizes(module, owner));
        }
    };
    for call in calls {
        tell(Builder::before(call), "call.passes", call);
        common.change_call(module, call);
    }
    for function in functions {
        let function =
            if function.calls().is_empty() { function } else { front_for(module, function, &[]) };
        tell(Builder::before(function.entry().first_step()), "call.takes", function);
        common.change_function(module, function);
    }
}

fn type_of(owner: Value) -> Type {
    if owner.is_function() { owner.value_type() } else { owner.called_type() }
}

/// The types whose functions are all virtual ones of C++'s. No cast leads to those.
fn types_of_virtual_functions(functions: &[Value]) -> HashSet<Type> {
    let is_table = |holder: Value| {
        holder.is_variable()
            && ["_ZTV", "_ZTC"].iter().any(|start| holder.name().starts_with(start))
    };
    let (virtual_, plain): (Vec<Value>, Vec<Value>) =
        functions.iter().partition(|&&function| holders(function).into_iter().all(is_table));
    let types =
        |functions: Vec<Value>| functions.into_iter().map(type_of).collect::<HashSet<Type>>();
    &types(virtual_) - &types(plain)
}

fn fits_registers(owner: Value) -> bool {
    let (classes, result) = (abi::classes(owner), abi::result_type(owner));
    let count = |class: Class| classes.iter().filter(|&&other| other == class).count();
    count(Class::Other) == 0
        && count(Class::Integer).max(count(Class::Float)) <= MOST_OF_A_CLASS
        && (result.is_void() || Class::of_type(result) != Class::Other)
        && !type_of(owner).is_variadic()
}

/// The one signature: the integers, and then the floating-point numbers.
struct Common {
    ty: Type,
    integer_count: usize,
}

/// A type for a register that holds each of these.
fn widest(module: &Module, types: &[Type]) -> Type {
    let is_wide = types.iter().any(|&ty| module.layout().bits(ty) > 32);
    match (types.iter().all(|&ty| Class::of_type(ty) == Class::Float), is_wide) {
        _ if types.is_empty() => Type::void(),
        _ if types.contains(&Type::pointer()) => Type::pointer(),
        (true, true) => Type::double(),
        (true, false) => Type::float(),
        (false, true) => Type::int(64),
        (false, false) => Type::int(32),
    }
}

impl Common {
    fn of(module: &Module, owners: &[Value]) -> Self {
        let row = |class: Class| {
            let mut registers: Vec<Vec<Type>> = Vec::new();
            for &owner in owners {
                let types = abi::parameter_types(owner)
                    .into_iter()
                    .filter(|&ty| Class::of_type(ty) == class);
                for (index, ty) in types.enumerate() {
                    registers.resize(registers.len().max(index + 1), Vec::new());
                    registers[index].push(ty);
                }
            }
            registers.iter().map(|types| widest(module, types)).collect::<Vec<Type>>()
        };
        let (integers, floats) = (row(Class::Integer), row(Class::Float));
        let results: Vec<Type> = owners
            .iter()
            .map(|&owner| abi::result_type(owner))
            .filter(|ty| !ty.is_void())
            .collect();
        Self {
            integer_count: integers.len(),
            ty: widest(module, &results).function(&[integers, floats].concat()),
        }
    }

    /// Which of its parameters each of those of a function or a call is.
    fn registers(&self, owner: Value) -> Vec<usize> {
        let (mut integers, mut floats) = (0.., self.integer_count..);
        let next =
            |class: Class| if class == Class::Integer { integers.next() } else { floats.next() };
        abi::classes(owner).into_iter().filter_map(next).collect()
    }

    fn change_call(&self, module: &Module, call: Value) {
        let (builder, types) = (Builder::before(call), self.ty.parameters());
        let mut arguments: Vec<Value> = types.iter().map(|ty| ty.undefined()).collect();
        for (number, (argument, register)) in
            call.arguments().into_iter().zip(self.registers(call)).enumerate()
        {
            arguments[register] = abi::convert(
                &builder,
                module,
                argument,
                call,
                Place::Parameter(number),
                types[register],
            );
        }
        let (new, after) = call_instead(call, self.ty, call.callee(), &arguments);
        // PTX spells it in the signature.
        new.attributes().remove("noreturn");
        match call.is_used() {
            true => call.replace(reinterpret(&after, module, new, call.ty())),
            false => call.erase(),
        }
    }

    fn change_function(&self, module: &Module, old: Value) {
        let new: Value = take_body(module, old, self.ty);
        ["allocsize", "memory", "noreturn"].iter().for_each(|name| new.attributes().remove(name));

        let (builder, registers) = (Builder::before(new.entry().first_step()), new.parameters());
        for (parameter, register) in old.parameters().into_iter().zip(self.registers(old)) {
            parameter.replace_uses(reinterpret(
                &builder,
                module,
                registers[register],
                parameter.ty(),
            ));
        }
        for end in returns(new).into_iter().filter(|_| !self.ty.result().is_void()) {
            let builder = Builder::before(end);
            let convert = |&result: &Value| {
                abi::convert(&builder, module, result, old, Place::Result, self.ty.result())
            };
            builder.ret(Some(end.operands().first().map_or(self.ty.result().undefined(), convert)));
            end.erase();
        }
        old.yield_to(new);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{after, result_after};

    #[test]
    fn a_call_of_one_type_reaches_a_function_of_another() {
        let source = "@table = constant [2 x ptr] [ptr @idle, ptr @scale]
        define void @idle() { ret void }
        define signext i8 @scale(double %x, i8 signext %n) {
            %whole = fptosi double %x to i8
            %product = mul i8 %whole, %n
            ret i8 %product
        }
        define i32 @test() {
            %p = load ptr, ptr getelementptr (ptr, ptr @table, i32 1)
            %result = call i32 %p(i64 -3, ptr null, double 7.0)
            ret i32 %result
        }";
        assert_eq!(result_after(source, |program| unify(program)), "i32 -21");
    }

    #[test]
    fn a_program_with_one_signature_or_virtual_functions_stays_as_it_is() {
        let source = "@table = constant ptr @same
        @_ZTV1A = constant ptr @method
        define i32 @same(ptr %p) { ret i32 0 }
        define void @method(ptr %this, double %x) { ret void }
        define void @f(ptr %p) {
            call i32 %p(i64 0)
            call void %p(ptr null, double 1.0)
            ret void
        }";
        assert_eq!(
            after(Target::Nvptx, source, |program| unify(program)),
            after(Target::Nvptx, source, |_| ())
        );
    }
}
