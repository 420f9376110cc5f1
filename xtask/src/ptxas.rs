//! What a kernel costs, by NVIDIA's assembler.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The programs in `benches/footprint`, each with its targets: registers and bytes of PTX.
pub const FOOTPRINT_TARGETS: &[(&str, u64, u64)] = &[
    ("assert", 40, 40_000),
    ("puts", 40, 40_000),
    ("malloc_and_free", 48, 150_000),
    ("printf_without_floats", 56, 100_000),
    ("printf_with_floats", 80, 250_000),
];

/// The size of an image, and the needs of its kernel `_start` on sm_90.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// For each thread, with no cap set.
    pub registers: u64,
    /// Bytes for each thread, with every function that the kernel can call.
    pub stack: u64,
    /// Bytes for each block.
    pub shared: u64,
    /// Bytes of PTX.
    pub text: u64,
}

impl Footprint {
    /// Assembles the PTX in `image`.
    pub fn of(image: &Path) -> Result<Self> {
        let mut ptxas = Command::new(crate::setup::cuda_tool("ptxas").context("ptxas is missing")?);
        let output = ptxas
            .args(["-v", "-arch", "sm_90", "-e", "_start", "-o", "/dev/null"])
            .arg(image)
            .output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "ptxas failed:\n{report}");
        let before =
            |unit: &str| report.split_once(unit)?.0.rsplit(' ').next()?.parse::<u64>().ok();
        Ok(Self {
            registers: before(" registers")
                .with_context(|| format!("ptxas counted no registers:\n{report}"))?,
            stack: before(" bytes cumulative stack").or(before(" bytes stack frame")).unwrap_or(0),
            shared: before(" bytes smem").unwrap_or(0),
            text: fs::metadata(image)?.len(),
        })
    }
}
