//! Structs and complex numbers by value, which rustc and clang spell differently in IR.
//! A link would not notice.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::api::Api;
use crate::ir::{Module, Signature, Symbol};
use crate::process::output;
use crate::{Target, llvm};

/// The IR of a C file that includes every header and names every function that they declare, and
/// those behind the complex operators.
pub(super) fn declared_by_clang(headers: &Path, api: &Api, target: Target) -> Result<Module> {
    let mut source = String::new();
    for header in &api.headers {
        writeln!(source, "#include <{}>", header.file_name())?;
    }
    let mut operators = String::new();
    for (letter, part) in [('d', "double"), ('s', "float"), ('h', "_Float16")] {
        for name in ["mul", "div"].map(|operator| format!("__{operator}{letter}c3")) {
            writeln!(source, "{part} _Complex {name}({part}, {part}, {part}, {part});")?;
            writeln!(operators, "  (void *)&{name},")?;
        }
    }
    write!(source, "void *functions[] = {{\n{operators}")?;
    for function in api.declared_functions() {
        writeln!(source, "  (void *)&({}),", function.name)?;
    }
    source.push_str("};\n");
    let file = tempfile::Builder::new().suffix(".c").tempfile()?;
    fs::write(&file, source)?;

    let mut clang = llvm("clang")?;
    clang.args(target.baseline().flags()).args([
        "-S",
        "-emit-llvm",
        "-o",
        "-",
        "-nostdlibinc",
        "-isystem",
    ]);
    Ok(Module::parse(&output(clang.arg(headers).arg(file.path()))?))
}

/// Wraps each function that returns a struct, or is in `complex.h`, in one with the types that clang
/// expects. Any other difference is a mistake, which stays for the test of the signatures to find.
pub(super) fn apply(module: &mut Module, clang: &Module, api: &Api) {
    module.preamble.extend(clang.preamble.iter().filter(|line| line.starts_with('%')).cloned());
    let stack = if module.preamble.iter().any(|line| line.contains("-A5")) { 5 } else { 0 };
    let mut adapters: Vec<Symbol> = Vec::new();
    for expected in clang.symbols.iter().filter(|symbol| symbol.is_function()) {
        let Some(actual) = module.symbols.iter_mut().find(|symbol| symbol.name == expected.name)
        else {
            continue;
        };
        let (name, inner) = (&expected.name, format!("{}.rust", expected.name));
        let (ours, mut theirs) = (actual.signature(), expected.signature());
        if !api.source_of.get(name).is_some_and(|module| module.starts_with("complex-")) {
            if ![&ours, &theirs].iter().any(|side| side.result.starts_with(['{', '[', '%'])) {
                continue;
            }
            theirs.parameters.clone_from(&ours.parameters);
        }
        if ours != theirs {
            actual.head = actual.head.replacen(&format!("@{name}("), &format!("@{inner}("), 1);
            actual.name.clone_from(&inner);
            actual.set_linkage("internal");
            adapters.push(adapter(name, &inner, &ours, &theirs, stack));
        }
    }
    module.symbols.extend(adapters);
}

/// The function `name`, which converts by way of memory in the address space `stack`.
fn adapter(name: &str, inner: &str, ours: &Signature, theirs: &Signature, stack: u32) -> Symbol {
    let list = |kinds: &[String], letter: char| {
        let numbered = kinds.iter().enumerate();
        numbered.map(|(n, kind)| format!("{kind} %{letter}{n}")).collect::<Vec<_>>().join(", ")
    };
    let (from, to, pointer) = (&ours.result, &theirs.result, format!("ptr addrspace({stack})"));
    let parameters = list(&theirs.parameters, 'p');
    let mut adapter = Symbol::new(format!(
        "define weak hidden {to} @{name}({parameters}) convergent nounwind {{"
    ));
    let mut emit = |line: String| adapter.body.push(format!("  {line}"));
    emit(format!("%place = alloca {to}, align 16, addrspace({stack})"));

    let mut arguments = parameters;
    if ours.parameters != theirs.parameters {
        // They are one or two complex numbers of one type, so each side sees an array.
        emit(format!("%parts = alloca [4 x double], align 16, addrspace({stack})"));
        for (n, kind) in theirs.parameters.iter().enumerate() {
            let by_value = kind.strip_prefix("ptr byval(").and_then(|rest| rest.strip_suffix(')'));
            let (kind, letter) = by_value.map_or((kind.as_str(), 'p'), |kind| (kind, 'v'));
            if by_value.is_some() {
                emit(format!("%v{n} = load {kind}, ptr %p{n}"));
            }
            emit(format!("%in{n} = getelementptr {kind}, {pointer} %parts, i32 {n}"));
            emit(format!("store {kind} %{letter}{n}, {pointer} %in{n}"));
        }
        for (n, kind) in ours.parameters.iter().enumerate() {
            emit(format!("%out{n} = getelementptr {kind}, {pointer} %parts, i32 {n}"));
            emit(format!("%a{n} = load {kind}, {pointer} %out{n}"));
        }
        arguments = list(&ours.parameters, 'a');
    }
    emit(format!("%ours = call {from} @{inner}({arguments})"));
    emit(format!("store {from} %ours, {pointer} %place"));
    emit(format!("%theirs = load {to}, {pointer} %place"));
    emit(format!("ret {to} %theirs"));
    adapter
}
