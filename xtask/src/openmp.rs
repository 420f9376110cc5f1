//! An OpenMP device runtime for clang 22, which Debian ships without one: version 19's, adapted.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use gpu_toolchain::ir::{Module, Symbol};
use gpu_toolchain::process::{output, run};
use gpu_toolchain::{Target, fixes, llvm};

/// It conflicts with version 22's package, so it is unpacked and never installed.
const PACKAGE: &str = "libomp-19-dev";
const MEMBER: &str = "usr/lib/llvm-19/lib/libomptarget-nvptx-sm_70.bc";

/// Writes the runtime for NVPTX to `file`.
pub fn unpack_runtime(file: &Path) -> Result<()> {
    eprintln!("unpacking OpenMP's device runtime from {PACKAGE}");
    let work = tempfile::tempdir()?;
    let mut download = Command::new("apt-get");
    output(
        download
            .args(["-qq", "-o", "APT::Sandbox::User=root", "download", PACKAGE])
            .current_dir(&work),
    )?;
    let package = fs::read_dir(&work)?.next().context("apt-get has fetched nothing")??.path();
    run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(work.path()))?;

    let text = output(llvm("llvm-dis")?.arg(work.path().join(MEMBER)).args(["-o", "-"]))?;
    let source = work.path().join("runtime.ll");
    fs::write(&source, adapt(&text)?.to_string())?;
    file.parent().map(fs::create_dir_all).transpose()?;
    run(llvm("llvm-as")?.arg(source).arg("-o").arg(file))
}

fn adapt(text: &str) -> Result<Module> {
    // The package calls these two without defining them.
    let text = text
        .replace("call void @_ZN4impl15setCriticalLockEP10omp_lock_t", "call void @omp_set_lock")
        .replace(
            "call void @_ZN4impl17unsetCriticalLockEP10omp_lock_t",
            "call void @omp_unset_lock",
        );
    // A weak reference would not bring our `malloc` out of its archive.
    let text = text.replace("declare extern_weak ", "declare ");
    let mut module = Module::parse(&text.replace("@__kmpc_parallel_51", "@__kmpc_parallel_60"));
    // clang 22 passes one more argument, for `num_threads(strict: n)`, which is then not strict.
    let parallel = module.symbols.iter_mut().find(|symbol| symbol.name == "__kmpc_parallel_60");
    let head = &mut parallel.context("the runtime has no __kmpc_parallel_51")?.head;
    head.insert_str(
        head.rfind(')').context("__kmpc_parallel_51 has no parameters")?,
        ", i32 %strict",
    );

    keep_loop_table(&mut module)?;

    let mut clang = llvm("clang")?;
    let empty = output(clang.args(Target::Nvptx.baseline().flags()).args([
        "-S",
        "-emit-llvm",
        "-xc",
        "/dev/null",
        "-o",
        "-",
    ]))?;
    module.preamble.retain(|line| !line.starts_with("target "));
    module.preamble.splice(0..0, Module::parse(&empty).preamble);
    module.trailer.iter_mut().for_each(fixes::forget_processor);
    Ok(module)
}

/// For a dynamic schedule, the first thread allocates a table with an entry for each thread. One that
/// comes later skips the barrier at which the others wait. A table that is always there needs none.
fn keep_loop_table(module: &mut Module) -> Result<()> {
    const LOAD: &str = " = load ptr, ptr addrspace(3) @_ZL9ThreadDST,";
    for line in module.symbols.iter_mut().flat_map(|symbol| &mut symbol.body) {
        if let Some((result, _)) = line.split_once(LOAD) {
            *line = format!("{result} = addrspacecast ptr addrspace(3) @loop_table to ptr");
        }
    }
    let table = "@loop_table = internal addrspace(3) global [1024 x ptr] undef, align 8";
    module.symbols.push(Symbol::new(table.to_owned()));
    // From its first barrier on, it frees the table.
    let end = module.symbols.iter_mut().find(|symbol| symbol.name == "__kmpc_dispatch_deinit");
    let body = &mut end.context("the runtime has no __kmpc_dispatch_deinit")?.body;
    let barrier = body.iter().position(|line| line.contains("@llvm.nvvm.barrier"));
    body.splice(
        barrier.context("__kmpc_dispatch_deinit has no barrier")?..,
        ["  ret void".to_owned()],
    );
    Ok(())
}
