//! An NVIDIA GPU, through the driver API.

use std::collections::HashMap;
use std::ffi::{CString, c_int, c_void};
use std::ops::Range;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use anyhow::{Context, Result, ensure};
use cudarc::driver::result::{self as cu, DriverError};
use cudarc::driver::sys::CUdevice_attribute::{
    self, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
};
use cudarc::driver::sys::CUfunction_attribute::{
    self, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
};
use cudarc::driver::sys::{self, CUresult};
use ptx_emulator::Card;
use rpc_host::cuda::Loaded;
use rpc_host::{Module, Server, SharedMemory};
use rpc_proto::image::{HEAP_SYMBOL, HeapRegion};

use super::launch::{self, Progress};
use super::{Device, Gpu, Halt, jit, stack};
use crate::image::Image;
use crate::options::Options;
use crate::shape::{Shape, count};

/// How long to wait for other processes to leave room for a stack that the card can well hold.
const PATIENCE: Duration = Duration::from_secs(60);
const NOT_LOADED: &str = "no image is loaded";

pub(super) fn has_driver() -> bool {
    // SAFETY: it loads NVIDIA's library, whose initialisers need nothing of us.
    unsafe { sys::is_culib_present() }
}

/// The release of CUDA that the driver serves.
pub(super) fn version() -> Option<String> {
    let mut number: c_int = 0;
    // SAFETY: the library is there, and the pointer is to a local. The call needs no `cuInit`.
    let is_known = has_driver() && unsafe { sys::cuDriverGetVersion(&mut number) }.result().is_ok();
    is_known.then(|| format!("CUDA {}.{}", number / 1000, number % 1000 / 10))
}

/// Every GPU. Having no driver or no GPU is no error, but a driver that fails is.
pub(super) fn devices() -> Result<Vec<Gpu>> {
    if !has_driver() {
        return Ok(Vec::new());
    }
    match cu::init() {
        // The stub is what the CUDA toolkit links programs against.
        Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE | CUresult::CUDA_ERROR_STUB_LIBRARY)) => {
            return Ok(Vec::new());
        }
        outcome => {
            outcome.context("NVIDIA's driver does not start (--device emu does without it)")?
        }
    }
    let describe = |index: i32| {
        let handle = cu::device::get(index)?;
        let mut uid = format!(
            "{:032x}",
            u128::from_be_bytes(bytemuck::cast(cu::device::get_uuid(handle)?.bytes))
        );
        [20, 16, 12, 8].into_iter().for_each(|at| uid.insert(at, '-'));
        Ok(Gpu { handle, name: cu::device::get_name(handle)?, uid: format!("GPU-{uid}") })
    };
    (0..cu::device::get_count()?).map(describe).collect()
}

/// A GPU whose context is current on this thread. That makes each call of the driver here sound,
/// given handles that came from it.
pub(super) struct Cuda {
    gpu: Gpu,
    context: sys::CUcontext,
    stream: sys::CUstream,
    module: sys::CUmodule,
    loaded: Option<Loaded>,
    kernels: HashMap<String, sys::CUfunction>,
    /// The stack of a thread, if there was no room for all that it should have.
    short_stack: Option<u64>,
}

/// A launch for another thread to make.
struct Launch {
    context: sys::CUcontext,
    stream: sys::CUstream,
    kernel: sys::CUfunction,
    shape: Shape,
    parameters: Vec<Vec<u8>>,
}

// SAFETY: any thread may use the driver's handles.
unsafe impl Send for Launch {}

impl Launch {
    fn start(mut self) -> Result<(), DriverError> {
        let mut pointers: Vec<*mut c_void> =
            self.parameters.iter_mut().map(|bytes| bytes.as_mut_ptr().cast()).collect();
        let (blocks, threads) = (self.shape.blocks.into(), self.shape.threads.into());
        // SAFETY: the handles are the driver's, and the plan has checked the number of parameters.
        unsafe {
            cu::ctx::set_current(self.context)?;
            cu::launch_kernel(self.kernel, blocks, threads, 0, self.stream, &mut pointers)
        }
    }
}

impl Cuda {
    pub(super) fn open(gpu: &Gpu) -> Result<Self> {
        // SAFETY: the handle is the driver's, and only `close` releases the context.
        let context = unsafe {
            cu::primary_ctx::retain(gpu.handle)
                .and_then(|context| cu::ctx::set_current(context).map(|()| context))
        }
        .with_context(|| format!("cannot use {}", gpu.name))?;
        let stream = cu::stream::create(cu::stream::StreamKind::Default)?;
        Ok(Self {
            gpu: gpu.clone(),
            context,
            stream,
            module: ptr::null_mut(),
            loaded: None,
            kernels: HashMap::new(),
            short_stack: None,
        })
    }

    fn kernel(&self, name: &str) -> Result<sys::CUfunction> {
        self.kernels.get(name).copied().with_context(|| format!("the image has no kernel `{name}`"))
    }

    fn attribute(&self, kernel: &str, attribute: CUfunction_attribute) -> Result<u64> {
        // SAFETY: see the type.
        Ok(unsafe { cu::function::get_function_attribute(self.kernel(kernel)?, attribute) }? as u64)
    }

    fn property(&self, attribute: CUdevice_attribute) -> Result<u64> {
        // SAFETY: see the type.
        Ok(unsafe { cu::device::get_attribute(self.gpu.handle, attribute) }? as u64)
    }

    fn longest_axes(&self) -> Result<Shape> {
        use CUdevice_attribute::*;
        let lengths = |axes: [CUdevice_attribute; 3]| -> Result<[u32; 3]> {
            let [x, y, z] = axes.map(|axis| self.property(axis));
            Ok([x?, y?, z?].map(|length| length as u32))
        };
        let blocks = [
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
        ];
        let threads = [
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
        ];
        Ok(Shape { blocks: lengths(blocks)?, threads: lengths(threads)? })
    }

    /// Loads a cubin, or compiles PTX so that a block of `threads` has enough registers.
    fn load_module(&mut self, image: &Image, threads: u32) -> Result<()> {
        let mut version: c_int = 0;
        // SAFETY: the pointer is to a local.
        unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
        let Gpu { name, .. } = &self.gpu;
        self.module = jit::load(image, Card::most_registers(threads), &format!("{name} {version}"))
            .with_context(|| format!("{name} does not take the image"))?;
        Ok(())
    }

    /// Gives each thread its stack, where the largest kernel has a `frame` of so many bytes.
    fn reserve_stack(&mut self, options: &Options, frame: u64) -> Result<()> {
        let resident: u64 = self.property(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?
            * self.property(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
        let (wanted, mut refused): (u64, u64) =
            (stack::size(self, options, frame, u64::MAX)?, u64::MAX);
        let (all, start): (u64, Instant) = (cu::mem_get_info()?.1 as u64, Instant::now());
        loop {
            let stack: u64 =
                stack::size(self, options, frame, self.free_memory()? / resident.max(1))?;
            self.short_stack = (stack < wanted).then_some(stack);
            match self.loaded.as_mut().context(NOT_LOADED)?.raise_stack_limit(stack) {
                // Another process may have taken the memory since it was counted.
                Err(_) if stack < refused => refused = stack,
                Err(_) if stack * resident < all / 2 && start.elapsed() < PATIENCE => {
                    thread::sleep(Duration::from_millis(50))
                }
                outcome => return outcome.context("lower --stack-size"),
            }
        }
    }

    fn progress(&self, kernel: &str) -> Progress {
        // SAFETY: see the type.
        match unsafe { sys::cuStreamQuery(self.stream) } {
            CUresult::CUDA_SUCCESS => Progress::Finished,
            CUresult::CUDA_ERROR_NOT_READY => Progress::Running,
            error => {
                let note: Option<String> = self.short_stack.map(|bytes| {
                    format!("\nnote: the GPU's free memory allowed each thread only {bytes} bytes of stack")
                });
                let (gpu, error) = (&self.gpu.name, DriverError(error));
                Progress::Faulted(format!(
                    "error: `{kernel}` faulted on {gpu}: {error}{}",
                    note.unwrap_or_default()
                ))
            }
        }
    }
}

impl Device for Cuda {
    fn name(&self) -> String {
        self.gpu.name.clone()
    }

    fn load(&mut self, image: &Image, options: &Options) -> Result<()> {
        options.shape().check_within(self.longest_axes()?)?;
        // A program without our heap has the driver's, whose size is fixed once a module uses it.
        if let Some(size) = options.heap_size
            && !image.variables.iter().any(|name| name == HEAP_SYMBOL)
        {
            cu::ctx::set_limit(sys::CUlimit::CU_LIMIT_MALLOC_HEAP_SIZE, size as usize)
                .with_context(|| {
                    format!("there is no room for a heap of {size} bytes; lower --heap-size")
                })?;
        }
        self.load_module(image, options.shape().threads.into_iter().product())?;
        // SAFETY: the module is never released, and the context only after this.
        self.loaded = Some(unsafe { Loaded::from_raw(self.module) }?);
        let mut frame: u64 = 0;
        for name in image.kernels() {
            // SAFETY: see the type. This also loads the kernel, which a lazy driver has put off.
            let kernel = match unsafe { cu::module::get_function(self.module, CString::new(name)?) }
            {
                // A cubin lists its other functions too.
                Err(DriverError(CUresult::CUDA_ERROR_NOT_FOUND)) => continue,
                outcome => outcome.with_context(|| format!("cannot load the kernel `{name}`"))?,
            };
            self.kernels.insert(name.to_owned(), kernel);
            frame = frame.max(self.attribute(name, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)?);
        }
        self.reserve_stack(options, frame)
    }

    fn check_shape(&self, kernel: &str, shape: Shape) -> Result<()> {
        shape.check_within(self.longest_axes()?)?;
        let threads = count(shape.threads);
        if threads <= Card::most_threads(Card::MOST_REGISTERS).into() {
            return Ok(());
        }
        let most = self.attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?;
        ensure!(
            threads <= most,
            "`{kernel}` fits {most} threads in a block of this GPU, not {threads}"
        );
        Ok(())
    }

    fn resource_usage(&self, kernel: &str) -> Result<String> {
        let [registers, stack, shared] = [
            CU_FUNC_ATTRIBUTE_NUM_REGS,
            CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
        ]
        .map(|attribute| self.attribute(kernel, attribute));
        Ok(super::describe_usage(Some(registers?), stack?, shared?))
    }

    fn free_memory(&self) -> Result<u64> {
        Ok(cu::mem_get_info()?.0 as u64)
    }

    fn lazy_heap(&mut self, most: u64) -> Result<Option<HeapRegion>> {
        if self.property(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)? == 0 {
            return Ok(None);
        }
        // The driver finds each page, and zeroes it, when a kernel first touches it. To touch more
        // than is free can hang a card.
        let (free, total) = cu::mem_get_info()?;
        let size: usize = (total / 4).min(free).min(most as usize);
        // SAFETY: see the type.
        let base: u64 =
            unsafe { cu::malloc_managed(size, sys::CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL) }?;
        Ok(Some(HeapRegion { base, size: size as u64 }))
    }

    fn allocate(&mut self, size: u64) -> Result<u64> {
        // SAFETY: see the type; the block has that size. Our stream waits for the null stream.
        unsafe {
            let address = cu::malloc_sync(size as usize)?;
            cu::memset_d8_sync(address, 0, size as usize)?;
            Ok(address)
        }
    }

    fn launch(
        &mut self,
        kernel: &str,
        shape: Shape,
        parameters: &[&[u8]],
        server: &mut Server<'_>,
    ) -> Result<Result<(), Halt>> {
        let launch = Launch {
            context: self.context,
            stream: self.stream,
            kernel: self.kernel(kernel)?,
            shape,
            parameters: parameters.iter().map(|bytes| bytes.to_vec()).collect(),
        };
        let failure = format!("cannot launch `{kernel}`");
        launch::serve(server, || launch.start().context(failure), || self.progress(kernel))
    }

    fn close(&mut self) -> bool {
        if !launch::ends_soon(|| self.progress("")) {
            return false;
        }
        self.loaded = None;
        // SAFETY: `open` has retained it, and none of its handles is used again.
        unsafe { cu::primary_ctx::release(self.gpu.handle) }.is_ok()
    }
}

// SAFETY: `Loaded` does the work, and lasts as long as this.
unsafe impl Module for Cuda {
    fn lanes(&self) -> u32 {
        32
    }

    fn variable(&self, name: &str) -> Result<Option<Range<u64>>> {
        self.loaded.as_ref().context(NOT_LOADED)?.variable(name)
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<()> {
        self.loaded.as_ref().context(NOT_LOADED)?.read(address, into)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        self.loaded.as_mut().context(NOT_LOADED)?.write(address, bytes)
    }

    fn share(&mut self, size: usize) -> Result<SharedMemory> {
        self.loaded.as_mut().context(NOT_LOADED)?.share(size)
    }
}
