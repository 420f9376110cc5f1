//! One run of a program: its mailbox, its heap, and its launches.

use std::ffi::{OsString, c_int};
use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ptx_emulator::Shape;
use rpc_host::{Mailbox, Server};
use rpc_proto::image::{CLIENT_SIZE, CLIENT_SYMBOL, EXTENSION_SYMBOL, HEAP_SYMBOL, HeapRegion};
use rpc_proto::{Layout, WINDOW_BYTES};

use crate::device::{Device, Halt};
use crate::image::Image;
use crate::options::{Options, Protocol};
use crate::startup::{self, Parameters};
use crate::statistics;

/// With this many, a round trip's latency is hidden. More would only lengthen the server's scan.
const MOST_PORTS: u64 = 512;

/// Runs the program, and returns its status or why it stopped short.
pub fn run(
    device: &mut dyn Device,
    image: &Image,
    options: &Options,
) -> Result<Result<c_int, Halt>> {
    let steps = startup::plan(image, options)?;
    let create = |path: &std::path::Path| {
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let statistics_file = options.stats.as_deref().map(create).transpose()?;
    device.load(image, options)?;
    for step in &steps {
        device.check_shape(&step.kernel, step.shape)?;
    }

    // A driver may deadlock if it allocates while a kernel waits for us, so all of that comes first.
    let mailbox = attach_mailbox(device, options)?;
    let mut server = Server::new(&mailbox, reserve_heap(device, options)?);
    startup::build_arrays(device, image)?;
    let environment: Vec<OsString> =
        std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
    let argc = (options.argv.len() as c_int).to_le_bytes();
    let argv = startup::upload_strings(device, &options.argv)?.to_le_bytes();
    let envp = startup::upload_strings(device, &environment)?.to_le_bytes();
    let status_address = device.allocate(size_of::<c_int>() as u64)?;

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
        kernel_time += start.elapsed();
        if !matches!(halt, Some(Halt::Server(_))) {
            // What was handed over before a fault is served too, and may explain it.
            halt = server.drain().err().map(Halt::Server).or(halt);
        }
        if halt.is_some() {
            break;
        }
        device.read(status_address, &mut status)?;
    }
    if let Some(file) = statistics_file {
        statistics::write(file, device, kernel_time, server.round_trips())
            .context("cannot write the statistics")?;
    }
    Ok(device.conclude(halt.map_or(Ok(c_int::from_le_bytes(status)), Err), options))
}

fn attach_mailbox(device: &mut dyn Device, options: &Options) -> Result<Mailbox> {
    let Shape { blocks, threads } = options.shape();
    let count = |extent: [u32; 3]| {
        extent.into_iter().fold(1_u64, |count, length| count.saturating_mul(length.into()))
    };
    let warps = count(blocks).saturating_mul(count(threads).div_ceil(device.lanes().into()));
    // A warp whose lanes have parted may want several at once.
    let ports = warps.saturating_mul(4).clamp(1, MOST_PORTS) as u32;
    let layout =
        Layout::new(ports, device.lanes()).context("the device's warps have an odd size")?;
    let buffer = device.share(layout.size())?;
    // SAFETY: the memory is fresh, has the layout's size, and lasts as long as the device.
    let mut mailbox = unsafe { Mailbox::new(buffer.host.as_ptr(), layout) };

    if let Some(client) = device.variable(CLIENT_SYMBOL) {
        let size = client.end - client.start;
        ensure!(
            size == CLIENT_SIZE as u64,
            "the image speaks another version of LLVM's protocol (`{CLIENT_SYMBOL}` has {size} bytes, not {CLIENT_SIZE}): rebuild it with gpu-cc"
        );
        device.write(client.start, &layout.client_bytes(buffer.device))?;
    }
    if options.protocol == Protocol::Auto && device.variable(EXTENSION_SYMBOL).is_some() {
        let windows = device.share(ports as usize * WINDOW_BYTES)?;
        // SAFETY: the memory is fresh, has a window for each port, and lasts as long as the device.
        let announcement = unsafe { mailbox.extend(windows.host.cast(), windows.device) };
        device.set_variable(EXTENSION_SYMBOL, bytemuck::bytes_of(&announcement))?;
    }
    Ok(mailbox)
}

/// Our library takes its heap whole. LLVM's asks the server for pieces of it.
fn reserve_heap(device: &mut dyn Device, options: &Options) -> Result<rpc_host::Options> {
    let server = rpc_host::Options::inherit().context("a standard stream is closed")?.own_process();
    let takes_heap = options.protocol == Protocol::Auto && device.variable(HEAP_SYMBOL).is_some();
    let asks_for_pieces =
        device.variable(CLIENT_SYMBOL).is_some() && device.variable(EXTENSION_SYMBOL).is_none();
    if !takes_heap && !asks_for_pieces {
        return Ok(server);
    }
    let size = options.heap_size.map_or_else(|| device.default_heap_size(), Ok)?;
    let base = device.allocate(size.max(1)).with_context(|| {
        format!("there is no room for a heap of {size} bytes; lower --heap-size")
    })?;
    if takes_heap {
        device.set_variable(HEAP_SYMBOL, bytemuck::bytes_of(&HeapRegion { base, size }))?;
        return Ok(server);
    }
    Ok(server.device_memory(base..base + size))
}
