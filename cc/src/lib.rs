//! A thin driver over clang, which compiles and links for a GPU with libc-gpu.

mod arena;
mod arguments;
mod cmake;
mod link;
mod math;
mod openmp;
mod prefix;
mod undefined;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use gpu_toolchain::{Target, find_clang};

use crate::arguments::Arguments;
pub use crate::prefix::{cache, own_prefix};

/// The prefix that has the headers and archives for the GPU that `arguments` choose.
pub fn sysroot(arguments: Vec<OsString>) -> Result<PathBuf> {
    prefix::prefix_for(Arguments::read(arguments)?.processor.target)
}

/// Does what `gpu-cc ARGUMENTS` does.
pub fn run(arguments: Vec<OsString>) -> Result<ExitStatus> {
    let arguments = Arguments::read(arguments)?;
    let target = arguments.processor.target;
    let clang = find_clang()?;
    let prefix = prefix::prefix_for(target)?;
    let arena = arguments.heap_arena.filter(|_| arguments.links);
    let arena = arena.map(|size| arena::module(target, size)).transpose()?;
    let arena = arena.as_ref().map(|object| object.path());

    let mut command = Command::new(&clang);
    let is_watched = arguments.links && target == Target::Nvptx;
    if is_watched && io::stderr().is_terminal() {
        command.arg("-fcolor-diagnostics");
    }
    if arguments.offloads {
        openmp::flags(&mut command, &arguments, &prefix, arena)?;
    } else {
        device_flags(&mut command, &arguments, &prefix, arena);
    }
    if is_watched {
        return link::run(&mut command, &arguments.output, !arguments.offloads);
    }
    command.status().with_context(|| format!("cannot run {}", clang.display()))
}

fn device_flags(command: &mut Command, arguments: &Arguments, prefix: &Path, arena: Option<&Path>) {
    let target = arguments.processor.target;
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
        link_flags(command, arguments, prefix);
        command.args(
            arena.map(|arena| [Path::new("-x"), Path::new("none"), arena]).into_iter().flatten(),
        );
    }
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
    if target == Target::Nvptx {
        command.args(["-Xlinker", "--lto-emit-asm"]);
    }
    command.args(linker_options(target).iter().flat_map(|option| ["-Xlinker", option]));
}

/// What the device's linker needs, for the optimiser and the back end that run in it.
///
/// Code compiled at -O0 stays as it is. The rest needs the optimiser: it drops the unused parts of
/// the library, and fits the call of `main` to the parameters that `main` has.
fn linker_options(target: Target) -> &'static [&'static str] {
    match target {
        // Without the second it crashes on a cast between a float and a 128-bit integer.
        Target::Nvptx => &["--lto-newpm-passes=lto<O2>", "--plugin-opt=-expand-fp-convert-bits=64"],
        Target::Amdgpu => &["--lto-O2"],
    }
}
