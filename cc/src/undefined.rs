//! Undefined symbols. clang leaves them in the PTX for the driver to resolve, which would turn a
//! missing function into a failure at load time and make every configure check succeed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Fails, and deletes the image, if it uses anything that it does not define.
pub(crate) fn check(image: &Path) -> Result<()> {
    // There is nothing to read after `-###` or `-o /dev/null`.
    if !image.is_file() {
        return Ok(());
    }
    let ptx = fs::read(image).with_context(|| format!("cannot read {}", image.display()))?;
    let ptx = String::from_utf8_lossy(&ptx);
    let missing: Vec<&str> = ptx.lines().filter_map(external_name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    fs::remove_file(image).with_context(|| format!("cannot delete {}", image.display()))?;
    bail!("undefined reference to `{}`", missing.join("`, `"))
}

fn external_name(line: &str) -> Option<&str> {
    let declaration = line.strip_prefix(".extern ")?;
    // The size of such an array comes with the launch.
    if declaration.starts_with(".shared") {
        return None;
    }
    let after_result = declaration.split_once(')').map_or(declaration, |(_, rest)| rest);
    after_result.split(['[', '(', ';']).next()?.split_whitespace().last()
}
