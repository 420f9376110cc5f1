//! Our maths beside CUDA's `libdevice`, which `gpu-cc` links for this comparison alone.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use gpu_toolchain::process::{output, run as execute};

use super::{Lab, table};
use crate::dist::Prefix;
use crate::setup;

const FUNCTIONS: &str = "sin cos tan asin acos atan atan2 exp exp2 exp10 expm1 log log2 log10 log1p pow \
    sinh cosh tanh asinh acosh atanh erf erfc cbrt hypot";
/// The functions whose geometric mean has a target.
const HEADLINE: [&str; 10] =
    ["sinf", "expf", "logf", "tanhf", "erff", "powf", "sin", "exp", "log", "pow"];
/// The images, ours first.
const IMAGES: [&str; 2] = ["maths/calls", "maths/cuda"];

/// Compiles the program's other forms: with `libdevice`, and each of the two as kernels.
pub(super) fn prepare(prefix: &Prefix, directory: &Path) -> Result<()> {
    let Some(libdevice) = setup::libdevice() else { return Ok(()) };
    let compile = |image: &str, flags: &[&str]| {
        let mut compiler = prefix.compiler();
        compiler.arg(directory.join("maths/calls.c")).args(["-O2", "-w"]).args(flags);
        compiler.args(flags.contains(&"-DCUDA").then_some(&libdevice));
        execute(compiler.arg("-o").arg(directory.join(image)))
    };
    compile("maths/cuda.ptx", &["-DCUDA"])?;
    compile("maths/calls_kernels.ptx", &["-DKERNELS", "-nostartfiles"])?;
    compile("maths/cuda_kernels.ptx", &["-DCUDA", "-DKERNELS", "-nostartfiles"])
}

/// The loop that calls nothing, for the type of `name`.
fn empty_loop(name: &str) -> &'static str {
    if FUNCTIONS.split(' ').any(|double| double == name) { "none" } else { "nonef" }
}

fn names() -> impl Iterator<Item = String> {
    FUNCTIONS.split(' ').flat_map(|name| [format!("{name}f"), name.to_owned()])
}

/// A turn of each function's loop: a warp's PTX instructions on the emulator, or on a GPU the
/// picoseconds for each thread of a block that has a multiprocessor to itself.
fn loops(lab: &Lab, image: &str) -> Result<HashMap<String, f64>> {
    if !lab.is_emulator() {
        let (threads, count): (u32, u32) = (1024, 2000);
        let (_, text) =
            lab.run(image, &format!("--threads {threads}"), &["all", &count.to_string()])?;
        let each = |line: &str| {
            let (name, nanoseconds) = line.split_once(' ').context("a line has no time")?;
            Ok((name.to_owned(), nanoseconds.parse::<f64>()? * 1e3 / f64::from(threads * count)))
        };
        return text.lines().map(each).collect();
    }
    let each = |name: String| {
        let total = |count: &str| {
            anyhow::Ok(lab.run(image, "--threads 32", &[&name, count])?.0.instructions)
        };
        let instructions: u64 = total("32")? - total("16")?;
        Ok((name, instructions as f64 / 16.0))
    };
    names().chain(["none".to_owned(), "nonef".to_owned()]).map(each).collect()
}

/// The instructions of each kernel for sm_90, without those of the functions that it calls.
fn machine_code(lab: &Lab, image: &str) -> Result<HashMap<String, i64>> {
    let (Some(ptxas), Some(nvdisasm)) = (setup::cuda_tool("ptxas"), setup::nvdisasm()) else {
        return Ok(HashMap::new());
    };
    let cubin = tempfile::NamedTempFile::new()?;
    let mut assemble = Command::new(ptxas);
    assemble.arg("-arch=sm_90").arg(lab.image(&format!("{image}_kernels")));
    execute(assemble.arg("-o").arg(cubin.path()))?;
    let listing = output(Command::new(nvdisasm).arg("--print-code").arg(cubin.path()))?;
    let count = |kernel: &str| -> Result<(String, i64)> {
        let (name, code) = kernel.split_once(':').context("nvdisasm has printed no label")?;
        let own = code.lines().take_while(|line| !line.starts_with('$'));
        let is_instruction =
            |line: &&str| line.trim_start().starts_with("/*") && !line.contains("NOP");
        Ok((name.to_owned(), own.filter(is_instruction).count() as i64))
    };
    listing.split("\n.text.call_").skip(1).map(count).collect()
}

/// The fast path starts from the hardware's approximations, so only a GPU can confirm its accuracy.
fn errors(lab: &Lab) -> Result<()> {
    let (step, grid) = if lab.is_emulator() {
        ("65537", "--threads 32")
    } else {
        ("1", "--threads 256 --blocks 1024")
    };
    table(
        &format!("Maths: ULP from the `double` function, on one argument in {step}"),
        &["Function", "Largest"],
    );
    print!("{}", lab.run("maths/errors", grid, &[step])?.1);
    Ok(())
}

pub(super) fn run(lab: &Lab) -> Result<()> {
    errors(lab)?;
    if !lab.image(IMAGES[1]).is_file() {
        println!("\nThe maths is skipped: libdevice is missing.");
        return Ok(());
    }
    let unit = if lab.is_emulator() { "PTX instructions" } else { "picoseconds" };
    table(
        &format!("Maths: {unit} of a call, and machine instructions in its kernel"),
        &["Function", "Ours", "CUDA", "Ours, sm_90", "CUDA, sm_90"],
    );
    let code = [machine_code(lab, IMAGES[0])?, machine_code(lab, IMAGES[1])?];
    let mut ratios: Vec<(String, f64)> = Vec::new();
    let loops = [loops(lab, IMAGES[0])?, loops(lab, IMAGES[1])?];
    for name in names() {
        let [ours, theirs] = loops.each_ref().map(|costs| costs[&name] - costs[empty_loop(&name)]);
        let [our_code, their_code] = code.each_ref().map(|counts| match counts.get(&name) {
            Some(count) => (count - counts[empty_loop(&name)]).to_string(),
            None => String::new(),
        });
        println!("| `{name}` | {ours:.1} | {theirs:.1} | {our_code} | {their_code} |");
        ratios.push((name, ours / theirs));
    }
    let mean = |ratios: &[(String, f64)]| {
        (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    println!("\nOurs over CUDA's, by the geometric mean: {:.2} for all", mean(&ratios));
    ratios.retain(|(name, _)| HEADLINE.contains(&name.as_str()));
    println!("and {:.2} for {}, where the target is 1.3.", mean(&ratios), HEADLINE.join(", "));
    Ok(())
}
