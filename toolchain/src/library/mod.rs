//! The C library's build: from Rust to `libc.a`, `libm.a` and `crt1.o`, all of them LLVM bitcode.
//!
//! After `fixes`, `adapters` matches clang's signatures, LLVM's `opt` optimises, and `split` cuts
//! the result into members.

mod adapters;
mod split;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::api::Api;
use crate::files::update;
use crate::process::{output, run};
use crate::rust::Rust;
use crate::{Target, fixes, ir, llvm};

/// The library's sources, and a place to build them.
pub struct Library {
    root: PathBuf,
    work: PathBuf,
    rust: Rust,
}

impl Library {
    /// The one in the workspace at `root`. What is built or fetched goes to `root/target`.
    pub fn at(root: &Path) -> Result<Self> {
        let work = root.join("target");
        Ok(Self {
            root: root.to_owned(),
            rust: Rust::in_directory(root, &work.join("tools"))?,
            work,
        })
    }

    /// `cargo SUBCOMMAND`, as the archives for `target` need it.
    pub fn cargo(&self, target: Target, subcommand: &str) -> Command {
        let remap = format!("--remap-path-prefix={}=.", self.root.display());
        let flags = ["-Cpanic=immediate-abort", "--emit=llvm-bc", &remap];
        let mut command = self.rust.cargo(target, subcommand, &flags);
        command.args(["--quiet", "-Zbuild-std=core", "--profile=device", "--no-default-features"]);
        command.arg("--target-dir").arg(&self.work);
        command
    }

    /// Expands the library's macros and reads its C interface.
    pub fn api(&self) -> Result<Api> {
        self.api_for(Target::Nvptx)
    }

    fn api_for(&self, target: Target) -> Result<Api> {
        let mut expand = self.cargo(target, "rustc");
        Api::parse(&output(expand.args(["-p", "libc-gpu", "--", "-Zunpretty=expanded"]))?)
    }

    /// What clang makes of every function in the headers.
    pub fn declared_by_clang(&self, api: &Api, target: Target) -> Result<ir::Module> {
        adapters::declared_by_clang(&self.root.join("headers"), api, target)
    }

    /// Brings the headers and archives of `target` under `prefix` up to date.
    pub fn install(&self, target: Target, prefix: &Path) -> Result<()> {
        update(&self.root.join("headers"), &target.include_directory(prefix))?;
        update(&self.build(target)?, &target.library_directory(prefix))
    }

    /// The whole library, as it was before it was cut into members.
    pub fn optimized(&self, target: Target) -> Result<ir::Module> {
        let file = self.build(target)?.with_file_name("optimized.ll");
        Ok(ir::Module::parse(&fs::read_to_string(file)?))
    }

    /// Builds the three files for `target`, and returns their directory.
    fn build(&self, target: Target) -> Result<PathBuf> {
        let crates = self.compile(target)?;
        let work = self.work.join(target.triple()).join("libc");
        let (products, stamp) = (work.join("lib"), work.join("stamp"));
        let inputs = self.fingerprint(&crates)?;
        if fs::read_to_string(&stamp).is_ok_and(|built_from| built_from == inputs) {
            return Ok(products);
        }
        if work.exists() {
            fs::remove_dir_all(&work)?;
        }
        fs::create_dir_all(&products)?;

        let dependencies = work.join("dependencies.bc");
        let others = crates.iter().filter(|(name, _)| !name.starts_with("libc_gpu"));
        run(llvm("llvm-link")?.args(others.map(|(_, path)| path)).arg("-o").arg(&dependencies))?;
        let link = |name: &str| -> Result<ir::Module> {
            let (_, own) =
                crates.iter().find(|(other, _)| other == name).context("a crate is missing")?;
            let mut link = llvm("llvm-link")?;
            let text = output(link.args(["-S", "--only-needed"]).arg(own).arg(&dependencies))?;
            let mut module = ir::Module::parse(&fixes::shorten_constants(&text));
            fixes::apply(&mut module, target);
            Ok(module)
        };

        let start = optimize(&link("libc_gpu_start")?, &work.join("start.ll"))?;
        assemble(&start.to_string(), &work.join("crt1.ll"), &products.join("crt1.o"))?;

        let api = self.api_for(target)?;
        let mut library = link("libc_gpu")?;
        adapters::apply(&mut library, &self.declared_by_clang(&api, target)?, &api);
        let mut library = optimize(&library, &work.join("library.ll"))?;
        fs::write(work.join("optimized.ll"), library.to_string())?;
        let (mut libc, mut libm) = (llvm("llvm-ar")?, llvm("llvm-ar")?);
        libc.arg("qcsD").arg(products.join("libc.a"));
        libm.arg("qcsD").arg(products.join("libm.a"));
        for (member, text) in split::into_members(&mut library, &api) {
            let object = work.join(format!("{member}.o"));
            assemble(&text, &object.with_extension("ll"), &object)?;
            let header = member.split('-').next().unwrap_or_default();
            let is_math = ["math", "complex", "fenv"].contains(&header);
            if is_math { &mut libm } else { &mut libc }.arg(object);
        }
        run(&mut libc).and_then(|()| run(&mut libm))?;
        fs::write(stamp, inputs)?;
        Ok(products)
    }

    /// Compiles the library, and returns the name and the bitcode of each crate.
    fn compile(&self, target: Target) -> Result<Vec<(String, PathBuf)>> {
        let mut build = self.cargo(target, "build");
        build.args(["-p", "libc-gpu", "-p", "libc-gpu-start"]);
        let mut crates: Vec<(String, PathBuf)> = Vec::new();
        for line in output(build.arg("--message-format=json-render-diagnostics"))?.lines() {
            let message: Value = serde_json::from_str(line)?;
            let files = message["filenames"].as_array().into_iter().flatten();
            let name = message["target"]["name"].as_str().unwrap_or_default();
            // Its memory functions would clash with ours, and neither back end calls the others.
            if name == "compiler_builtins" {
                continue;
            }
            let is_metadata =
                |file: &&str| file.ends_with(".rmeta") && file.contains(target.triple());
            for metadata in files.filter_map(Value::as_str).filter(is_metadata) {
                let (directory, file) = metadata.rsplit_once("/lib").context("an odd file name")?;
                crates
                    .push((name.to_owned(), Path::new(directory).join(file).with_extension("bc")));
            }
        }
        crates.sort();
        Ok(crates)
    }

    /// Changes whenever the products would.
    fn fingerprint(&self, crates: &[(String, PathBuf)]) -> Result<String> {
        let mut files: Vec<PathBuf> = crates.iter().map(|(_, path)| path.clone()).collect();
        for directory in
            ["toolchain/src", "toolchain/src/library", "headers", "headers/gpu", "headers/sys"]
        {
            for entry in fs::read_dir(self.root.join(directory)).into_iter().flatten() {
                files.push(entry?.path());
            }
        }
        files.sort();
        let describe =
            |file: &PathBuf| Ok(format!("{file:?} {:?}\n", fs::metadata(file)?.modified()?));
        files.iter().map(describe).collect()
    }
}

fn optimize(module: &ir::Module, file: &Path) -> Result<ir::Module> {
    fs::write(file, module.to_string())?;
    // Unlike `default<O2>`, this leaves out the passes that take the module for a whole program.
    let mut opt = llvm("opt")?;
    Ok(ir::Module::parse(&output(opt.args(["-S", "-passes=verify,lto-pre-link<O2>"]).arg(file))?))
}

fn assemble(text: &str, source: &Path, object: &Path) -> Result<()> {
    fs::write(source, text)?;
    run(llvm("llvm-as")?.arg(source).arg("-o").arg(object))
}
