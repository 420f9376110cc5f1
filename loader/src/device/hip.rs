//! An AMD GPU, through HIP.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int, c_void};
use std::ops::Range;
use std::ptr;

use anyhow::{Context, Result, ensure};
use rpc_host::hip::{Api, Handle, Loaded, Status, fetch};
use rpc_host::{Module, Server, SharedMemory};

use super::launch::{self, Progress};
use super::{Device, Gpu, Halt, choose, stack};
use crate::image::{Image, amdgpu};
use crate::options::{Choice, Options};
use crate::shape::Shape;

const NOT_LOADED: &str = "no image is loaded";

/// Those of `hipFunction_attribute` that we ask for.
#[derive(Clone, Copy)]
enum Attribute {
    MostThreads = 0,
    SharedBytes = 1,
    FrameBytes = 3,
    Registers = 4,
}

/// The runtime's release. Without a GPU, some do not tell.
pub(super) fn version() -> Option<String> {
    let api = Api::get()?;
    // SAFETY: the pointer is to a local.
    Some(match fetch(|number| unsafe { (api.hipRuntimeGetVersion)(number) }) {
        Ok(number) => format!("{}.{}", number / 10_000_000, number / 100_000 % 100),
        Err(error) => format!("found, but it does not start: {error}"),
    })
}

/// Every GPU. Having no HIP or no GPU is no error, but a runtime that fails is.
pub(super) fn devices() -> Result<Vec<Gpu>> {
    let Some(api) = Api::get() else { return Ok(Vec::new()) };
    let mut count: c_int = 0;
    // SAFETY: the pointer is to a local. The call starts the runtime.
    match unsafe { (api.hipGetDeviceCount)(&mut count) } {
        // Older releases give the second where the kernel's driver is missing.
        Status::NO_DEVICE | Status::INVALID_DEVICE => return Ok(Vec::new()),
        status => status.check().context("HIP does not start (--device emu does without it)")?,
    }
    // SAFETY: a device's handle is its index, and the name has more room than the size given.
    let describe = |handle: c_int| unsafe {
        let mut name = [0_u8; 256];
        (api.hipDeviceGetName)(name.as_mut_ptr().cast(), 255, handle).check()?;
        let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy().into_owned();
        // Its 16 bytes are the hexadecimal digits that `rocminfo` prints.
        let uid: [u8; 16] = fetch(|uid| (api.hipDeviceGetUuid)(uid, handle))?;
        let uid = format!("GPU-{}", String::from_utf8_lossy(&uid).trim_end_matches('\0'));
        Ok(Gpu { handle, name, uid })
    };
    (0..count).map(describe).collect()
}

/// The chosen one of `gpus`, for an image whose waves have `lanes`.
pub(super) fn open(gpus: &[Gpu], choice: &Choice, lanes: u32) -> Result<Box<dyn Device>> {
    let api =
        Api::get().context("HIP (libamdhip64.so) is missing: install it, or use --device emu")?;
    ensure!(
        !gpus.is_empty(),
        "HIP finds no device for this image, which has waves of {lanes} lanes: check that `rocminfo` lists a GPU"
    );
    let gpu = choose(gpus, choice)?.clone();
    // SAFETY: the handle is HIP's.
    unsafe { (api.hipSetDevice)(gpu.handle) }
        .check()
        .with_context(|| format!("cannot use {}", gpu.name))?;
    // SAFETY: the pointer is to a local.
    let stream = fetch(|stream| unsafe { (api.hipStreamCreate)(stream) })?;
    let (code, kernels) = (Vec::new(), HashMap::new());
    Ok(Box::new(Hip { api, gpu, lanes, stream, loaded: None, code, kernels }))
}

/// A GPU that is current on this thread. That makes each call of HIP here sound, given handles that
/// came from it.
struct Hip {
    api: &'static Api,
    gpu: Gpu,
    lanes: u32,
    stream: Handle,
    loaded: Option<Loaded>,
    /// HIP may read the code object for as long as the module lasts.
    code: Vec<u8>,
    kernels: HashMap<String, Handle>,
}

/// A launch for another thread to make.
struct Launch {
    api: &'static Api,
    gpu: c_int,
    stream: Handle,
    kernel: Handle,
    shape: Shape,
    parameters: Vec<Vec<u8>>,
}

// SAFETY: any thread may use HIP's handles.
unsafe impl Send for Launch {}

impl Launch {
    fn start(mut self) -> Result<()> {
        let mut pointers: Vec<*mut c_void> =
            self.parameters.iter_mut().map(|bytes| bytes.as_mut_ptr().cast()).collect();
        let Shape { blocks: [x, y, z], threads: [width, height, depth] } = self.shape;
        let (parameters, extra) = (pointers.as_mut_ptr(), ptr::null_mut());
        let (launch, kernel, stream) = (self.api.hipModuleLaunchKernel, self.kernel, self.stream);
        // SAFETY: the handles are HIP's, and the plan has checked the number of parameters.
        unsafe {
            (self.api.hipSetDevice)(self.gpu).check()?;
            launch(kernel, x, y, z, width, height, depth, 0, stream, parameters, extra).check()
        }
    }
}

impl Hip {
    fn kernel(&self, name: &str) -> Result<Handle> {
        self.kernels.get(name).copied().with_context(|| format!("the image has no kernel `{name}`"))
    }

    fn attribute(&self, kernel: &str, attribute: Attribute) -> Result<u64> {
        let (kernel, get) = (self.kernel(kernel)?, self.api.hipFuncGetAttribute);
        // SAFETY: see the type.
        Ok(fetch(|value| unsafe { get(value, attribute as c_int, kernel) })? as u64)
    }
}

impl Device for Hip {
    fn name(&self) -> String {
        self.gpu.name.clone()
    }

    fn load(&mut self, image: &Image, options: &Options) -> Result<()> {
        self.code = amdgpu::without_automatic_kernels(&image.bytes);
        let (api, code) = (self.api, self.code.as_ptr().cast());
        // SAFETY: see the type; the code object is whole, and stays in place.
        let module = fetch(|module| unsafe { (api.hipModuleLoadData)(module, code) });
        let module = module.with_context(|| {
            format!("{} does not take the image; is -mcpu its processor?", self.gpu.name)
        })?;
        // SAFETY: the module is never unloaded, and the lanes are the image's own.
        self.loaded = Some(unsafe { Loaded::from_raw(module, self.lanes) }?);
        let mut frame: u64 = 0;
        for name in image.kernels() {
            let symbol = CString::new(name)?;
            // SAFETY: see the type.
            let kernel =
                fetch(|it| unsafe { (api.hipModuleGetFunction)(it, module, symbol.as_ptr()) });
            let kernel = kernel.with_context(|| format!("cannot load the kernel `{name}`"))?;
            self.kernels.insert(name.to_owned(), kernel);
            frame = frame.max(self.attribute(name, Attribute::FrameBytes)?);
        }
        let stack = stack::size_for_amd(self, options, frame)?;
        let raised = self.loaded.as_mut().context(NOT_LOADED)?.raise_stack_limit(stack);
        raised.context("lower --stack-size")
    }

    fn check_shape(&self, kernel: &str, shape: Shape) -> Result<()> {
        let most = self.attribute(kernel, Attribute::MostThreads)?;
        // A dispatch counts the threads along an axis in 32 bits.
        let blocks = shape.threads.map(|length| u32::MAX / length.max(1));
        shape.check_within(Shape { blocks, threads: [most as u32; 3] })
    }

    fn resource_usage(&self, kernel: &str) -> Result<String> {
        let [registers, stack, shared] =
            [Attribute::Registers, Attribute::FrameBytes, Attribute::SharedBytes]
                .map(|attribute| self.attribute(kernel, attribute));
        Ok(super::describe_usage(Some(registers?), stack?, shared?))
    }

    fn free_memory(&self) -> Result<u64> {
        // SAFETY: see the type; both pointers are to locals.
        Ok(fetch(|free| unsafe { (self.api.hipMemGetInfo)(free, &mut 0) })? as u64)
    }

    fn allocate(&mut self, size: u64) -> Result<u64> {
        // SAFETY: see the type; the block has that size.
        unsafe {
            let block = fetch(|block| (self.api.hipMalloc)(block, size as usize))?;
            (self.api.hipMemset)(block, 0, size as usize).check()?;
            (self.api.hipDeviceSynchronize)().check().map(|()| block as u64)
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
            api: self.api,
            gpu: self.gpu.handle,
            stream: self.stream,
            kernel: self.kernel(kernel)?,
            shape,
            parameters: parameters.iter().map(|bytes| bytes.to_vec()).collect(),
        };
        let failure = format!("cannot launch `{kernel}`");
        // SAFETY: see the type.
        let progress = || match unsafe { (self.api.hipStreamQuery)(self.stream) } {
            Status::SUCCESS => Progress::Finished,
            Status::NOT_READY => Progress::Running,
            error => Progress::Faulted(format!(
                "error: `{kernel}` faulted on {}: {error}",
                self.gpu.name
            )),
        };
        launch::serve(server, || launch.start().context(failure), progress)
    }
}

// SAFETY: it is all `Loaded`'s, which is never dropped.
unsafe impl Module for Hip {
    fn lanes(&self) -> u32 {
        self.lanes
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
