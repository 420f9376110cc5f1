//! Writes the declarations in `headers/`, and `docs/functions.md`, from the library's source.

mod declarations;
mod function_list;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
pub use function_list::function_list;

use gpu_toolchain::api::{Api, Header};

const BEGIN: &str = "/* From here to the end mark, `cargo xtask headers` writes. */\n";
const END: &str = "/* End of generated declarations. */\n";

/// Each header's path and what it should hold. What lies outside the two marks is written by hand.
pub fn generate(api: &Api) -> Result<Vec<(PathBuf, String)>> {
    let generate = |header: &Header| {
        let path = crate::root().join("headers").join(header.file_name());
        let old = if path.exists() { fs::read_to_string(&path)? } else { skeleton(header) };
        let parts = old
            .split_once(BEGIN)
            .and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
        let (before, after) =
            parts.with_context(|| format!("{} has lost a mark", path.display()))?;
        let declarations = declarations::render(api, header).with_context(|| header.file_name())?;
        Ok((path, format!("{before}{BEGIN}{declarations}{END}{after}")))
    };
    api.headers.iter().map(generate).collect()
}

/// Writes the files that are out of date.
pub fn write(files: Vec<(PathBuf, String)>) -> Result<()> {
    for (path, text) in files {
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs::create_dir_all(path.parent().context("a file has no directory")?)?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}

fn skeleton(header: &Header) -> String {
    let guard = format!("__LIBC_GPU_{}_H", header.module.to_uppercase());
    format!("#ifndef {guard}\n#define {guard}\n\n#include <__libc_gpu.h>\n\n{BEGIN}{END}\n#endif\n")
}
