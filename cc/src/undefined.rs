//! Undefined symbols. clang leaves them in the PTX for the driver to resolve, which would turn a
//! missing function into a failure at load time and make every configure check succeed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

/// Fails if the image uses anything that it does not define.
pub(crate) fn check(ptx: &str) -> Result<()> {
    let missing: Vec<&str> = ptx.lines().filter_map(external_name).collect();
    ensure!(missing.is_empty(), "undefined reference to `{}`", missing.join("`, `"));
    let weak = undefined_weak_functions(ptx);
    ensure!(
        weak.is_empty(),
        "undefined reference to `{}`: in PTX, a weak function cannot be null",
        weak.join("`, `")
    );
    Ok(())
}

fn undefined_weak_functions(ptx: &str) -> Vec<&str> {
    let mut is_defined: BTreeMap<&str, bool> = BTreeMap::new();
    for function in ptx.split("\n.weak .func").skip(1) {
        if let Some(name) = function.lines().next().and_then(declared_name) {
            *is_defined.entry(name).or_default() |=
                function.matches([';', '{']).next() == Some("{");
        }
    }
    is_defined.into_iter().filter_map(|(name, is_defined)| (!is_defined).then_some(name)).collect()
}

fn external_name(line: &str) -> Option<&str> {
    let declaration = line.strip_prefix(".extern ")?;
    // The size of such an array comes with the launch.
    if declaration.starts_with(".shared") { None } else { declared_name(declaration) }
}

fn declared_name(declaration: &str) -> Option<&str> {
    let after_result = declaration.split_once(')').map_or(declaration, |(_, rest)| rest);
    after_result.split(['[', '(', ';']).next()?.split_whitespace().last()
}
