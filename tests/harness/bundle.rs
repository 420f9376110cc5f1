//! The hermetic tests and the real programs, packed for a machine that has a GPU but neither Rust nor clang.
//!
//! `bundle pack DIRECTORY` writes the images, what each must do, the loader and a copy of this
//! program called `run-tests`. Under that name it runs them, and takes libtest's options;
//! `run-tests bench [TOPICS]` runs the benchmarks.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::RwLock;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use cudarc::driver::CudaContext;
use gpu_toolchain::files::update;
use libc_gpu_tests::{Case, Outcome, Real, Run, Status, prefix};
use libtest_mimic::{Arguments, Trial};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde::{Deserialize, Serialize};
use xtask::bench::{self, Lab};

const MANIFEST: &str = "tests.json";

/// A test in a bundle. Its files are named from there.
#[derive(Serialize, Deserialize)]
struct Packed {
    image: String,
    run: Run,
    /// A program that says on that machine what the run must do.
    native: Option<String>,
    /// The first generation of GPU that takes the image, if not all do.
    generation: Option<u32>,
}

impl Packed {
    fn check(mut self, directory: &Path, device: &str) -> Result<()> {
        /// A run that names its stack may need nearly all of the card's memory.
        static CARD: RwLock<()> = RwLock::new(());
        if let Some(native) = &self.native {
            self.run.expected = self.run.natively(&directory.join(native))?;
        }
        let mut image = tempfile::NamedTempFile::new()?;
        let packed: Vec<u8> = fs::read(directory.join(&self.image))?;
        io::copy(&mut StreamingDecoder::new(&packed[..])?, &mut image)?;
        let is_greedy: bool = self.run.options.iter().any(|option| option == "--stack-size");
        let _turn = (is_greedy.then(|| CARD.write()), (!is_greedy).then(|| CARD.read()));
        self.run.check(Command::new(directory.join("gpu-loader")), device, image.path())
    }
}

fn pack(directory: &Path) -> Result<()> {
    fs::create_dir_all(directory.join("images"))?;
    let mut tests: Vec<Packed> = Vec::new();
    for build in Case::all_builds()? {
        let (case, image) = (&build.case, pack_image(build.image()?, directory)?);
        let native: Option<String> =
            case.tells_of_machine().then(|| format!("native/{}", case.name));
        if let Some(name) = &native {
            update(case.native_program()?, &directory.join(name))?;
        }
        for run in build.runs()?.into_iter().filter(|run| !run.emulator_only) {
            let (image, native) = (image.clone(), native.clone());
            tests.push(Packed {
                image,
                run: build.complete(run)?,
                native,
                generation: case.only_for()?,
            });
        }
    }
    for program in Real::all().into_iter().filter(|program| !program.is_extra) {
        let image: String = pack_image(program.image()?, directory)?;
        tests.push(Packed { image, run: program.run()?, native: None, generation: None });
    }
    fs::write(directory.join(MANIFEST), serde_json::to_vec(&tests)?)?;
    update(Path::new(prefix().loader().get_program()), &directory.join("gpu-loader"))?;
    pack_nvcc_example(&directory.join("nvcc"))?;
    Lab::prepare(prefix(), &directory.join("benches"))?;
    update(&std::env::current_exe()?, &directory.join("run-tests"))
}

/// Compresses `image` into `directory`, and returns its name there.
fn pack_image(image: &Path, directory: &Path) -> Result<String> {
    let name = format!("images/{}.zst", image.file_name().unwrap_or_default().display());
    let packed = compress_to_vec(&fs::read(image)?[..], CompressionLevel::Fastest);
    fs::write(directory.join(&name), packed)?;
    Ok(name)
}

/// The example for `nvcc`, for any GPU that CUDA 13 knows, with the one library that it needs.
fn pack_nvcc_example(directory: &Path) -> Result<()> {
    let Some(nvcc) = xtask::setup::nvcc() else {
        eprintln!("warning: there is no nvcc, so the bundle lacks its example");
        return Ok(());
    };
    prefix().add_nvcc_library()?;
    let (include, lib) = (prefix().0.join("include"), prefix().0.join("lib"));
    update(&lib.join("libgpu_rpc_host.so"), &directory.join("libgpu_rpc_host.so"))?;
    let mut nvcc = Command::new(nvcc);
    // A driver takes machine code from a later toolkit, but not its PTX.
    nvcc.args(["-rdc=true", "-arch=all-major", "-Xfatbin=-compress-all", "-I"])
        .arg(include)
        .arg("-L")
        .arg(lib);
    nvcc.arg(xtask::root().join("examples/nvcc/squares.cu"))
        .args(["-lc_gpu_cuda", "-lgpu_rpc_host"]);
    gpu_toolchain::process::run(nvcc.arg("-o").arg(directory.join("squares")))
}

/// It has NVIDIA's own runtime, which needs a GPU.
fn nvcc_example(directory: PathBuf, device: &str) -> Trial {
    let can_run: bool = device.starts_with("cuda") && directory.is_dir();
    let run = move || {
        let mut program = Command::new(directory.join("squares"));
        let outcome = Outcome::of(program.env("LD_LIBRARY_PATH", &directory), b"")?;
        let is_right: bool =
            outcome.status == Status::Code(0) && outcome.stdout == "the sum is 85344\n";
        if is_right { Ok(()) } else { Err(format!("{outcome:?}").into()) }
    };
    Trial::test("nvcc/squares", run).with_ignored_flag(!can_run)
}

/// As in 90 for sm_90. The emulator takes any.
fn generation_of(device: &str) -> Result<u32> {
    let Some(index) = device.strip_prefix("cuda") else { return Ok(u32::MAX) };
    let index: usize = index.strip_prefix(':').unwrap_or("0").parse()?;
    // SAFETY: it loads NVIDIA's library, whose initialisers need nothing of us.
    let has_driver: bool = unsafe { cudarc::driver::sys::is_culib_present() };
    ensure!(has_driver, "NVIDIA's driver (libcuda.so) is missing");
    let (major, minor) = CudaContext::new(index)?.compute_capability()?;
    Ok((10 * major + minor) as u32)
}

fn run_tests(directory: &Path) -> Result<ExitCode> {
    // Never `auto`, which could pass the emulator's results off as a GPU's.
    let device = std::env::var("GPU_LOADER_DEVICE").unwrap_or_else(|_| "cuda".to_owned());
    ensure!(device != "auto", "name a device in GPU_LOADER_DEVICE, such as cuda:0 or emu");
    let loader = directory.join("gpu-loader");
    println!("testing on {device}, of these devices:");
    gpu_toolchain::process::run(Command::new(&loader).arg("--list-devices"))?;

    let manifest = fs::read(directory.join(MANIFEST))
        .context("this is not in a bundle; see `cargo xtask bundle`")?;
    let generation: u32 = generation_of(&device)?;
    let trial = |test: Packed| {
        let (directory, device) = (directory.to_owned(), device.clone());
        let is_too_new: bool = test.generation > Some(generation);
        let name: String = test.run.name.clone();
        let check =
            move || test.check(&directory, &device).map_err(|error| format!("{error:#}").into());
        Trial::test(name, check).with_ignored_flag(is_too_new)
    };
    let mut trials: Vec<Trial> =
        serde_json::from_slice::<Vec<_>>(&manifest)?.into_iter().map(trial).collect();
    trials.push(nvcc_example(directory.join("nvcc"), &device));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn main() -> Result<ExitCode> {
    let program = std::env::current_exe()?;
    let here = program.parent().context("the program is in no directory")?;
    match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, command, directory] if command == "pack" => pack(Path::new(directory))?,
        [_, command, topics @ ..] if command == "bench" => {
            let topics: Vec<String> =
                topics.iter().map(|topic| topic.display().to_string()).collect();
            bench::run(&Lab::new(here.join("benches"), here.join("gpu-loader"))?, &topics)?;
        }
        _ => return run_tests(here),
    }
    Ok(ExitCode::SUCCESS)
}
