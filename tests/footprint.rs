//! The registers, stack and code that a kernel pays for using the library. They need `ptxas`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use xtask::ptxas::{FOOTPRINT_TARGETS, Footprint};

/// What LLVM's loader gives each thread.
const STACK: u64 = 3072;

fn check(name: &str, registers: u64, text: u64) -> Result<()> {
    let image = tempfile::tempdir()?;
    let image = image.path().join(name);
    libc_gpu_tests::compile(
        &xtask::root().join(format!("benches/footprint/{name}.c")),
        &["-O2"],
        &image,
    )?;
    let used = Footprint::of(&image)?;
    // None of these reads `errno`, so none has storage for it.
    let fits =
        used.registers <= registers && used.text <= text && used.stack <= STACK && used.shared == 0;
    ensure!(
        fits,
        "{used:?} exceeds {registers} registers, {text} bytes of PTX, {STACK} of stack or 0 shared"
    );
    Ok(())
}

fn main() -> ExitCode {
    let skipped = xtask::setup::cuda_tool("ptxas").is_none();
    let trial = |&(name, registers, text): &(&'static str, u64, u64)| {
        Trial::test(name, move || Ok(check(name, registers, text)?)).with_ignored_flag(skipped)
    };
    libtest_mimic::run(&Arguments::from_args(), FOOTPRINT_TARGETS.iter().map(trial).collect())
        .exit_code()
}
