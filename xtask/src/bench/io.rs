//! Input and output: counts beside LLVM's, and on a GPU times beside CUDA's.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Instant;

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use gpu_toolchain::process::output;

use super::{Counts, Lab, table};

const MIB: u64 = 1 << 20;
const FULL_GRID: &str = "--blocks 128 --threads 256";

pub(super) fn run(lab: &Lab) -> Result<()> {
    if lab.is_emulator() {
        round_trips(lab)?;
        return hello(lab);
    }
    table("Times on a GPU", &["Work", "Ours", "Baseline", "Ratio", "Target"]);
    let trips = 100_000;
    let seconds = extra(lab, "io/llvm", "", "noop", trips)?.kernel_seconds;
    println!("| No-op round trip, microseconds | {:.2} | | | |", seconds * 1e6 / trips as f64);
    files(lab)?;
    lines(lab)
}

/// What `kind` of work on `size` bytes costs, beyond a run that does nothing.
fn extra(lab: &Lab, image: &str, options: &str, kind: &str, size: u64) -> Result<Counts> {
    let counts = |kind: &str| {
        let scratch = tempfile::tempdir()?;
        fs::write(scratch.path().join("data"), vec![7; size as usize])?;
        anyhow::Ok(lab.run_in(scratch.path(), image, options, &[kind, &size.to_string(), "5"])?.0)
    };
    let (with, without) = (counts(kind)?, counts("nothing")?);
    Ok(Counts {
        kernel_seconds: with.kernel_seconds - without.kernel_seconds,
        round_trips: with.round_trips - without.round_trips,
        host_accesses: with.host_accesses - without.host_accesses,
        ..with
    })
}

fn round_trips(lab: &Lab) -> Result<()> {
    table(
        "Round trips, and accesses of host memory (target: 80,000 for 1 MiB)",
        &["Work", "LLVM 22's requests", "Ours", "Target", "LLVM's accesses", "Ours"],
    );
    for (work, options, kind, target) in [
        ("`printf(\"%d %s\\n\")`", "", "printf", 1),
        ("The same by every lane of a warp", "--threads 32", "printf", 1),
        ("`fwrite` of 1 MiB", "", "fwrite", 24),
        ("`fread` of 1 MiB", "", "fread", 24),
        ("`fputc` over 1 MiB", "", "fputc", 80),
        ("`fgetc` over 1 MiB", "", "fgetc", 80),
        ("`fwrite` of 1 MiB, `--protocol llvm`", "--protocol llvm", "fwrite", 600),
    ] {
        let (llvm, ours) = (
            extra(lab, "io/llvm", options, kind, MIB)?,
            extra(lab, "io/transfer", options, kind, MIB)?,
        );
        println!(
            "| {work} | {} | {} | {target} | {} | {} |",
            llvm.round_trips, ours.round_trips, llvm.host_accesses, ours.host_accesses
        );
    }
    Ok(())
}

/// The least seconds of five runs.
fn time(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..5).try_fold(f64::MAX, |least: f64, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64()))
    })
}

fn hello(lab: &Lab) -> Result<()> {
    let Some(compiler) = lab.compiler() else { return Ok(()) };
    let (source, image) = (lab.directory.join("io/hello.c"), lab.image("io/hello"));
    let seconds = time(|| {
        output(
            std::process::Command::new(&compiler).arg("-O2").arg(&source).arg("-o").arg(&image),
        )?;
        output(lab.loader().arg(&image)).map(drop)
    })?;
    println!(
        "\n`hello.c` compiles and runs on the emulator in {seconds:.2} seconds (target: 1.5)."
    );
    Ok(())
}

fn files(lab: &Lab) -> Result<()> {
    const SIZE: u64 = 64 * MIB;
    let index = lab.device.strip_prefix("cuda:").and_then(|index| index.parse().ok());
    let stream = CudaContext::new(index.unwrap_or(0))?.default_stream();
    let (file, mut host): (File, Vec<u8>) = (tempfile::tempfile()?, vec![7; SIZE as usize]);
    let mut device = stream.clone_htod(&host)?;
    let write = time(|| {
        stream.memcpy_dtoh(&device, &mut host).and_then(|()| stream.synchronize())?;
        Ok(file.write_all_at(&host, 0)?)
    })?;
    let read = time(|| {
        file.read_exact_at(&mut host, 0)?;
        Ok(stream.memcpy_htod(&host, &mut device).and_then(|()| stream.synchronize())?)
    })?;
    for (kind, baseline) in [("pwrite", write), ("pread", read)] {
        let ours = extra(lab, "io/transfer", FULL_GRID, kind, SIZE)?.kernel_seconds;
        let [ours, baseline] = [ours, baseline].map(|seconds| (SIZE / MIB) as f64 / seconds);
        println!(
            "| `{kind}` from a full grid, MiB a second | {ours:.0} | {baseline:.0} | {:.2} | 0.5 |",
            ours / baseline
        );
    }
    Ok(())
}

fn lines(lab: &Lab) -> Result<()> {
    const LINES: usize = 128 * 256;
    let rate = |image: &str| {
        let (idle, _) = lab.run(image, FULL_GRID, &["0"])?;
        let (busy, text) = lab.run(image, FULL_GRID, &["1"])?;
        let arrived = text.lines().count();
        anyhow::Ok((arrived as f64 / (busy.kernel_seconds - idle.kernel_seconds), LINES - arrived))
    };
    let ((ours, we_lose), (cuda, cuda_loses)) = (rate("io/lines")?, rate("io/cuda_lines")?);
    ensure!(we_lose == 0, "{we_lose} lines are lost");
    println!(
        "| Lines a second | {ours:.0} | {cuda:.0}, with {cuda_loses} of {LINES} lost | {:.2} | 2 |",
        ours / cuda
    );
    Ok(())
}
