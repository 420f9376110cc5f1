//! The allocator's counts, and its options.

use std::fs;
use std::process::Command;

use libc_gpu_tests::{compile, prefix};
use tempfile::TempDir;
use xtask::bench::{Lab, heap};

/// A lab on the emulator, with one C file of the checkout built as `name`.
pub fn lab_with(source: &str, name: &str) -> (TempDir, Lab) {
    let directory = tempfile::tempdir().unwrap();
    let mut lab =
        Lab::new(directory.path().into(), prefix().loader().get_program().into()).unwrap();
    lab.device = "emu".to_owned();
    fs::create_dir_all(lab.image(name).parent().unwrap()).unwrap();
    compile(&xtask::root().join(source), &["-O2"], &lab.image(name)).unwrap();
    (directory, lab)
}

fn complaint(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn a_warp_allocates_and_frees_with_six_atomics_and_no_round_trip() {
    let (_directory, lab) = lab_with("benches/heap/ours.c", "ours");
    let counts = |steps: &str| {
        let kernels = steps.replace(' ', " --kernel ");
        lab.run("ours", &format!("--threads 32 --kernel size_64{kernels}"), &[]).unwrap().0
    };
    for before in ["", " allocate release", " allocate", " allocate_98"] {
        let (without, with) = (counts(before), counts(&format!("{before} allocate release")));
        let atomics = with.atomics - without.atomics;
        assert!((1..=6).contains(&atomics), "{atomics} atomics after `{before}`");
        assert_eq!((with.round_trips, with.host_accesses), (0, 0));
    }
}

#[test]
fn instructions_hardly_grow_with_the_load() {
    let (_directory, lab) = lab_with("benches/heap/ours.c", "heap/ours");
    for size in [64, 1024, 8192] {
        let loads = heap::instructions_by_load(&lab, size).unwrap();
        let [few, many, full, scattered] = loads;
        for call in 0..2 {
            let within = many[call].max(full[call]).max(scattered[call]) <= 2.0 * few[call];
            assert!(within, "{size} bytes: {loads:?}");
        }
    }
}

#[test]
fn a_heap_larger_than_the_device_is_refused() {
    let (_directory, lab) = lab_with("benches/footprint/malloc_and_free.c", "image");
    let (status, text) =
        complaint(lab.loader().args(["--heap-size", "1000000G"]).arg(lab.image("image")));
    assert_eq!(status, Some(125));
    assert!(text.contains("no room for a heap") && text.contains("--heap-size"), "{text}");
}

#[test]
fn the_arena_costs_the_image_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let build = |name: &str, option: &str| {
        let image = directory.path().join("image");
        let source = xtask::root().join(format!("benches/footprint/{name}.c"));
        compile(&source, &["-O2", option], &image).unwrap();
        fs::read_to_string(image).unwrap()
    };
    let [small, large] =
        ["--heap-arena=1M", "--heap-arena=8G"].map(|size| build("malloc_and_free", size));
    assert!(large.contains("__libc_gpu_arena[8589934592];"));
    assert!(large.len().abs_diff(small.len()) < 1000);
    for option in ["-O2", "--heap-arena=8G"] {
        let image = build("printf_with_floats", option);
        assert!(!image.contains("__libc_gpu_arena") && !image.contains("__libc_gpu_heap"));
    }
}

#[test]
fn a_bad_arena_size_is_named() {
    for option in ["--heap-arena", "--heap-arena=lots", "--heap-arena=2000G"] {
        let (status, text) = complaint(prefix().compiler().args([option, "program.c"]));
        assert!(status == Some(1) && text.contains(option), "{text}");
    }
}
