//! What `Config::check` finds, and the correct programs in which it must find nothing.

mod common;

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use common::{SCHEDULES, compile, config, launch_on};
use ptx_emulator::{Config, Host, HostState, Machine, Schedule, Shape};

const PRELUDE: &str = include_str!("common/checked.h");

fn checked(schedule: Schedule) -> Machine {
    Machine::new(Config { check: true, ..config(schedule, 1) })
}

/// Asserts that under each schedule the report's first line holds `expected`, or that there is
/// no report if that is empty.
#[track_caller]
fn expect(expected: &str, level: &str, shape: Shape, source: &str) {
    let ptx = compile(&format!("{PRELUDE}{source}"), &[level]);
    for schedule in SCHEDULES {
        let mut machine = checked(schedule);
        let outcome =
            launch_on(&mut machine, &ptx, shape, &[0; 4096]).and_then(|_| machine.check_leaks());
        assert_report(outcome.err().map(|fault| fault.to_string()), expected, source);
    }
}

#[track_caller]
fn assert_report(report: Option<String>, expected: &str, source: &str) {
    let report = report.unwrap_or_default();
    let headline = report.lines().next().unwrap_or_default();
    assert!(
        headline.contains(expected) && expected.is_empty() == report.is_empty(),
        "expected `{expected}` of\n{source}\n{report}"
    );
}

#[track_caller]
fn expect_alone(expected: &str, body: &str) {
    for level in ["-O0", "-O2"] {
        expect(
            expected,
            level,
            Shape::linear(1, 1),
            &format!("KERNEL(volatile u64 *out) {{ {body} }}"),
        );
    }
}

#[test]
fn heap_misuse() {
    for (expected, body) in [
        ("", "volatile char *p = take(13); p[0] = p[12] = 1; give(p);"),
        ("1-byte store overflows", "volatile char *p = take(13); p[13] = 1;"),
        ("4-byte load overflows", "volatile int *p = take(15); *out = p[3];"),
        ("overflows", "volatile char *p = take(16), *q = take(16); p[16] = 1;"),
        ("overflows", "volatile char *p = take(16), *q = take(16); q[-1] = 1;"),
        ("overflows", "volatile char *p = take(0); *p = 1;"),
        ("of freed memory", "volatile char *p = take(8); give(p); *out = *p;"),
        ("of freed memory", "volatile char *p = take(8); give(p); used = 0; take(8); *p = 1;"),
        ("double free", "void *p = take(8); give(p); give(p);"),
        ("not the start of a heap block", "char *p = take(8); give(p + 1);"),
        ("hands out memory that is in use", "take(8); used = 0; take(8);"),
        (
            "",
            "volatile char *p = take(3); resize(p, 9); p[8] = 1; *out = 1 / (size_of(p) == 9); give(p);",
        ),
        ("overflows", "volatile char *p = take(9); resize(p, 3); p[3] = 1;"),
        ("leak: 24 bytes in 2 blocks", "void *volatile *p = take(16); *p = take(8);"),
        ("leak: 8 bytes in 1 block", "void *volatile *p = take(16); *p = take(8); give(p);"),
        ("", "void *volatile *p = take(16); *p = take(8); *out = (u64)(p + 1);"),
    ] {
        expect_alone(expected, body);
    }
}

#[test]
fn uninitialised_values() {
    for (expected, body) in [
        ("a branch", "volatile int *p = take(8); if (*p == 42) *out = 1;"),
        ("a branch", "volatile float f[2]; f[0] = 1; if (f[1] * f[0] > 2) *out = 1;"),
        ("a branch", "static SHARED volatile int s; if (echo(s) & 4) *out = 1;"),
        ("a branch", "volatile char *p = __builtin_alloca(*out + 4); if (p[2]) *out = 1;"),
        ("a branch", "volatile int *p = take(8); out[1] = *p; if (out[1]) *out = 1;"),
        ("a branch", "if (__nvvm_shfl_sync_idx_i32(1, 5, 3, 31)) *out = 1;"),
        ("an address", "volatile unsigned char *p = take(8); out[*p] = 1;"),
        ("an address", "void (*volatile f)(void); f();"),
        ("an operand", "volatile u64 *p = take(8); __atomic_fetch_or(out, *p, __ATOMIC_RELAXED);"),
        ("", "volatile int *p = take_zeroed(8); if (p[1]) *out = 1; give(p);"),
        (
            "",
            "volatile int *p = take(8); *(volatile char *)p = 3; if (echo(*p) << 24) *out = 1; give(p);",
        ),
        ("", "volatile struct { int a : 3, b : 7; } s; s.b = 5; if (s.b == 5) *out = 1;"),
        ("", "volatile int never, zero = 0; if (echo(never) * zero | zero & never) *out = 1;"),
        (
            "",
            "char *p = take(4); *p = 0; if (__atomic_fetch_add(p, 1, __ATOMIC_RELAXED)) *out = 1; give(p);",
        ),
    ] {
        expect_alone(expected, body);
    }
}

#[test]
fn races_without_atomics() {
    for (expected, threads, body) in [
        ("data race: 8-byte store", 2, "*out = TID;"),
        ("data race", 64, "if (TID % 32 == 0) ++*out;"),
        ("", 64, "((char *)out)[TID] = out[100];"),
        ("data race", 3, "if (TID == 2) out[9] = *out; else ((char *)out)[TID] = 1;"),
        ("data race", 32, "s[TID] = 1; OPAQUE; out[TID] = s[TID ^ 1];"),
        (
            "data race",
            32,
            "s[TID] = 1; __nvvm_vote_all_sync(-1, 1); OPAQUE; out[TID] = s[TID ^ 1];",
        ),
        ("", 32, "s[TID] = 1; __nvvm_bar_warp_sync(-1); out[TID] = s[TID ^ 1];"),
        ("data race", 64, "s[TID] = 1; __nvvm_bar_warp_sync(-1); out[TID] = s[TID ^ 32];"),
        ("", 32, "s[TID] = 1; __nvvm_bar_warp_sync(3u << (TID & ~1)); out[TID] = s[TID ^ 1];"),
        (
            "data race",
            32,
            "s[TID] = 1; __nvvm_bar_warp_sync(3u << (TID & ~1)); out[TID] = s[TID ^ 2];",
        ),
        (
            "",
            64,
            "s[TID] = 1; __syncthreads(); out[TID] = s[TID ^ 32]; __syncthreads(); s[TID] = 2;",
        ),
        (
            "data race",
            64,
            "s[TID] = 1; __syncthreads(); out[TID] = s[TID ^ 32]; OPAQUE; s[TID] = 2;",
        ),
        ("", 64, "*(volatile u64 *)out = TID;"),
        (
            "",
            64,
            "__atomic_fetch_nand(out, TID, __ATOMIC_RELAXED); __atomic_fetch_add((short *)out + 5, 1, __ATOMIC_RELAXED);",
        ),
    ] {
        let source = format!("static SHARED int s[64]; KERNEL(u64 *out) {{ {body} }}");
        expect(expected, "-O2", Shape::linear(1, threads), &source);
    }
    expect(
        "data race",
        "-O2",
        Shape::linear(2, 1),
        "KERNEL(u64 *out) { out[BID] = 1; __syncthreads(); out[2 + BID] = out[!BID]; }",
    );
}

/// Message passing, with the verdicts of the PTX memory model within a block and between blocks.
#[test]
fn release_and_acquire_patterns() {
    for (send, receive, after, within_block, between_blocks) in [
        ("st.release.gpu", "ld.acquire.gpu", "", true, true),
        ("st.release.sys", "ld.acquire.gpu", "", true, true),
        ("st.release.cta", "ld.acquire.gpu", "", true, false),
        ("st.release.gpu", "ld.acquire.cta", "", true, false),
        ("st.relaxed.gpu", "ld.acquire.gpu", "", false, false),
        ("st.release.gpu", "ld.relaxed.gpu", "", false, false),
        ("fence.acq_rel.gpu; st.relaxed.gpu", "ld.relaxed.gpu", "fence.acq_rel.gpu;", true, true),
        ("membar.gl; st.volatile", "ld.volatile", "membar.gl;", true, true),
        ("fence.acq_rel.cta; st.relaxed.gpu", "ld.acquire.gpu", "", true, false),
        ("st.release.gpu", "ld.relaxed.gpu", "fence.acq_rel.cta;", true, false),
        ("red.release.gpu.add", "ld.acquire.gpu", "", true, true),
        ("red.add", "ld.acquire.gpu", "", false, false),
        ("fence.sc.gpu; st", "ld.acquire.gpu", "", false, false),
    ] {
        let source = format!(
            r#"KERNEL(u64 *out) {{
                u64 seen = 0;
                if (TID + BID == 0) {{ out[1] = 7; asm volatile("{send}.u64 [%0], 1;" :: "l"(out) : "memory"); }}
                if (TID == 32 || BID == 1) {{
                    while (!seen) asm volatile("{receive}.u64 %0, [%1];" : "=l"(seen) : "l"(out) : "memory");
                    asm volatile("{after}" ::: "memory");
                    out[2] = out[1];
                }}
            }}"#
        );
        for (is_ordered, shape) in
            [(within_block, Shape::linear(1, 33)), (between_blocks, Shape::linear(2, 1))]
        {
            expect(if is_ordered { "" } else { "data race" }, "-O2", shape, &source);
        }
    }
}

#[test]
fn order_is_passed_on_through_barriers_and_chains_of_atomics() {
    let source = "KERNEL(u64 *out) {
        static SHARED u64 arrived;
        out[1 + BID * 40 + TID] = 1;
        __syncthreads();
        if (TID == 0) asm volatile(\"atom.\" ORDER \".add.u64 %0, [%1], 1;\" : \"=l\"(arrived) : \"l\"(out) : \"memory\");
        __syncthreads();
        if (arrived == 99 && TID == 39) for (int i = 1; i <= 4000; i++) out[4001] += out[i];
    }";
    for (expected, order) in
        [("", "acq_rel"), ("data race", "release"), ("data race", "acq_rel.cta")]
    {
        expect(
            expected,
            "-O2",
            Shape::linear(100, 40),
            &format!("#define ORDER \"{order}\"\n{source}"),
        );
    }
}

#[test]
fn a_warps_exit_orders_only_through_a_barrier() {
    let source = "KERNEL(volatile u64 *out) {
        static SHARED u64 word;
        if (TID == 0) word = 1;
        if (TID < 32) return;
        WAIT;
        out[TID] = word;
    }";
    for (expected, wait) in [("", "__syncthreads()"), ("data race", "out[TID] = 2")] {
        expect(expected, "-O0", Shape::linear(1, 64), &source.replace("WAIT", wait));
    }
}

/// Answers a request in words 2 and 3, once word 0 is set, and sets word 1.
struct Answerer<'a>(&'a [AtomicU64; 4]);

impl Host for Answerer<'_> {
    fn poll(&mut self) -> HostState {
        if self.0[0].load(Relaxed) == 0 || self.0[1].swap(1, Relaxed) == 1 {
            return HostState::Idle;
        }
        self.0[2..].iter().for_each(|word| word.store(99, Relaxed));
        HostState::Busy
    }
}

#[test]
fn races_with_the_host() {
    const SYNC: &str = "bar.warp.sync 3;";
    for (expected, before, send, after) in [
        ("", SYNC, "st.release.sys", "fence.acq_rel.sys;"),
        ("", SYNC, "fence.sc.sys; st.relaxed.sys", "fence.sc.sys;"),
        ("not released", SYNC, "st.relaxed.sys", "fence.acq_rel.sys;"),
        ("not released", SYNC, "fence.acq_rel.gpu; st.relaxed.sys", "fence.acq_rel.sys;"),
        ("not released", SYNC, "st.release.gpu", "fence.acq_rel.sys;"),
        ("not released", "", "st.release.sys", "fence.acq_rel.sys;"),
        ("not acquired", SYNC, "st.release.sys", ""),
        ("not acquired", SYNC, "st.release.sys", "fence.acq_rel.gpu;"),
    ] {
        for qualifier in ["", "volatile"] {
            let source = format!(
                r#"{PRELUDE} KERNEL({qualifier} u64 *words) {{
                    words[2 + TID] = 5;
                    asm volatile("{before}" ::: "memory");
                    if (TID == 0) {{
                        asm volatile("{send}.u64 [%0], 1;" :: "l"(words) : "memory");
                        while (!__atomic_load_n(words + 1, __ATOMIC_RELAXED));
                        asm volatile("{after}" ::: "memory");
                    }}
                    asm volatile("{SYNC}" ::: "memory");
                    if (words[2 + TID] != 99) __builtin_trap();
                }}"#
            );
            let (words, mut machine) = (Default::default(), checked(Schedule::Converged));
            let module = machine.load(&compile(&source, &["-O1"])).unwrap();
            let bytes = NonNull::slice_from_raw_parts(NonNull::from(&words).cast(), 32);
            // SAFETY: the words are atomics, and outlive the launch.
            unsafe { machine.map_host(bytes) }.unwrap();
            let address = (bytes.addr().get() as u64).to_le_bytes();
            let outcome = machine.launch(
                module,
                "kernel",
                Shape::linear(1, 2),
                &[&address],
                &mut Answerer(&words),
            );
            assert_report(outcome.err().map(|error| error.to_string()), expected, &source);
        }
    }
}

#[test]
fn one_launch_comes_before_the_next() {
    let ptx = compile(
        &format!("{PRELUDE} static u64 x; KERNEL(u64 *out) {{ if (TID == out[1]) *out += x++; }}"),
        &["-O2"],
    );
    let mut machine = checked(Schedule::Converged);
    let (module, buffer) = (machine.load(&ptx).unwrap(), machine.allocate(16).unwrap());
    for thread in 0..3u64 {
        machine.write(buffer + 8, &thread.to_le_bytes()).unwrap();
        let host = &mut ptx_emulator::NoHost;
        machine
            .launch(module, "kernel", Shape::linear(1, 3), &[&buffer.to_le_bytes()], host)
            .unwrap();
    }
}

#[test]
fn an_atomic_byte_may_end_its_variable_and_a_plain_word_may_not() {
    let flag = "static char flag; KERNEL(long *out) { out[TID] = __atomic_exchange_n(&flag, 1, __ATOMIC_RELAXED); }";
    expect("", "-O2", Shape::linear(1, 40), flag);
    let word =
        "__attribute__((used)) char bytes[3]; KERNEL(long *out) { *out = *(int *)(bytes + *out); }";
    expect("out of bounds", "-O2", Shape::linear(1, 1), word);
}

#[test]
fn parts_of_a_warp_that_use_one_activemask_at_once() {
    let own_bit = "mov.u32 %own, %lanemask_eq; or.b32 %mask, %active, %own;";
    for (expected, mask) in
        [("use one `activemask` at once", "mov.b32 %mask, %active;"), ("", own_bit)]
    {
        let function = format!(
            ".func wait() {{ .reg .b32 %active, %own, %mask, %votes, %rounds; .reg .pred %more;
            activemask.b32 %active; {mask} mov.u32 %rounds, 0;
            AGAIN: add.u32 %rounds, %rounds, 1; setp.lt.u32 %more, %rounds, 9; @!%more bra DONE;
            nanosleep.u32 100; vote.sync.ballot.b32 %votes, %more, %mask; bra AGAIN; DONE: ret; }}"
        );
        let ptx = common::kernel(
            &function,
            "setp.lt.u32 %p0, %t, 3; @%p0 bra FEW; call wait; ret; FEW: call wait;",
        );
        let outcome = launch_on(&mut checked(Schedule::Random), &ptx, Shape::linear(1, 256), &[0]);
        assert_report(outcome.err().map(|fault| fault.to_string()), expected, &ptx);
    }
}

#[test]
fn an_aligned_barrier_on_both_sides_of_a_branch() {
    for (expected, barrier) in [("aligned barrier", "bar.sync"), ("", "barrier.sync")] {
        let body =
            format!("setp.lt.u32 %p0, %t, 3; @%p0 bra FEW; {barrier} 0; ret; FEW: {barrier} 0;");
        let ptx = common::kernel("", &body);
        for schedule in SCHEDULES {
            let outcome = launch_on(&mut checked(schedule), &ptx, Shape::linear(1, 40), &[0]);
            assert_report(outcome.err().map(|fault| fault.to_string()), expected, &body);
        }
    }
}
