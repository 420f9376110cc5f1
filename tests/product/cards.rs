//! What a real card and its driver would refuse, and how the loader keeps within that.

use std::fs;
use std::process::Command;

use libc_gpu_tests::{Outcome, Status, prefix};

use crate::program::{Program, assert_fails, run, succeed, tool};

/// The loader's CUDA back end, on the emulated driver with its log.
fn on_driver(program: &Program) -> Command {
    let mut loader = tool("gpu-loader");
    loader.env("LD_LIBRARY_PATH", prefix().emulated_driver()).env("PTX_EMULATOR_LOG", "1");
    loader.env("XDG_CACHE_HOME", program.directory.path());
    loader.args(["--device", "cuda"]).arg(&program.image);
    loader
}

fn on_emulator(program: &Program, options: &str) -> Outcome {
    let mut loader = tool("gpu-loader");
    loader.env("XDG_CACHE_HOME", program.directory.path());
    run(loader.args(options.split(' ')).arg(&program.image))
}

#[test]
fn a_small_test_takes_a_sixteenth_of_16_gib_on_an_h100() {
    let program = Program::new(
        "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>
        static int order(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
        int main(int argc, char **argv) {
          char *text = calloc(100, 1);
          assert(fscanf(stdin, \"%9s\", text) == EOF && fclose(tmpfile()) == 0);
          qsort(text, 100, 1, order);
          printf(\"%s %g\\n\", text, argc / 2.0);
        }",
    );
    let outcome = run(on_driver(&program).env("PTX_EMULATOR_MEMORY", "1024"));
    assert_eq!((outcome.status, &*outcome.stdout), (Status::Code(0), " 0.5\n"), "{outcome:?}");

    let mut greedy = on_driver(&program);
    greedy.env("PTX_EMULATOR_MEMORY", "1024").env("LIBOMPTARGET_HEAP_SIZE", "1G");
    assert_fails(&run(&mut greedy), 125, "no room for a heap");
}

#[test]
fn a_run_that_succeeds_ends_its_kernel_and_closes_the_context() {
    for (ending, kernel) in [("return 0", "_end"), ("exit(0)", "_start")] {
        let program = Program::new(&format!("#include <stdlib.h>\nint main(void) {{ {ending}; }}"));
        let outcome = run(on_driver(&program).env("GPU_LOADER_THREADS", "70"));
        let log: Vec<&str> = outcome.stderr.lines().rev().collect();
        assert!(
            log[0].ends_with("a context is closed")
                && log[1].contains(&format!("`{kernel}` has finished")),
            "{log:?}"
        );
        assert_eq!(outcome.status, Status::Code(0));
    }
}

/// Each block waits for all the others, with about as many registers as `VALUES` says.
const MEETING: &str = "#include <gpuintrin.h>
    static _Atomic unsigned arrived;
    static volatile long seed = 1;
    int main(void) {
      long values[VALUES], sum = 0;
      _Pragma(\"unroll\") for (int i = 0; i < VALUES; i++) values[i] = seed;
      if (__gpu_thread_id_x() == 0)
        for (arrived++; arrived < __gpu_num_blocks_x();) __gpu_thread_suspend();
      _Pragma(\"unroll\") for (int i = 0; i < VALUES; i++) sum = (sum ^ values[i]) * seed;
      return sum == 77;
    }";

#[test]
fn blocks_that_the_card_cannot_hold_at_once_never_meet() {
    let program = Program::with_flags(MEETING, &["-O2", "-DVALUES=1"]);
    assert_eq!(on_emulator(&program, "--card t4 --blocks 640").status, Status::Code(0));
    assert_fails(&on_emulator(&program, "--card t4 --blocks 641"), 139, "endless spin");
    assert_eq!(on_emulator(&program, "--blocks 641").status, Status::Code(0));
    assert_fails(&on_emulator(&program, "--card voodoo"), 125, "h100, a100");

    let newer = Program::with_flags("int main(void) {}", &["-march=sm_90"]);
    assert_fails(&on_emulator(&newer, "--card t4"), 125, "the card is an sm_75");
}

#[test]
#[cfg_attr(no_cuda_tools, ignore = "NVIDIA's tools are missing")]
fn registers_limit_a_block_and_the_blocks_at_once() {
    let program = Program::with_flags(MEETING, &["-O2", "-DVALUES=90"]);
    assert_eq!(on_emulator(&program, "--card t4 --blocks 320").status, Status::Code(0));
    assert_fails(&on_emulator(&program, "--card t4 --blocks 321"), 139, "endless spin");
    assert_eq!(on_emulator(&program, "--threads 1024").status, Status::Code(0));

    for (flag, status) in [("--cubin", 0), ("--registers=255", 125)] {
        let mut compiler = tool("gpu-cc");
        compiler.args([
            "-O2",
            "-DVALUES=90",
            "-march=sm_90",
            "-gline-tables-only",
            "--cubin",
            flag,
            "program.c",
            "-o",
        ]);
        succeed(compiler.arg(&program.image).current_dir(&program.directory));
        let outcome = on_emulator(&program, "--threads 1024");
        assert_eq!(outcome.status, Status::Code(status), "{outcome:?}");
        assert_eq!(outcome.stderr.contains("registers"), status != 0);
    }
}

/// A program of more than a piece, with a variable in each space.
fn large(flags: &[&str]) -> Program {
    let step = |number: u32| {
        format!(
            "__attribute__((noinline)) static long f{number}(long x) {{ R(R(R(x = x * seed + {number};))) return x; }}\n"
        )
    };
    let calls: String = (0..60).map(|number| format!("f{number},")).collect();
    let source = format!(
        "#include <errno.h>\n#include <stdio.h>\n#define R(s) s s s s s s s s\nvolatile long seed = 1;\n{}
        long (*volatile all[])(long) = {{{calls}}};
        int main(void) {{ long x = 0; errno = 5; for (int i = 0; i < 60; i++) x = all[i](x); printf(\"%ld %d\\n\", x, errno); }}",
        (0..60).map(step).collect::<String>()
    );
    Program::with_flags(&source, &[&["-O1"], flags].concat())
}

#[test]
fn a_large_image_is_linked_of_pieces_once() {
    let program = large(&[]);
    let links = || {
        let outcome = run(&mut on_driver(&program));
        assert_eq!(outcome.stdout, "906240 5\n", "{outcome:?}");
        outcome.stderr.contains("linking") && !outcome.stderr.contains("linking 1 ")
    };
    assert!(links() && !links());
    for entry in fs::read_dir(program.directory.path().join("libc-gpu/cubins")).unwrap() {
        fs::write(entry.unwrap().path(), "a damaged entry of the cache").unwrap();
    }
    assert!(links() && !links());
}

#[test]
#[cfg_attr(no_cuda_tools, ignore = "NVIDIA's tools are missing")]
fn a_large_cubin_is_linked_of_pieces() {
    let program = large(&["-c", "-gline-tables-only", "-march=sm_90"]);
    let mut compiler = tool("gpu-cc");
    fs::rename(&program.image, program.image.with_extension("o")).unwrap();
    succeed(
        compiler
            .args(["-march=sm_90", "--cubin", "program.o", "-o", "program"])
            .current_dir(&program.directory),
    );
    let outcome = run(&mut on_driver(&program));
    assert_eq!(outcome.stdout, "906240 5\n", "{outcome:?}");
}

#[test]
fn a_reserved_heap_is_a_quarter_of_what_the_stacks_leave() {
    let program = Program::new(
        "#include <stdlib.h>
        int main(void) { void *volatile block = malloc(400 << 20); return !block; }",
    );
    let status = |reserves: &str| {
        let mut loader = on_driver(&program);
        loader.env("PTX_EMULATOR_MEMORY", "2048").env("LIBOMPTARGET_STACK_SIZE", "4K");
        run(loader.env("GPU_LOADER_RESERVE_HEAP", reserves)).status
    };
    assert_eq!([status("0"), status("1")], [Status::Code(0), Status::Code(1)]);
}

#[test]
fn a_fault_tells_of_a_stack_that_was_cut_short() {
    let program = Program::new("int main(void) { return *(volatile int *)8; }");
    for (stack, is_short) in [("2K", false), ("64K", true)] {
        let mut loader = on_driver(&program);
        let outcome =
            run(loader.env("PTX_EMULATOR_MEMORY", "2048").env("LIBOMPTARGET_STACK_SIZE", stack));
        assert_fails(&outcome, 139, "faulted on");
        assert_eq!(outcome.stderr.contains("allowed each thread only"), is_short, "{outcome:?}");
    }
}
