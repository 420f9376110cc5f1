//! Runs a link for NVPTX, whose linker exits with 0 after an error of the back end.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, anyhow, bail};

use crate::{cmake, undefined};

/// Runs `clang`, and fails if `output` is wrong although clang says that it is not.
pub(crate) fn run(clang: &mut Command, output: &Path, is_ptx: bool) -> Result<ExitStatus> {
    let outcome = clang.stdin(Stdio::inherit()).stdout(Stdio::inherit()).output();
    let outcome =
        outcome.with_context(|| format!("cannot run {}", clang.get_program().display()))?;
    io::stderr().write_all(&outcome.stderr)?;
    let messages = String::from_utf8_lossy(&outcome.stderr);
    if messages.contains("LLVM ERROR: Circular dependency found in global variable set") {
        bail!(
            "in PTX, the initialisers of static objects cannot point to themselves or form a cycle: set such a pointer at run time"
        );
    }
    // There is nothing to look at after `-###` or `-o /dev/null`.
    if !outcome.status.success() || !output.is_file() {
        return Ok(outcome.status);
    }
    let verdict = match () {
        () if messages.contains("clang-nvlink-wrapper: error:") => {
            Err(anyhow!("the program needs what this GPU cannot do; see above"))
        }
        () if is_ptx => finish(output),
        () => Ok(()),
    };
    if verdict.is_err() {
        fs::remove_file(output).with_context(|| format!("cannot delete {}", output.display()))?;
    }
    verdict.map(|()| outcome.status)
}

fn finish(image: &Path) -> Result<()> {
    let ptx = fs::read(image).with_context(|| format!("cannot read {}", image.display()))?;
    let ptx = String::from_utf8_lossy(&ptx);
    undefined::check(&ptx)?;
    let file = File::options().append(true).open(image);
    file.and_then(|mut file| file.write_all(cmake::comments(&ptx).as_bytes()))
        .with_context(|| format!("cannot write {}", image.display()))
}
