//! Structs by value, which rustc and clang spell differently in IR. A link would not notice.

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use gpu_cc::Target;

use super::ir::{Module, Symbol};
use crate::api::Api;
use crate::process::output;
use crate::setup::llvm;

/// The IR of a C file that includes every header and names every function that they declare.
pub fn declared_by_clang(api: &Api, target: Target) -> Result<Module> {
    let mut source = String::new();
    for header in &api.headers {
        writeln!(source, "#include <{}>", header.file_name())?;
    }
    source.push_str("void *functions[] = {\n");
    for function in api.declared_functions() {
        writeln!(source, "  (void *)&({}),", function.name)?;
    }
    source.push_str("};\n");
    let file = tempfile::Builder::new().suffix(".c").tempfile()?;
    fs::write(&file, source)?;

    let mut clang = llvm("clang");
    clang.args(target.baseline().flags()).args([
        "-S",
        "-emit-llvm",
        "-o",
        "-",
        "-nostdlibinc",
        "-isystem",
    ]);
    Ok(Module::parse(&output(clang.arg(crate::root().join("headers")).arg(file.path()))?))
}

/// Wraps each function whose result is a struct in one that returns the type which clang expects.
/// Any other difference is a mistake, which stays for the test of the signatures to find.
pub(super) fn apply(module: &mut Module, clang: &Module) {
    module.preamble.extend(clang.preamble.iter().filter(|line| line.starts_with('%')).cloned());
    let mut adapters: Vec<Symbol> = Vec::new();
    for expected in clang.symbols.iter().filter(|symbol| symbol.is_function()) {
        let Some(actual) = module.symbols.iter_mut().find(|symbol| symbol.name == expected.name)
        else {
            continue;
        };
        let (ours, theirs) = (actual.signature(), expected.signature());
        if ours.result == theirs.result || !theirs.result.starts_with(['{', '[', '%']) {
            continue;
        }
        let (name, inner) = (&expected.name, format!("{}.rust", expected.name));
        actual.head = actual.head.replacen(&format!("@{name}("), &format!("@{inner}("), 1);
        actual.name.clone_from(&inner);
        actual.set_linkage("internal");

        let numbered = ours.parameters.iter().enumerate();
        let parameters: Vec<String> =
            numbered.map(|(index, kind)| format!("{kind} %p{index}")).collect();
        let (parameters, from, to) = (parameters.join(", "), ours.result, theirs.result);
        let mut adapter = Symbol::new(format!(
            "define weak hidden {to} @{name}({parameters}) convergent nounwind {{"
        ));
        let stack = if module.preamble.iter().any(|line| line.contains("-A5")) { 5 } else { 0 };
        adapter.body = vec![
            format!("  %place = alloca {to}, align 16, addrspace({stack})"),
            format!("  %ours = call {from} @{inner}({parameters})"),
            format!("  store {from} %ours, ptr addrspace({stack}) %place"),
            format!("  %theirs = load {to}, ptr addrspace({stack}) %place"),
            format!("  ret {to} %theirs"),
        ];
        adapters.push(adapter);
    }
    module.symbols.extend(adapters);
}
