//! Links a Rust program: every crate's bitcode gets the corrections that the C library gets.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gpu_toolchain::ir::{Module, Symbol};
use gpu_toolchain::process::{output, run as run_command};
use gpu_toolchain::{fixes, llvm};

use crate::TARGET;

/// Among the linker's arguments: it is a test image.
pub const TEST_IMAGE: &str = "--test-image";
/// How the library's `#[test]` marks a record.
const TEST_SECTION: &str = ", section \".tests\"";

/// What is kept though no Rust code may name it: what the start-up code and `fixes` call, and what
/// only the host reads. A second copy from `libc.a` would have streams and a heap of its own.
const ROOTS: [&str; 7] = [
    "exit",
    "__libc_gpu_begin",
    "__libc_gpu_enter_thread",
    "__libc_gpu_test_main",
    "fmod",
    "fmodf",
    "__libc_gpu_version",
];

/// `arguments` are rustc's for its linker.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let image =
        &arguments.windows(2).find(|pair| pair[0] == "-o").context("rustc names no output")?[1];
    let files = |kind: &'static str| {
        arguments
            .iter()
            .map(Path::new)
            .filter(move |path| path.extension() == Some(OsStr::new(kind)))
    };
    // Its memory functions would clash with ours, and the back end calls none of the others.
    let is_needed = |path: &&Path| {
        !path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"libcompiler_builtins-"))
    };

    let work = tempfile::tempdir()?;
    let [whole, fixed] = ["whole.bc", "fixed.ll"].map(|name| work.path().join(name));
    let own = output(
        llvm("llvm-nm")?
            .args(["--defined-only", "--extern-only", "--just-symbol-name"])
            .args(files("o")),
    )?;
    let exported = own
        .lines()
        .filter(|name| !name.starts_with("_R") && !name.ends_with(':') && !name.is_empty());
    let casts = fixes::WIDE_CASTS.map(|(_, function)| function);
    let kept: Vec<&str> = exported.chain(ROOTS).chain(casts).chain(fixes::FOR_THE_HOST).collect();
    let mut link = llvm("llvm-link")?;
    run_command(
        link.arg("--ignore-non-bitcode")
            .args(files("o"))
            .args(files("rlib").filter(is_needed))
            .arg("-o")
            .arg(&whole),
    )?;
    let mut prune = llvm("opt")?;
    prune
        .args(["-S", "-passes=internalize,globaldce"])
        .arg(format!("-internalize-public-api-list={}", kept.join(",")));
    let mut module = Module::parse(&output(prune.arg(&whole))?);

    if arguments.iter().any(|word| word == TEST_IMAGE) {
        add_test_main(&mut module);
    }
    fixes::apply(&mut module, TARGET);
    fs::write(&fixed, module.to_string())?;
    let mut flags: Vec<OsString> = ["-O2", "-w", "-nodefaultlibs"].map(OsString::from).into();
    if module.symbol("main").is_none() {
        let has_kernel = module.symbols.iter().any(|symbol| symbol.head.contains(" ptx_kernel "));
        ensure!(has_kernel, "the crate has no function marked #[main] or #[kernel]");
        flags.push("-nostartfiles".into());
    }
    flags.extend([fixed.into(), "-o".into(), image.clone()]);
    ensure!(gpu_cc::run(flags)?.success(), "clang cannot link the program");
    Ok(())
}

/// Gathers the tests' records into a table, and hands that to the library.
fn add_test_main(module: &mut Module) {
    let mut records: Vec<String> = Vec::new();
    for symbol in module.symbols.iter_mut().filter(|symbol| symbol.head.contains(TEST_SECTION)) {
        symbol.head = symbol.head.replace(TEST_SECTION, "");
        records.push(format!("ptr @{}", symbol.name));
    }
    let (count, records) = (records.len(), records.join(", "));
    let table =
        Symbol::new(format!("@__libc_gpu_tests = private constant [{count} x ptr] [{records}]"));
    let mut main =
        Symbol::new("define i32 @main(i32 %argc, ptr %argv, ptr %envp) convergent {".to_owned());
    main.body = vec![
        format!(
            "  %status = call i32 @__libc_gpu_test_main(ptr %argv, ptr @__libc_gpu_tests, i64 {count})"
        ),
        "  ret i32 %status".to_owned(),
    ];
    module.symbols.extend([table, main]);
}
