//! The order of the passes.
//!
//! `gpu-cc` has clang optimise nothing, so that `correct` sees a program's own objects first. They
//! are optimised together, and only then does the library join them: by then it is known which of
//! its helpers the lowerings will call.

use std::collections::HashSet;

use anyhow::{Context, Result};
use gpu_llvm::{Module, Value, Visibility};

use crate::{Program, stack};
use rpc_proto::image::StackNeed;

use crate::passes::*;
use crate::resolve::PREPARED;

/// Unlike `default<O2>`, this leaves out the passes that take the module for a whole program.
const OPTIMISE_PART: &str = "lto-pre-link<O2>";
const OPTIMISE_WHOLE: &str = "lto<O2>";

/// Corrects and optimises a library, which a link then takes as it is.
pub fn prepare(library: &mut Program) -> Result<()> {
    correct(library)?;
    optimise(library, OPTIMISE_PART)?;
    library.module.mark(PREPARED);
    Ok(())
}

/// Takes a program from its inputs to what the code generator gets.
pub(crate) fn run(program: &mut Program, registers: Option<u32>) -> Result<StackNeed> {
    add_own_objects(program)?;
    let outside: HashSet<String> = program.resolver.names_outside();
    linkage::keep_only(program, |global| {
        let name = global.name();
        is_for_the_host(global)
            || outside.contains(&name)
            || name.starts_with("__libc_gpu_")
            || is_for_openmp(global)
    })?;
    inlining::limit(program)?;
    optimise(program, OPTIMISE_PART)?;

    add_libraries(program)?;
    let (required, has_start) = (program.resolver.required.clone(), program.has_start());
    let is_root = |global: Value| {
        // As in a native executable, nothing outside can call its functions, or use its classes.
        let is_inner =
            global.is_function() && !global.is_kernel() || global.name().starts_with("_ZT");
        is_for_the_host(global) && !(has_start && is_inner) || required.contains(&global.name())
    };
    virtuals::drop_unused(program, is_root)?;
    lower(program)?;
    let is_kept = |global: Value| is_root(global) || is_for_openmp(global);
    linkage::keep_only(program, |global| is_kept(global) || thread::is_helper(global))?;
    thread::provide(program)?;
    linkage::keep_only(program, is_kept)?;
    registers::cap(program, registers);
    constructors::drop_empty_arrays(program);
    inlining::limit(program)?;
    optimise(program, OPTIMISE_WHOLE)?;
    linkage::keep_only(program, is_root)?;
    let need = stack::record_need(program);
    legalise(program).map(|()| need)
}

/// LLVM's pass for OpenMP makes new calls of these.
fn is_for_openmp(global: Value) -> bool {
    [
        "__kmpc_barrier_simple",
        "__kmpc_get_hardware_",
        "__kmpc_get_warp_size",
        "__kmpc_kernel_",
        "__kmpc_global_thread_num",
    ]
    .iter()
    .any(|start| global.name().starts_with(start))
}

fn add_own_objects(program: &mut Program) -> Result<()> {
    while program.add_needed(&[], |module| !module.has_mark(PREPARED))? {
        correct(program)?;
    }
    Ok(())
}

fn is_for_the_host(global: Value) -> bool {
    global.is_kernel() || global.visibility() != Visibility::LLVMHiddenVisibility
}

/// What has to come before any optimiser. It needs no whole program.
fn correct(program: &mut Program) -> Result<()> {
    thread_local::name_directly(program);
    program.module.verify().context("an object is not valid")?;
    varargs::regroup_structs(program);
    formats::fit_arguments(program);
    results::place_anywhere(program);
    prototypes::fit_calls(program);
    by_value::pass_in_place(program);
    packed::unalign_accesses(program);
    computed_goto::lower(program);
    empty_asm::widen(program);
    builtins::lower(program);
    maths::call_library(program);
    ordering::add_fences(program);
    masks::keep_for_each_lane(program);
    sanitize::instrument(program);
    regions::excuse_runtime(program);
    guards::wait_afterwards(program);
    exceptions::open_frames(program);
    Ok(())
}

fn optimise(program: &Program, passes: &str) -> Result<()> {
    varargs::mask_as_integers(program);
    synchronisation::mark(program);
    check(program)?;
    statics::keep_shared_through(program, passes)?;
    synchronisation::unmark(program);
    Ok(())
}

fn is_c_library(module: &Module) -> bool {
    module.functions().into_iter().any(rust::is_library)
}

/// All but the C library, of which the program needs less once its dead C++ is gone.
fn add_libraries(program: &mut Program) -> Result<()> {
    maths::call_library(program);
    // The program may have a `sin` of its own in an archive.
    add_own_objects(program)?;
    while program
        .add_needed(&exceptions::Needs::of(&program.module).symbols(), |it| !is_c_library(it))?
    {
    }
    linkage::drop_aliases(program);
    Ok(())
}

/// What needs the whole program, and leaves work for the optimiser.
fn lower(program: &mut Program) -> Result<()> {
    program.add_needed(&[], |_| true)?;
    linkage::drop_aliases(program);
    spares::lower(program)?;
    features::declare(program);
    formats::settle_twins(program);
    linkage::null_undefined_weak(program);
    results::place_anywhere(program);
    prototypes::fit_calls(program);
    by_value::pass_in_place(program);
    variadic_pointers::lower(program);
    exceptions::lower(program)?;
    constructors::lower(program)?;
    unwinding::lower(program)?;
    atomics::lower(program)?;
    thread_local::lower(program)?;
    frames::move_large(program)?;
    copies::call_library(program)?;
    regions::clear_errno(program)?;
    thread::link_helpers(program)
}

/// What the optimiser would undo, or makes new cases of.
fn legalise(program: &mut Program) -> Result<()> {
    prototypes::fit_calls(program);
    signatures::unify(program);
    varargs::mask_as_integers(program);
    signs::keep_for_nans(program);
    zeros::keep_signs(program);
    dot_products::forbid(program);
    hostcall::decline(program);
    unoptimised::generate_as_usual(program);
    constructors::place_in_sections(program);
    odd_locals::align(program);
    selects::choose_in_each_lane(program);
    widths::wrap_odd_variables(program);
    names::make_valid(program);
    cycles::break_up(program);
    check(program)
}

fn check(program: &Program) -> Result<()> {
    program.module.verify().context("a pass of gpu-cc's has made IR that is not valid")
}
