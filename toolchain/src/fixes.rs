//! What rustc's IR lacks for a GPU. `tests/product/toolchain.rs` has a test that fails without each fix.

use crate::Target;
use crate::ir::{Module, Symbol};

/// What the host finds by name. Kernels count too.
pub const FOR_THE_HOST: [&str; 7] = [
    "__llvm_rpc_client",
    "__llvm_libc_clock_freq",
    "__libc_gpu_server",
    "__libc_gpu_version",
    "__libc_gpu_heap",
    "__init_array_",
    "__fini_array_",
];

/// LLVM's operations for Rust's `as` from a float to 128 bits, each with the library's function for it.
pub const WIDE_CASTS: [(&str, &str); 4] = [
    ("@llvm.fptosi.sat.i128.f32(", "__fixsfti"),
    ("@llvm.fptosi.sat.i128.f64(", "__fixdfti"),
    ("@llvm.fptoui.sat.i128.f32(", "__fixunssfti"),
    ("@llvm.fptoui.sat.i128.f64(", "__fixunsdfti"),
];

/// Corrects a module of rustc's that no optimiser has seen.
pub fn apply(module: &mut Module, target: Target) {
    module.trailer.iter_mut().for_each(forget_processor);
    move_to_shared_memory(module, target);
    for symbol in &mut module.symbols {
        mark_convergent(symbol);
        set_linkage(symbol);
        limit_inlining(symbol);
        for line in &mut symbol.body {
            scope_read_modify_write(line, target);
            call_for_remainder(line);
            call_for_wide_cast(line);
        }
    }
}

/// rustc names a constant after its 128-bit hash, which PTX repeats at every use. 48 bits will do:
/// if two clashed, the module would not assemble.
pub fn shorten_constants(text: &str) -> String {
    let mut parts = text.split("@alloc_");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| match part.split_at_checked(32) {
        Some((hash, rest)) if hash.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            done + "@c_" + &hash[..12] + rest
        }
        _ => done + "@alloc_" + part,
    })
}

/// rustc demands a processor, but one archive serves them all: the link supplies the real one.
pub fn forget_processor(attributes: &mut String) {
    for key in [" \"target-cpu\"=\"", " \"target-features\"=\""] {
        if let Some((before, after)) = attributes.split_once(key) {
            *attributes = format!("{before}{}", after.split_once('"').unwrap_or_default().1);
        }
    }
    // LLVM refuses an empty group.
    if attributes.ends_with("= { }") {
        *attributes = attributes.replace("{ }", "{ nounwind }");
    }
}

/// Without `convergent`, LLVM may move or copy a call into a branch, and so change the lanes that
/// make it together. LLVM drops the mark again from functions that turn out not to need it.
fn mark_convergent(symbol: &mut Symbol) {
    if symbol.is_function()
        && !symbol.name.starts_with("llvm.")
        && let Some(attributes) = symbol.head.rfind(" #")
    {
        symbol.head.insert_str(attributes, " convergent");
    }
    for line in symbol.body.iter_mut().filter(|line| is_indirect_call(line)) {
        line.insert_str(line.find(", !").unwrap_or(line.len()), " convergent");
    }
}

fn is_indirect_call(line: &str) -> bool {
    line.contains(" call ")
        && line.split(' ').any(|word| word.starts_with('%') && word.contains('('))
}

/// LLVM inlines eleven times as eagerly for a GPU, and for AMD rustc ignores `#[inline(never)]`.
/// That would make a program several times larger, and as much slower to link and to load.
fn limit_inlining(symbol: &mut Symbol) {
    if let Some(attributes) = symbol.head.rfind(" #").filter(|_| !symbol.body.is_empty()) {
        symbol.head.insert_str(attributes, " \"function-inline-threshold\"=\"100\"");
    }
}

/// A program may define any name of the library's itself, and only the host's names outlive a link.
fn set_linkage(symbol: &mut Symbol) {
    if !symbol.is_defined() || symbol.is_local() || symbol.name.starts_with("llvm.") {
        return;
    }
    let linkage = match symbol.name.as_str() {
        name if name.starts_with("_R") => "internal",
        _ if symbol.head.contains("_kernel void @") => "protected",
        name if FOR_THE_HOST.iter().any(|prefix| name.starts_with(prefix)) => "weak protected",
        // It has to win over the weak one in OpenMP's device runtime.
        "__assert_fail" => "hidden",
        _ => "weak hidden",
    };
    symbol.set_linkage(linkage);
}

/// Rust cannot name an address space, so the library marks such a variable with a section.
fn move_to_shared_memory(module: &mut Module, target: Target) {
    const MARK: &str = ", section \".shared\"";
    let mut uses: Vec<(String, String)> = Vec::new();
    for symbol in module.symbols.iter_mut().filter(|symbol| symbol.head.contains(MARK)) {
        let head = symbol.head.replace(MARK, "").replace("addrspace(1) ", "");
        symbol.head = head.replacen(" global ", " addrspace(3) global ", 1);
        let shared = format!("ptr addrspace(3) @{}", symbol.name);
        uses.push(match target {
            Target::Nvptx => {
                (format!("ptr @{}", symbol.name), format!("ptr addrspacecast ({shared} to ptr)"))
            }
            Target::Amdgpu => (format!("ptr addrspace(1) @{}", symbol.name), shared),
        });
    }
    for line in module.symbols.iter_mut().flat_map(|symbol| &mut symbol.body) {
        for (old, new) in &uses {
            // Attributes may stand between the type and the name.
            let (kind, name) = old.rsplit_once(' ').unwrap_or_default();
            if let Some(end) = line.find(name)
                && let Some(start) = line[..end].rfind(kind)
            {
                line.replace_range(start..end + name.len(), new);
            }
        }
    }
}

/// Gives a read-modify-write the scope of the device, since none touches host memory. The NVPTX
/// back end drops the ordering of an `atomicrmw`, so there it becomes fences.
fn scope_read_modify_write(line: &mut String, target: Target) {
    let is_exchange = line.contains(" = cmpxchg ");
    if !is_exchange && !line.contains(" = atomicrmw ") {
        return;
    }
    let orderings = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
    let found =
        orderings.into_iter().filter_map(|word| Some((line.find(&format!(" {word}"))?, word)));
    let Some((at, ordering)) = found.min() else { return };
    let scope =
        if target == Target::Nvptx { "syncscope(\"device\")" } else { "syncscope(\"agent\")" };
    if target == Target::Amdgpu {
        // Else most become loops of compare-and-swap, which is all that the bus carries.
        line.push_str(", !amdgpu.no.remote.memory !{}, !amdgpu.no.fine.grained.memory !{}");
    }
    if is_exchange || target == Target::Amdgpu {
        return line.insert_str(at, &format!(" {scope}"));
    }
    line.replace_range(at + 1..at + 1 + ordering.len(), &format!("{scope} monotonic"));
    match ordering {
        "release" | "acq_rel" => line.insert_str(0, &format!("  fence {scope} release\n")),
        "seq_cst" => line.insert_str(0, &format!("  fence {scope} seq_cst\n")),
        _ => {}
    }
    if matches!(ordering, "acquire" | "acq_rel" | "seq_cst") {
        line.push_str(&format!("\n  fence {scope} acquire"));
    }
}

/// NVPTX makes `frem`, which is Rust's `%` on floats, an inexact division.
fn call_for_remainder(line: &mut String) {
    for (kind, function) in [("double", "fmod"), ("float", "fmodf")] {
        if let Some((result, rest)) = line.split_once(&format!(" = frem {kind} ")) {
            let (operands, metadata) = rest.split_at(rest.find(", !").unwrap_or(rest.len()));
            let operands = operands.replacen(", ", &format!(", {kind} "), 1);
            *line = format!(
                "{result} = call {kind} @{function}({kind} {operands}) nobuiltin{metadata}"
            );
        }
    }
}

/// The back end crashes on these casts. The library's functions saturate as they do.
fn call_for_wide_cast(line: &mut String) {
    if let Some((cast, function)) = WIDE_CASTS.iter().find(|(cast, _)| line.contains(cast)) {
        *line = line.replace(cast, &format!("@{function}("));
    }
}
