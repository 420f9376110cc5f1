//! One run of a program: its mailbox, its heap, and its launches.

use std::ffi::{OsString, c_int};
use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rpc_host::{MOST_PORTS, Mailbox, Server};
use rpc_proto::image::{
    CLIENT_SYMBOL, DEFAULT_STACK_LIMIT, EXTENSION_SYMBOL, HEAP_SYMBOL, HeapRegion, SPARE_THREADS,
    SPARES_SYMBOL, STACK_LIMIT_SYMBOL, STACKS_SYMBOL,
};

use crate::device::{Device, Halt};
use crate::image::Image;
use crate::options::{Options, Protocol};
use crate::shape::{Shape, count};
use crate::startup::{self, Parameters, Step};
use crate::{statistics, timeout};

/// On AMD a depth of the stack must fit 32 bits.
const MOST_STACK_LIMIT: u64 = 1 << 30;
const LARGEST_DEFAULT_HEAP: u64 = 4 << 30;

/// Runs the program, and returns its status or why it stopped short.
pub fn run(
    device: &mut dyn Device,
    image: &Image,
    options: &Options,
) -> Result<Result<c_int, Halt>> {
    let mut steps = startup::plan(image, options)?;
    let create = |path: &std::path::Path| {
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let statistics_file = options.stats.as_deref().map(create).transpose()?;
    device.load(image, options)?;
    for step in &steps {
        device.check_shape(&step.kernel, step.shape)?;
    }
    let shape = add_spares(device, options, &mut steps)?;

    // A driver may deadlock if it allocates while a kernel waits for us, so all of that comes first.
    let mailbox = attach_mailbox(device, options, shape)?;
    let mut server = Server::new(&mailbox, reserve_heap(device, options)?);
    reserve_stacks(device, options, shape)?;
    startup::build_arrays(device, image)?;
    let environment: Vec<OsString> =
        std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
    let argc = (options.argv.len() as c_int).to_le_bytes();
    let argv = startup::upload_strings(device, &options.argv)?.to_le_bytes();
    let envp = startup::upload_strings(device, &environment)?.to_le_bytes();
    let status_address = device.allocate(size_of::<c_int>() as u64)?;

    timeout::start(options.timeout);
    let (mut status, mut kernel_time, mut halt) = ([0_u8; 4], Duration::ZERO, None);
    for step in &steps {
        if options.print_resource_usage {
            crate::say(format!("{}: {}", step.kernel, device.resource_usage(&step.kernel)?));
        }
        let parameters: &[&[u8]] = match step.parameters {
            Parameters::Nothing => &[],
            Parameters::Arguments => &[&argc, &argv, &envp],
            Parameters::ArgumentsAndStatus => &[&argc, &argv, &envp, &status_address.to_le_bytes()],
            Parameters::Status => &[&status],
        };
        let start = Instant::now();
        halt = device.launch(&step.kernel, step.shape, parameters, &mut server)?.err();
        if let Some(Halt::Server(_) | Halt::TimedOut) = halt {
            server.write_console();
        } else {
            // What was handed over before a fault is served too, and may explain it.
            halt = server.drain().err().map(Halt::Server).or(halt);
        }
        if halt.is_none() {
            device.read(status_address, &mut status)?;
        }
        kernel_time += start.elapsed();
        if halt.is_some() {
            break;
        }
    }
    if let Some(file) = statistics_file {
        statistics::write(file, device, kernel_time, server.round_trips())
            .context("cannot write the statistics")?;
    }
    Ok(device.conclude(halt.map_or(Ok(c_int::from_le_bytes(status)), Err), options))
}

/// Widens the launch of `main` by the blocks that run a program's threads, if it can start any.
/// Returns the largest launch.
fn add_spares(device: &mut dyn Device, options: &Options, steps: &mut [Step]) -> Result<Shape> {
    let runs_main = |step: &&mut Step| matches!(step.parameters, Parameters::ArgumentsAndStatus);
    let (Some(step), Some(_)) = (steps.iter_mut().find(runs_main), device.variable(SPARES_SYMBOL)?)
    else {
        return Ok(options.shape());
    };
    let Shape { blocks: [own, height, depth], threads } = step.shape;
    let warps_of_column =
        count([1, height, depth]) * count(threads).div_ceil(device.lanes().into());
    let spare = (SPARE_THREADS as u64).div_ceil(warps_of_column) as u32;
    step.shape.blocks[0] = own.saturating_add(spare);
    device.check_shape(&step.kernel, step.shape).context("cannot add blocks for the threads")?;
    device.set_variable(SPARES_SYMBOL, &own.to_le_bytes())?;
    Ok(step.shape)
}

fn attach_mailbox(device: &mut dyn Device, options: &Options, shape: Shape) -> Result<Mailbox> {
    let Shape { blocks, threads } = shape;
    let warps = count(blocks).saturating_mul(count(threads).div_ceil(device.lanes().into()));
    // A warp whose lanes have parted may want several at once.
    let ports = warps.saturating_mul(4).clamp(1, MOST_PORTS.into()) as u32;
    // SAFETY: the device is never dropped, and has launched nothing.
    unsafe {
        let mut mailbox = Mailbox::attach(device, ports, options.protocol == Protocol::Auto)?;
        // Else the first call is to fail, as it would on the host.
        if options.protocol == Protocol::Auto && [1, 2].into_iter().all(is_writable) {
            mailbox.add_console(device)?;
        }
        Ok(mailbox)
    }
}

fn is_writable(descriptor: libc::c_int) -> bool {
    // SAFETY: it only asks.
    let flags = unsafe { libc::fcntl(descriptor, libc::F_GETFL) };
    matches!(flags & libc::O_ACCMODE, libc::O_WRONLY | libc::O_RDWR)
}

/// Our library takes its heap whole. LLVM's asks the server for pieces of it.
fn reserve_heap(device: &mut dyn Device, options: &Options) -> Result<rpc_host::Options> {
    let server = rpc_host::Options::inherit()?.own_process();
    // A stock server hands over no heap, so in its place we do only when asked to.
    let offers_heap = options.protocol == Protocol::Auto || options.heap_size.is_some();
    let takes_heap = offers_heap && device.variable(HEAP_SYMBOL)?.is_some();
    let asks_for_pieces =
        device.variable(CLIENT_SYMBOL)?.is_some() && device.variable(EXTENSION_SYMBOL)?.is_none();
    if !takes_heap && !asks_for_pieces {
        return Ok(server);
    }
    let HeapRegion { base, size } = heap_memory(device, options)?;
    if takes_heap {
        device.set_variable(HEAP_SYMBOL, bytemuck::bytes_of(&HeapRegion { base, size }))?;
        return Ok(server);
    }
    Ok(server.device_memory(base..base + size))
}

fn heap_memory(device: &mut dyn Device, options: &Options) -> Result<HeapRegion> {
    if options.heap_size.is_none() && !options.reserve_heap {
        let lazy = device.lazy_heap(LARGEST_DEFAULT_HEAP);
        if let Some(region) = lazy.context("there is no room for a heap; set --heap-size")? {
            return Ok(region);
        }
    }
    let size: u64 = match options.heap_size {
        Some(size) => size,
        None => (device.free_memory()? / 4).min(LARGEST_DEFAULT_HEAP),
    };
    let failure = || format!("there is no room for a heap of {size} bytes; lower --heap-size");
    Ok(HeapRegion { base: device.allocate(size.max(1)).with_context(failure)?, size })
}

/// Sets memory aside for the frames that the link has moved off the GPU's own stack. Threads that
/// need more than their share take it from the heap.
fn reserve_stacks(device: &mut dyn Device, options: &Options, shape: Shape) -> Result<()> {
    /// What the threads share, unless one alone may take more.
    const MOST_BYTES: u64 = 256 << 20;
    if device.variable(STACK_LIMIT_SYMBOL)?.is_none() {
        return Ok(());
    }
    let limit = options.stack_size.unwrap_or(0).clamp(DEFAULT_STACK_LIMIT, MOST_STACK_LIMIT);
    device.set_variable(STACK_LIMIT_SYMBOL, &limit.to_le_bytes())?;
    // A stack is a chain of blocks, which it cannot fill to the last byte.
    let for_one = limit * 2 + (1 << 20);
    let Shape { blocks, threads } = shape;
    let size = for_one
        .saturating_mul(count(blocks))
        .saturating_mul(count(threads))
        .min(MOST_BYTES.max(for_one));
    let base = device.allocate(size).with_context(|| {
        format!("there is no room for {size} bytes of stacks; lower --stack-size")
    })?;
    device.set_variable(STACKS_SYMBOL, bytemuck::bytes_of(&HeapRegion { base, size }))
}
