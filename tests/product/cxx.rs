//! C++ through the driver, and under its test frameworks.

use std::fs;
use std::path::Path;

use gpu_toolchain::Target;
use libc_gpu_tests::{Status, assemble, prefix};
use xtask::bench::cxx::with_and_without;

use crate::build_systems::configure;
use crate::heap::lab_with;
use crate::program::{Program, loader, run, succeed, tool};

/// What each test has printed, less its times, and how CTest has judged it.
fn results(build: &Path) -> Vec<String> {
    let mut ctest = tool("ctest");
    let report = ctest
        .args(["--verbose", "-R", "Own|doc|Factorial|Prime.*(Default|Get)", "--test-dir"])
        .arg(build);
    let report = String::from_utf8(report.output().unwrap().stdout).unwrap();
    let is_own = |line: &&str| {
        let (number, rest) = line.split_once(": ").unwrap_or_default();
        let is_printed = number.parse::<u32>().is_ok() && !rest.starts_with(['T', 'W']);
        is_printed || line.contains(" Test ") && line.ends_with(" sec")
    };
    let timeless =
        |line: &str| match line.rsplit_once(if line.ends_with(" sec") { "  " } else { " (" }) {
            Some((start, end)) if end.ends_with("sec") || end.contains(" ms") => {
                start.trim_end().to_owned()
            }
            _ => line.to_owned(),
        };
    report.lines().filter(is_own).map(timeless).collect()
}

#[test]
fn googletest_and_doctest_report_under_ctest_as_on_the_host() {
    let (source, directory) =
        (xtask::root().join("tests/product/cxx"), tempfile::tempdir().unwrap());
    let (ours, native) = (directory.path().join("ours"), directory.path().join("native"));
    succeed(configure(Target::Nvptx, &source, &ours).arg("-DCMAKE_CXX_FLAGS=-Os"));
    succeed(tool("cmake").env("CXX", "clang++").arg("-S").arg(&source).arg("-B").arg(&native));
    let [expected, found] = [&native, &ours].map(|build| {
        succeed(tool("cmake").args(["--build"]).arg(build));
        results(build)
    });
    let count = |verdict: &str| expected.iter().filter(|line| line.ends_with(verdict)).count();
    assert_eq!([count("***Failed"), count("***Skipped")], [4, 1], "{expected:#?}");
    assert!(count("Passed") > 6 && expected.iter().any(|line| line.contains("out of the test")));
    assert_eq!(found.join("\n"), expected.join("\n"));
    if xtask::setup::cuda_tool("ptxas").is_some() {
        ["google", "doc"].iter().for_each(|name| assemble(&ours.join(name), "sm_90").unwrap());
    }
}

#[test]
fn each_standard_and_each_switch_works() {
    let source = "#include <string>\n#include <vector>\n#include <stdlib.h>\n#include <math.h>
        int main() { return std::vector<std::string>(2, \"abc\")[1].size() + abs(-4L) + sizeof sqrt(1.f); }";
    for flag in ["-std=c++11", "-std=c++14", "-std=c++23", "-fno-exceptions", "-fno-rtti"] {
        assert_eq!(
            Program::with_flags(source, &["-xc++", flag]).run("").status,
            Status::Code(11),
            "{flag}"
        );
    }
    let own_overload = "#include <stdlib.h>\n#include <string.h>\nlong abs(long) { return 5; }
        int main() { const char *text = \"ab\"; char *b = strchr(text, 'b'); return abs(-1L) + (b - text); }";
    for flag in ["-O2", "-nostdlib++", "-nostdinc++"] {
        assert_eq!(
            Program::with_flags(own_overload, &["-xc++", flag]).run("").status,
            Status::Code(6)
        );
    }
}

#[test]
fn make_needs_only_cxx_and_an_exception_passes_through_c() {
    let directory = tempfile::tempdir().unwrap();
    let at = directory.path();
    let files = [
        ("Makefile", "main: main.o part.o\n\t$(CXX) $^ -lstdc++ -pthread -o $@\n"),
        ("part.c", "struct P { long a, b, c; };\nlong part(long (*f)(struct P)) { struct P p = {1}; f(p); return f(p); }"),
        (
            "main.cpp",
            "struct P { long a, b, c; };\nextern \"C\" long part(long (*)(P));\nstatic int calls;
            int main() { try { part([](P p) { return calls++ ? throw p.a + 8 : ++p.a; }); } catch (long n) { return n; } }",
        ),
    ];
    files.iter().for_each(|(name, text)| fs::write(at.join(name), text).unwrap());
    succeed(tool("make").current_dir(at).args([
        "CC=gpu-cc",
        "CXX=gpu-c++",
        "CFLAGS=-O2",
        "CXXFLAGS=-O2",
    ]));
    assert_eq!(run(loader().arg(at.join("main"))).status, Status::Code(9));
}

#[test]
fn a_folder_without_libcxx_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let mut compiler = prefix().compiler();
    compiler.env("GPU_CC_LIBCXX", directory.path()).env("XDG_CACHE_HOME", directory.path());
    let outcome = run(compiler.arg(xtask::root().join("examples/words.cpp")));
    crate::program::assert_fails(&outcome, 1, "which lacks libcxx/src");
}

#[test]
fn the_example_counts_words_and_reports_a_missing_file() {
    let program = Program::at("examples/words.cpp");
    let file = program.directory.path().join("text");
    fs::write(&file, "b a c b a b").unwrap();
    assert_eq!(run(program.command("--check").arg(&file)).stdout, "3 b\n2 a\n1 c\n");
    crate::program::assert_fails(
        &run(program.command("").arg("absent")),
        1,
        "words: cannot read absent",
    );
}

#[test]
#[cfg_attr(no_cuda_tools, ignore = "ptxas is missing")]
fn exceptions_cost_only_a_program_that_can_throw() {
    let (_directory, lab) = lab_with("benches/io/hello.c", "hello");
    gpu_toolchain::files::update(&xtask::root().join("benches/cxx"), &lab.directory.join("cxx"))
        .unwrap();
    let [(ran, with), (ran_without, without)] = with_and_without(&lab, "no_throw").unwrap();
    assert!(
        ran <= ran_without && with.shared == without.shared,
        "{ran} {ran_without} {with:?} {without:?}"
    );
    let [(ran, with), (ran_without, without)] = with_and_without(&lab, "containers").unwrap();
    assert!(
        ran * 100 <= ran_without * 105 && with.registers <= without.registers,
        "{ran} {ran_without} {with:?} {without:?}"
    );
}
