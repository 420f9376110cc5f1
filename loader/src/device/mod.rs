//! The back ends, and the choice between them.

mod cuda;
mod deadlock;
mod emulator;
mod hip;
mod jit;
mod launch;
mod stack;

use std::ffi::c_int;
use std::fmt::Write;
use std::fs::File;

use anyhow::{Context, Result, bail, ensure};
use rpc_host::{Module, Server, Stop};
use rpc_proto::image::HeapRegion;

use crate::image::{Image, Kind};
use crate::options::{Choice, Options};
use crate::shape::Shape;

/// Why a kernel did not run to its end.
pub enum Halt {
    /// The program has asked to end, or asked for something impossible. It may still be running.
    Server(Stop),
    /// It did something wrong, as this report says.
    Fault(String),
    /// `--timeout` has passed. It is still running.
    TimedOut,
}

/// Something that runs one image. Its memory lasts as long as it does.
pub trait Device: Module {
    fn name(&self) -> String;
    /// Loads the image and every kernel of it. The other methods, and `Module`'s, need that done.
    fn load(&mut self, image: &Image, options: &Options) -> Result<()>;
    /// Fails, with the cause, if `kernel` cannot be launched in this shape.
    fn check_shape(&self, kernel: &str, shape: Shape) -> Result<()>;
    fn resource_usage(&self, kernel: &str) -> Result<String>;

    fn free_memory(&self) -> Result<u64>;
    /// Zeroed memory for a heap of `most` bytes or fewer that takes room only where it is used, if
    /// the device has such.
    fn lazy_heap(&mut self, _most: u64) -> Result<Option<HeapRegion>> {
        Ok(None)
    }
    /// Allocates zeroed device memory.
    fn allocate(&mut self, size: u64) -> Result<u64>;

    /// Runs a kernel, and polls `server` until it ends.
    fn launch(
        &mut self,
        kernel: &str,
        shape: Shape,
        parameters: &[&[u8]],
        server: &mut Server<'_>,
    ) -> Result<Result<(), Halt>>;

    /// Gives the device back, if its kernels end soon, and says whether it has. Nothing is served now.
    fn close(&mut self) -> bool {
        false
    }

    /// What it can add to `--stats`.
    fn counts(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// Has the last word on a run, which has `ended` with a status or else halted.
    fn conclude(&self, ended: Result<c_int, Halt>, options: &Options) -> Result<c_int, Halt> {
        ended.map_err(|halt| match halt {
            Halt::Fault(report) => Halt::Fault(format!(
                "{report}\nhelp: the emulator may explain it: {}",
                options.emulator_command()
            )),
            halt => halt,
        })
    }
}

/// A GPU, as its driver lists it.
#[derive(Clone)]
struct Gpu {
    /// The driver's handle.
    handle: i32,
    name: String,
    /// As the vendor's tools print it.
    uid: String,
}

/// The text of `--list-devices`.
pub fn list() -> Result<String> {
    let mut text = String::new();
    for (kind, gpus) in [("cuda", cuda::devices()?), ("hip", hip::devices()?)] {
        for (index, Gpu { name, uid, .. }) in gpus.into_iter().enumerate() {
            writeln!(text, "{kind}:{index}\t{name}\t{uid}")?;
        }
    }
    Ok(format!("{text}emu\t{}\temu\n", emulator::NAME))
}

/// The text of `--version`.
pub fn versions() -> String {
    let mut text: String = format!("gpu-loader {}\n", env!("CARGO_PKG_VERSION"));
    for (what, version) in [
        ("NVIDIA's driver", cuda::version()),
        ("HIP", hip::version()),
        ("LLVM, with which the emulator reads AMD's code", gpu_llvm::version().ok()),
    ] {
        text += &format!("{what}: {}\n", version.as_deref().unwrap_or("not found"));
    }
    text
}

/// The device that `--device` asks for.
pub fn open(options: &Options, image: &Image) -> Result<Box<dyn Device>> {
    let wants_emulator = match (&options.device, options.needing_emulator()) {
        (Choice::Emulator, _) | (Choice::Auto, Some(_)) => true,
        (_, Some(option)) => bail!("{option} works only with --device emu"),
        (_, None) => false,
    };
    let is_for_amd = matches!(image.kind, Kind::Amdgpu { .. });
    match (&options.device, is_for_amd) {
        (Choice::Cuda(_), true) => {
            bail!("the image is for an AMD GPU: use --device hip or emu, or build it without -mcpu")
        }
        (Choice::Hip(_), false) => {
            bail!("the image is for an NVIDIA GPU: build it with -mcpu=gfx...")
        }
        _ => {}
    }
    let gpus = match (wants_emulator, is_for_amd) {
        (true, _) => Vec::new(),
        (false, true) => hip::devices()?,
        (false, false) => cuda::devices()?,
    };
    if wants_emulator || gpus.is_empty() && options.device == Choice::Auto {
        if !wants_emulator {
            let emulator = if is_for_amd { "emulator" } else { "PTX emulator" };
            crate::say(format!("gpu-loader: no GPU found, so the {emulator} runs this"));
        }
        return Ok(Box::new(emulator::Emulator::new(options)));
    }
    if let Kind::Amdgpu { lanes } = image.kind {
        return hip::open(&gpus, &options.device, lanes);
    }
    ensure!(
        cuda::has_driver(),
        "NVIDIA's driver (libcuda.so) is missing: install it, or use --device emu"
    );
    Ok(Box::new(cuda::Cuda::open(choose(&gpus, &options.device)?)?))
}

fn describe_usage(registers: Option<u64>, stack: u64, shared: u64) -> String {
    let registers = registers.map_or("unknown".to_owned(), |count| count.to_string());
    format!("{registers} registers, {stack} bytes of stack, {shared} bytes of shared memory")
}

/// One of a vendor's GPUs.
fn choose<'a>(gpus: &'a [Gpu], choice: &Choice) -> Result<&'a Gpu> {
    let chosen = match choice {
        Choice::Cuda(index) | Choice::Hip(index) => gpus.get(*index),
        Choice::Uid(uid) => gpus.iter().find(|gpu| gpu.uid.eq_ignore_ascii_case(uid)),
        Choice::Auto | Choice::Emulator => gpus.first(),
    };
    chosen.context("there is no such GPU: see --list-devices")
}

/// Waits for a lock that this user's loaders share. It is held until the file is closed.
pub fn wait_for_turn() -> Result<File> {
    // SAFETY: it takes nothing and cannot fail.
    let path = std::env::temp_dir().join(format!("gpu-loader-{}.lock", unsafe { libc::getuid() }));
    let file = File::options()
        .append(true)
        .create(true)
        .open(&path)
        .and_then(|file| file.lock().map(|()| file));
    file.with_context(|| format!("cannot lock {}", path.display()))
}
