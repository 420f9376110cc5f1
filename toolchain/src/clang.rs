//! Finding clang, and the rest of LLVM.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The version of LLVM that wrote the library's bitcode. An older clang cannot read that.
pub const LLVM_VERSION: u32 = 22;

/// The clang in `GPU_CC_CLANG`, else `clang-22`, else `clang`.
pub fn find_clang() -> Result<PathBuf> {
    let advice = format!("install clang {LLVM_VERSION}, or set GPU_CC_CLANG to its path");
    let clang =
        match (std::env::var_os("GPU_CC_CLANG"), which::which(format!("clang-{LLVM_VERSION}"))) {
            (Some(chosen), _) => PathBuf::from(chosen),
            (None, Ok(versioned)) => return Ok(versioned),
            (None, Err(_)) => {
                which::which("clang").ok().context(format!("clang is missing: {advice}"))?
            }
        };
    let output = Command::new(&clang).arg("-dumpversion").output();
    let output = output.with_context(|| format!("cannot run {} ({advice})", clang.display()))?;
    let version = String::from_utf8_lossy(&output.stdout);
    let major: Option<u32> = version.trim().split('.').next().and_then(|major| major.parse().ok());
    ensure!(
        major >= Some(LLVM_VERSION),
        "{} is version {}: {advice}",
        clang.display(),
        version.trim()
    );
    Ok(clang)
}

/// One of the programs beside clang, such as `opt`, or `clang` itself.
pub fn llvm(tool: &str) -> Result<Command> {
    let program = find_clang()?.canonicalize()?.with_file_name(tool);
    ensure!(program.is_file(), "{} is missing: install LLVM {LLVM_VERSION}", program.display());
    Ok(Command::new(program))
}
