//! A thin driver over clang, which compiles and links for a GPU with libc-gpu.

mod arena;
mod arguments;
mod math;
mod undefined;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use gpu_toolchain::{Target, find_clang};

use crate::arguments::Arguments;

/// Does what `gpu-cc ARGUMENTS` does, with the headers and archives under `prefix`.
pub fn run(prefix: &Path, arguments: Vec<OsString>) -> Result<ExitStatus> {
    let arguments = Arguments::read(arguments)?;
    let target = arguments.processor.target;
    let clang = find_clang()?;
    let mut command = Command::new(&clang);

    // The user's arguments come after ours, and so override them.
    command.arg("--start-no-unused-arguments").args(arguments.processor.flags()).args([
        "-flto",
        "-nostdlibinc",
        // Only what the host is to find by name needs to outlive the link.
        "-fvisibility=hidden",
        // Else `printf` becomes a call of the vendor's own.
        "-fno-builtin-printf",
    ]);
    command.args(math::compile_flags());
    command.arg("--end-no-unused-arguments").args(&arguments.for_clang);
    // Last, so that the user's own system directories are searched first.
    command.args(["--start-no-unused-arguments", "-isystem"]).arg(target.include_directory(prefix));
    command.arg("--end-no-unused-arguments");
    if arguments.links {
        link_flags(&mut command, &arguments, prefix);
    }
    let arena = arguments.heap_arena.filter(|_| arguments.links);
    let arena = arena.map(|size| arena::module(target, size)).transpose()?;
    if let Some(arena) = &arena {
        command.args(["-x", "none"]).arg(arena.path());
    }

    let status = command.status().with_context(|| format!("cannot run {}", clang.display()))?;
    if status.success() && arguments.links && target == Target::Nvptx {
        undefined::check(&arguments.output)?;
    }
    Ok(status)
}

fn link_flags(command: &mut Command, arguments: &Arguments, prefix: &Path) {
    let target = arguments.processor.target;
    let libraries = target.library_directory(prefix);
    command.arg("-L").arg(&libraries);
    if arguments.start_files {
        command.args(["-x", "none"]).arg(libraries.join("crt1.o"));
    }
    if arguments.default_libraries {
        command.args(["-lm", "-lc"]);
    }
    command.args(math::link_flags(target));
    // Code compiled at -O0 stays as it is. The rest needs the optimiser: it drops the unused parts
    // of the library, and fits the call of `main` to the parameters that `main` has.
    match target {
        Target::Nvptx => command.args(["-Wl,--lto-emit-asm", "-Wl,--lto-newpm-passes=lto<O2>"]),
        Target::Amdgpu => command.arg("-Wl,--lto-O2"),
    };
}
