//! `gpu-cc`: takes what `cc` takes, and builds for a GPU.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

const HELP: &str = "\
Compiles and links C for a GPU, with libc-gpu.

Usage: gpu-cc [clang's options] FILES [-o OUTPUT]

Options:
  -march=sm_NN      Build PTX for this NVIDIA GPU and later ones [default: sm_70]
  -mcpu=gfxNNN      Build a code object for this AMD GPU
  --heap-arena=SIZE The heap under a host other than gpu-loader [default: 64M]
  -nostartfiles     Leave out the kernels that run `main`
  --print-sysroot   Print the directory that holds the headers and archives

Every other option goes to clang. GPU_CC_CLANG names the clang to use.

Examples:
  gpu-cc -O2 hello.c -o hello && gpu-loader hello
  gpu-cc -mcpu=gfx90a -O2 hello.c -o hello
  make CC=gpu-cc";

fn run() -> Result<ExitCode> {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let program = std::env::current_exe().context("cannot find gpu-cc's own path")?;
    let prefix = program.parent().and_then(Path::parent).context("gpu-cc is not in a prefix")?;
    if arguments.iter().any(|argument| argument == "--help") {
        println!("{HELP}");
    } else if arguments.iter().any(|argument| argument == "--print-sysroot") {
        println!("{}", prefix.display());
    } else {
        return Ok(ExitCode::from(gpu_cc::run(prefix, arguments)?.code().unwrap_or(1) as u8));
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("gpu-cc: error: {error:#}");
        ExitCode::FAILURE
    })
}
