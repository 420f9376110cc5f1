//! The loader's `--check`, `--seeds` and `--profile`, on a program with a bug for each argument.

use std::path::PathBuf;
use std::sync::LazyLock;

use libc_gpu_tests::{Outcome, Status, compile, prefix};

const SOURCE: &str = r#"#include "test.h"
#include <string.h>
static int counter, turn;
static void *volatile kept;
static __attribute__((noinline)) char *make(size_t size) { return malloc(size); }
int main(int argc, char **argv) {
  volatile char *block = make(16), *next = make(16);
#define IS(name) !strcmp(argv[1], name)
  if (IS("overflow")) block[16] = 1;
  if (IS("shrunk")) { block = realloc((void *)block, 15); block[15] = 1; }
  if (IS("uninitialised") && block[3] == 7) puts("seven");
  if (IS("garbage")) printf("%d\n", block[3] != 0);
  if (IS("zeroed")) { kept = calloc(4, 4); printf("%d\n", ((int *)kept)[3]); }
  if (IS("race")) counter++;
  if (IS("order") && __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED) != thread_id()) exit(3);
  if (IS("echo")) putchar(getchar());
  if (IS("exit")) exit(0);
  free((void *)block);
  if (IS("reused")) { kept = make(16); block[0] = 1; }
  if (IS("twice")) free((void *)block);
  if (!IS("leak")) free((void *)next);
  return counter > 100;
}
"#;

static IMAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bugs.c");
    std::fs::write(&source, SOURCE).unwrap();
    let image = source.with_extension("ptx");
    compile(&source, &["-O1", "-g"], &image).unwrap();
    image
});

fn run(options: &str, bug: &str) -> Outcome {
    let mut loader = prefix().loader();
    loader.args(["--device", "emu"]).args(options.split_whitespace()).arg(&*IMAGE).arg(bug);
    Outcome::of(&mut loader, b"xyz").unwrap()
}

#[test]
fn findings_end_the_run_and_name_their_source_lines() {
    for (bug, parts) in [
        (
            "overflow",
            &["1-byte store overflows", "bugs.c:9 ", "16-byte block was allocated", "bugs.c:5 "][..],
        ),
        ("shrunk", &["1-byte store overflows", "15-byte block"]),
        ("uninitialised", &["uninitialised memory", "bugs.c:11 "]),
        ("reused", &["of freed memory", "bugs.c:19 ", "and freed here", "bugs.c:18 "]),
        ("twice", &["double free", "bugs.c:20 "]),
        ("leak", &["leak: 32 bytes in 2 blocks", "bugs.c:7 "]),
        ("race", &["data race", "variable `counter`", "thread (0,0,0)", "thread (1,0,0)"]),
    ] {
        let Outcome { status, stderr, .. } = run("--check --threads 2 --seed 5", bug);
        assert_eq!(status, Status::Code(139), "{bug}: {stderr}");
        assert!(
            parts.iter().chain(&["seed 5"]).all(|part| stderr.contains(part)),
            "{bug}: {stderr}"
        );
    }
}

#[test]
fn reachable_blocks_are_no_leaks_and_new_ones_hold_garbage() {
    for (options, bug, stdout) in [
        ("--check", "zeroed", "0\n"),
        ("--check", "exit", ""),
        ("", "garbage", "1\n"),
        ("", "leak", ""),
    ] {
        let outcome = run(options, bug);
        assert_eq!(
            (outcome.status, &*outcome.stdout, &*outcome.stderr),
            (Status::Code(0), stdout, "")
        );
    }
}

#[test]
fn seeds_stop_at_the_first_that_fails() {
    let outcome = run("--seeds 3", "echo");
    assert_eq!((outcome.status, &*outcome.stdout), (Status::Code(0), "xxx"));

    let outcome = run("--threads 2 --seeds 200", "order");
    assert_eq!(outcome.status, Status::Code(3));
    let first: u64 = outcome.stderr.split_whitespace().last().unwrap().parse().unwrap();
    for seed in 0..=first {
        let status = run(&format!("--threads 2 --schedule random --seed {seed}"), "order").status;
        assert_eq!(status, Status::Code(if seed == first { 3 } else { 0 }));
    }
}

#[test]
fn the_profile_adds_up_to_the_statistics() {
    let outcome = run("--threads 40 --profile --stats stats", "zeroed");
    let statistics: serde_json::Value = serde_json::from_str(&outcome.files["stats"]).unwrap();
    let rows: Vec<Vec<&str>> =
        outcome.stderr.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    for (column, name) in ["instructions", "atomics", "round_trips"].into_iter().enumerate() {
        let total: u64 = rows.iter().map(|row| row[column].parse::<u64>().unwrap()).sum();
        assert!(total > 0 && statistics[name] == total, "{name}: {statistics}\n{}", outcome.stderr);
    }
    assert!(rows.iter().any(|row| row[4] == "make"));
}

#[test]
fn options_of_the_emulator_are_refused_elsewhere() {
    for (options, message) in [
        ("--device cuda --check", "--check works only with --device emu"),
        ("--seeds 2 --schedule lockstep", "--seeds needs --schedule random"),
    ] {
        let outcome = run(options, "none");
        assert!(
            outcome.status == Status::Code(125) && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}
