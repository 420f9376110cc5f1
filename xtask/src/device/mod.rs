//! The device build: from Rust to `libc.a`, `libm.a` and `crt1.o`, all of them LLVM bitcode.
//!
//! rustc stops before its optimiser, because its IR is not yet right for a GPU. `fixes` and
//! `adapters` put that right, LLVM's `opt` optimises, and `split` cuts the result into members.

mod adapters;
mod fixes;
pub mod ir;
mod split;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use adapters::declared_by_clang;
use anyhow::{Context, Result};
use gpu_cc::Target;
use serde_json::Value;

use crate::api::Api;
use crate::process::{cargo, output, run};
use crate::setup::{self, llvm};

/// `cargo SUBCOMMAND` for a GPU.
pub fn cargo_for(target: Target, subcommand: &str) -> Result<Command> {
    let flags = [
        &format!("-Ctarget-cpu={}", target.baseline().name),
        "-Zunstable-options",
        "-Cpanic=immediate-abort",
        // `fixes` tells Rust's names from those of C and C++ by their prefix.
        "-Csymbol-mangling-version=v0",
        "-Cno-prepopulate-passes",
        // This pass would copy lane operations into branches.
        "-Zmir-enable-passes=-JumpThreading",
        "--emit=llvm-bc",
        &format!("--remap-path-prefix={}=.", crate::root().display()),
    ];
    let mut command = cargo();
    command.args([
        subcommand,
        "--quiet",
        "-Zbuild-std=core",
        "--profile=device",
        "--target",
        target.triple(),
    ]);
    command.arg("--target-dir").arg(crate::target_directory());
    command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.env("__CARGO_TESTS_ONLY_SRC_ROOT", setup::rust_source()?);
    Ok(command)
}

/// Builds the three files for `target`, and returns their directory.
pub fn build(target: Target) -> Result<PathBuf> {
    let crates = compile(target)?;
    let work = crate::target_directory().join(target.triple()).join("libc");
    let (products, stamp) = (work.join("lib"), work.join("stamp"));
    let inputs = fingerprint(&crates)?;
    if fs::read_to_string(&stamp).is_ok_and(|built_from| built_from == inputs) {
        return Ok(products);
    }
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    fs::create_dir_all(&products)?;

    let dependencies = work.join("dependencies.bc");
    let others = crates.iter().filter(|(name, _)| !name.starts_with("libc_gpu"));
    run(llvm("llvm-link").args(others.map(|(_, path)| path)).arg("-o").arg(&dependencies))?;
    let link = |name: &str| -> Result<ir::Module> {
        let (_, own) =
            crates.iter().find(|(other, _)| other == name).context("a crate is missing")?;
        let text =
            output(llvm("llvm-link").args(["-S", "--only-needed"]).arg(own).arg(&dependencies))?;
        let mut module = ir::Module::parse(&text);
        fixes::apply(&mut module, target);
        Ok(module)
    };

    let start = optimize(&link("libc_gpu_start")?, &work.join("start.ll"))?;
    assemble(&start.to_string(), &work.join("crt1.ll"), &products.join("crt1.o"))?;

    let api = Api::read()?;
    let mut library = link("libc_gpu")?;
    adapters::apply(&mut library, &declared_by_clang(&api, target)?, &api);
    let mut library = optimize(&library, &work.join("library.ll"))?;
    fs::write(work.join("optimized.ll"), library.to_string())?;
    for (member, text) in split::into_members(&mut library, &api) {
        let object = work.join(format!("{member}.o"));
        assemble(&text, &object.with_extension("ll"), &object)?;
        let is_math =
            ["math", "complex", "fenv"].contains(&member.split('-').next().unwrap_or_default());
        let archive = products.join(if is_math { "libm.a" } else { "libc.a" });
        run(llvm("llvm-ar").arg("qcSD").arg(archive).arg(object))?;
    }
    for archive in ["libc.a", "libm.a"] {
        run(llvm("llvm-ar").arg("sD").arg(products.join(archive)))?;
    }
    fs::write(stamp, inputs)?;
    Ok(products)
}

/// The whole library, as it was before it was cut into members.
pub fn optimized(target: Target) -> Result<ir::Module> {
    Ok(ir::Module::parse(&fs::read_to_string(build(target)?.with_file_name("optimized.ll"))?))
}

/// Compiles the library, and returns the name and the bitcode of each crate.
fn compile(target: Target) -> Result<Vec<(String, PathBuf)>> {
    let mut build = cargo_for(target, "build")?;
    build.args([
        "-p",
        "libc-gpu",
        "-p",
        "libc-gpu-start",
        "--message-format=json-render-diagnostics",
    ]);
    let mut crates: Vec<(String, PathBuf)> = Vec::new();
    for line in output(&mut build)?.lines() {
        let message: Value = serde_json::from_str(line)?;
        let files = message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let name = message["target"]["name"].as_str().unwrap_or_default();
        // Its memory functions would clash with ours, and neither back end calls the others.
        if name == "compiler_builtins" {
            continue;
        }
        for metadata in
            files.filter(|file| file.ends_with(".rmeta") && file.contains(target.triple()))
        {
            let (directory, file) = metadata.rsplit_once("/lib").context("an odd file name")?;
            crates.push((name.to_owned(), Path::new(directory).join(file).with_extension("bc")));
        }
    }
    crates.sort();
    Ok(crates)
}

/// Changes whenever the products would.
fn fingerprint(crates: &[(String, PathBuf)]) -> Result<String> {
    let mut files: Vec<PathBuf> = crates.iter().map(|(_, path)| path.clone()).collect();
    for directory in ["xtask/src/device", "headers", "headers/sys"] {
        for entry in fs::read_dir(crate::root().join(directory))? {
            files.push(entry?.path());
        }
    }
    files.sort();
    let describe = |file: &PathBuf| Ok(format!("{file:?} {:?}\n", fs::metadata(file)?.modified()?));
    files.iter().map(describe).collect()
}

fn optimize(module: &ir::Module, file: &Path) -> Result<ir::Module> {
    fs::write(file, module.to_string())?;
    // Unlike `default<O2>`, this leaves out the passes that take the module for a whole program.
    let mut opt = llvm("opt");
    Ok(ir::Module::parse(&output(opt.args(["-S", "-passes=verify,lto-pre-link<O2>"]).arg(file))?))
}

fn assemble(text: &str, source: &Path, object: &Path) -> Result<()> {
    fs::write(source, text)?;
    run(llvm("llvm-as").arg(source).arg("-o").arg(object))
}
