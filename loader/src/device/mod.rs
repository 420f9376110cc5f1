//! The back ends, and the choice between them.

mod cuda;
mod emulator;

use std::ffi::c_int;
use std::fs::File;
use std::ops::Range;
use std::ptr::NonNull;

use anyhow::{Context, Result, bail, ensure};
use ptx_emulator::Shape;
use rpc_host::{Server, Stop};

use crate::image::{Image, Kind};
use crate::options::{Choice, Options};

const LARGEST_DEFAULT_HEAP: u64 = 4 << 30;

/// Why a kernel did not run to its end.
pub enum Halt {
    /// The program has asked to end, or asked for something impossible. It may still be running.
    Server(Stop),
    /// It did something wrong, as this report says.
    Fault(String),
}

/// Host memory that the device can reach.
pub struct SharedMemory {
    pub host: NonNull<u8>,
    pub device: u64,
}

/// Something that runs one image. Its memory lasts as long as it does.
pub trait Device {
    fn name(&self) -> String;
    /// Loads the image and every kernel of it. The methods below need that done.
    fn load(&mut self, image: &Image, options: &Options) -> Result<()>;
    /// The number of lanes in a warp.
    fn lanes(&self) -> u32;
    fn variable(&self, name: &str) -> Option<Range<u64>>;
    /// Fails, with the cause, if `kernel` cannot be launched in this shape.
    fn check_shape(&self, kernel: &str, shape: Shape) -> Result<()>;
    fn resource_usage(&self, kernel: &str) -> Result<String>;

    fn default_heap_size(&self) -> Result<u64>;
    /// Allocates zeroed device memory.
    fn allocate(&mut self, size: u64) -> Result<u64>;
    /// Allocates host memory, aligned to a page, in which each side sees the other's stores.
    fn share(&mut self, size: usize) -> Result<SharedMemory>;
    fn read(&self, address: u64, into: &mut [u8]) -> Result<()>;
    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()>;

    /// Runs a kernel, and polls `server` until it ends.
    fn launch(
        &mut self,
        kernel: &str,
        shape: Shape,
        parameters: &[&[u8]],
        server: &mut Server<'_>,
    ) -> Result<Result<(), Halt>>;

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

    fn set_variable(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let variable =
            self.variable(name).with_context(|| format!("the image has no variable `{name}`"))?;
        let size = variable.end - variable.start;
        ensure!(size == bytes.len() as u64, "`{name}` has {size} bytes, not {}", bytes.len());
        self.write(variable.start, bytes)
    }
}

/// The text of `--list-devices`.
pub fn list() -> Result<String> {
    let gpus = cuda::devices()?.into_iter().enumerate();
    let lines: String =
        gpus.map(|(index, gpu)| format!("cuda:{index}\t{}\t{}\n", gpu.name, gpu.uid)).collect();
    Ok(format!("{lines}emu\t{}\temu\n", emulator::NAME))
}

/// The device that `--device` asks for.
pub fn open(options: &Options, image: &Image) -> Result<Box<dyn Device>> {
    if image.kind == Kind::Amdgpu || matches!(options.device, Choice::Hip(_)) {
        bail!(
            "this loader has no back end for AMD GPUs: run their images with LLVM's amdhsa-loader"
        );
    }
    match (&options.device, options.needing_emulator()) {
        (Choice::Emulator, _) | (Choice::Auto, Some(_)) => {
            return Ok(Box::new(emulator::Emulator::new(options)));
        }
        (_, Some(option)) => bail!("{option} works only with --device emu"),
        (_, None) => {}
    }
    let gpus = cuda::devices()?;
    let chosen = match &options.device {
        Choice::Cuda(index) => gpus.get(*index),
        Choice::Uid(uid) => gpus.iter().find(|gpu| gpu.uid.eq_ignore_ascii_case(uid)),
        _ if gpus.is_empty() => {
            crate::say("gpu-loader: no GPU found, so the PTX emulator runs this");
            return Ok(Box::new(emulator::Emulator::new(options)));
        }
        _ => gpus.first(),
    };
    ensure!(
        cuda::has_driver(),
        "NVIDIA's driver (libcuda.so) is missing: install it, or use --device emu"
    );
    Ok(Box::new(cuda::Cuda::open(chosen.context("there is no such GPU: see --list-devices")?)?))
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
