//! Launches the kernel of `kernel.rs` and serves it. The argument is the kernel's image.

mod opcodes;

use anyhow::{Context, Result, bail};
use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use rpc_host::{Custom, Options};

fn main() -> Result<()> {
    let image = std::env::args_os().nth(1).context("name the kernel's image")?;
    let context = CudaContext::new(0)?;
    let module = context.load_module(Ptx::from_file(image))?;
    let (stream, kernel) = (context.default_stream(), module.load_function("add_tax")?);
    let mut prices = stream.alloc_zeros::<f64>(3)?;

    let options = Options::inherit()?.opcode(opcodes::PRICE, |item| f64::from(item + 1) * 10.0);
    let service = rpc_host::cuda::attach(&context, &module, options)?;

    let shape = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (3, 1, 1), shared_mem_bytes: 0 };
    // SAFETY: these are the kernel's parameters, with a price for each thread.
    unsafe { stream.launch_builder(&kernel).arg(&mut prices).arg(&0.25_f32).launch(shape) }?;
    if let Some(stop) = service.detach() {
        bail!(stop);
    }
    println!("with tax: {:?}", stream.clone_dtoh(&prices)?);
    Ok(())
}
