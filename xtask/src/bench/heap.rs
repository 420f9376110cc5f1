//! The allocator, in the shapes of the GPUMemManSurvey. The kernels are in `benches/heap/steps.h`.
//!
//! A GPU gives times, beside those of CUDA's `malloc`. The emulator gives counts.

use anyhow::{Context, Result, bail, ensure};

use super::{Counts, Lab, table};

const OURS: &str = "heap/ours";
const CUDA: &str = "heap/cuda";
/// Stands for sizes from 16 bytes to 8 KiB.
const MIXED: u64 = 0;
const SIZES: [u64; 5] = [16, 64, 256, 1024, 8192];
const BLOCK: u64 = 256;
/// About 100,000.
const MANY: u64 = 391 * BLOCK;
const FEW: u64 = 4 * BLOCK;
const MIB: u64 = 1 << 20;

/// A launch shape, a heap and a size of block.
#[derive(Clone, Copy)]
struct Trial {
    threads: u64,
    heap: u64,
    size: u64,
}

/// What the kernel `report` prints.
struct Report {
    microseconds: f64,
    blocks: u64,
    refusals: u64,
}

impl Trial {
    fn roomy(threads: u64, size: u64) -> Self {
        Self { threads, heap: 2048 * MIB, size }
    }

    fn launch(self, lab: &Lab, image: &str, steps: &[&str]) -> Result<(Counts, Vec<Report>)> {
        let Self { threads, heap, size } = self;
        let options = format!(
            "--blocks {} --threads {BLOCK} --heap-size {heap} --kernel size_{size} --kernel {}",
            threads / BLOCK,
            steps.join(" --kernel ")
        );
        let (counts, text) = lab.run(image, &options, &[])?;
        let report = |line: &str| {
            let numbers: Vec<u64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
            let [nanoseconds, blocks, refusals] = numbers[..] else { bail!("odd report: {line}") };
            Ok(Report { microseconds: nanoseconds as f64 / 1e3, blocks, refusals })
        };
        Ok((counts, text.lines().map(report).collect::<Result<_>>()?))
    }

    /// The instructions and atomics for each warp in each of `steps`, which follow `before`.
    fn counts(self, lab: &Lab, before: &[&str], steps: &[&str]) -> Result<Vec<[f64; 2]>> {
        // Every run has as many kernels, so that their own cost cancels out.
        let totals = (0..=steps.len()).map(|done| {
            let idle = vec!["idle"; steps.len() - done];
            let (counts, _) = self.launch(lab, OURS, &[before, &steps[..done], &idle].concat())?;
            Ok([counts.instructions, counts.atomics].map(|count| count as f64))
        });
        let totals: Vec<[f64; 2]> = totals.collect::<Result<_>>()?;
        let warps = (self.threads / 32) as f64;
        let each =
            |pair: &[[f64; 2]]| [0, 1].map(|count| (pair[1][count] - pair[0][count]) / warps);
        Ok(totals.windows(2).map(each).collect())
    }

    /// The microseconds of each of `steps`, none of which may be refused a block.
    fn times(self, lab: &Lab, image: &str, steps: &[&str]) -> Result<Vec<f64>> {
        let steps: Vec<&str> = steps.iter().flat_map(|step| [step, "report"]).collect();
        let (_, reports) = self.launch(lab, image, &steps)?;
        ensure!(reports.iter().all(|report| report.refusals == 0), "{image} ran out of memory");
        Ok(reports.iter().map(|report| report.microseconds).collect())
    }

    fn name(self) -> String {
        if self.size == MIXED { "mixed".to_owned() } else { format!("{} B", self.size) }
    }
}

/// The instructions of a warp's `malloc` and of its `free` for blocks of `size`: with 1,000 live
/// blocks, with 100,000, with the newest tenth of a full heap freed, and with a random tenth freed.
pub fn instructions_by_load(lab: &Lab, size: u64) -> Result<[[f64; 2]; 4]> {
    let roomy = Trial::roomy(FEW, size);
    // A tenth of it holds three times what is then allocated.
    let tight = Trial { heap: (32 * FEW * size).max(8 * MIB), ..roomy };
    let measure = |trial: Trial, before: &[&str]| -> Result<[f64; 2]> {
        let counts = trial.counts(lab, before, &["allocate", "release"])?;
        Ok([counts[0][0], counts[1][0]])
    };
    Ok([
        measure(roomy, &["allocate"])?,
        measure(roomy, &["allocate_98"])?,
        measure(tight, &["fill", "release_newest_tenth"])?,
        measure(tight, &["fill", "release_random_tenth"])?,
    ])
}

pub(super) fn run(lab: &Lab) -> Result<()> {
    shapes(lab)?;
    running_out(lab)?;
    if lab.is_emulator() {
        table(
            "Allocator: instructions of a warp's malloc + free, by load (target: within 2 times)",
            &["Size", "1,000 live", "100,000 live", "90% full", "90% full, scattered", "Ratio"],
        );
        for size in SIZES {
            let loads = instructions_by_load(lab, size)?;
            let sums = loads.map(|[malloc, free]| malloc + free);
            let ratio = sums.into_iter().fold(0.0, f64::max) / sums[0];
            let cells = loads.map(|[malloc, free]| format!("{malloc:.0} + {free:.0}"));
            println!("| {size} B | {} | {ratio:.2} |", cells.join(" | "));
        }
    }
    Ok(())
}

/// One size, mixed sizes and scaling with threads; each cold, warm and churning.
fn shapes(lab: &Lab) -> Result<()> {
    const STEPS: [&str; 4] = ["allocate", "release", "allocate", "churn"];
    let unit = if lab.is_emulator() {
        "instructions / atomics for each warp"
    } else {
        "microseconds, ours / CUDA's (speed-up; target: 100)"
    };
    table(
        &format!("Allocator: {unit}"),
        &["Size", "Threads", "malloc, cold", "free", "malloc, warm", "8 of free and malloc"],
    );
    let sizes = SIZES.into_iter().chain([MIXED]).map(|size| Trial::roomy(MANY, size));
    for trial in sizes.chain([FEW, 10 * FEW].map(|threads| Trial::roomy(threads, 64))) {
        let cells: Vec<String> = if lab.is_emulator() {
            let cell =
                |[instructions, atomics]: [f64; 2]| format!("{instructions:.0} / {atomics:.1}");
            trial.counts(lab, &[], &STEPS)?.into_iter().map(cell).collect()
        } else {
            let cell =
                |(ours, cuda): (f64, f64)| format!("{ours:.0} / {cuda:.0} ({:.0})", cuda / ours);
            let (ours, cuda) = (trial.times(lab, OURS, &STEPS)?, trial.times(lab, CUDA, &STEPS)?);
            ours.into_iter().zip(cuda).map(cell).collect()
        };
        println!("| {} | {} | {} |", trial.name(), trial.threads, cells.join(" | "));
    }
    Ok(())
}

fn running_out(lab: &Lab) -> Result<()> {
    let (images, columns): (&[&str], &[&str]) = if lab.is_emulator() {
        (&[OURS], &["Size", "Share of the heap"])
    } else {
        (&[OURS, CUDA], &["Size", "Share of the heap", "With CUDA's"])
    };
    table("Allocator: 1,024 threads allocate until 8 MiB run out (target: 87%)", columns);
    for size in SIZES.into_iter().chain([65536, MIB]) {
        let trial = Trial { threads: FEW, heap: 8 * MIB, size };
        print!("| {} |", trial.name());
        for image in images {
            let (_, reports) = trial.launch(lab, image, &["fill", "report"])?;
            let report = reports.first().context("there is no report")?;
            print!(" {:.1}%", (100 * report.blocks * size) as f64 / trial.heap as f64);
            if !lab.is_emulator() {
                print!(" in {:.0} microseconds", report.microseconds);
            }
            print!(" |");
        }
        println!();
    }
    Ok(())
}
