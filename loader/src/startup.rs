//! What a program's start-up code needs from the loader, and the kernels to launch.
//!
//! LLVM's has two generations. In the older, which ours follows, `_begin` and `_end` run the
//! constructors and destructors, and `_end` takes the status and calls `exit`. In the newer, `_end`
//! takes nothing and the loader launches a kernel for each of the two arrays.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, ensure};

use crate::device::Device;
use crate::image::{Image, Kind};
use crate::options::Options;
use crate::shape::Shape;

/// One launch.
pub struct Step {
    pub kernel: String,
    pub shape: Shape,
    pub parameters: Parameters,
}

#[derive(Clone, Copy)]
pub enum Parameters {
    Nothing,
    /// `argc`, `argv` and `envp`.
    Arguments,
    /// Those, and the address of the status.
    ArgumentsAndStatus,
    /// The status.
    Status,
}

/// The launches that make up a run.
pub fn plan(image: &Image, options: &Options) -> Result<Vec<Step>> {
    let step = |kernel: &str, shape: Shape, parameters: Parameters| Step {
        kernel: kernel.to_owned(),
        shape,
        parameters,
    };
    let (one, all) = (Shape::ONE_THREAD, options.shape());
    let ends_itself = options.kernel.is_empty() && image.parameters_of("_end") == Some(1);
    let mut steps: Vec<Step> =
        options.kernel.iter().map(|name| step(name, all, Parameters::Nothing)).collect();
    if steps.is_empty() {
        ensure!(
            image.parameters_of("_start").is_some(),
            "the image has no kernel `_start`: link it with gpu-cc, or name a kernel with --kernel"
        );
        steps.push(step("_begin", one, Parameters::Arguments));
        steps.push(step("_start", all, Parameters::ArgumentsAndStatus));
        steps.push(step(
            "_end",
            one,
            if ends_itself { Parameters::Status } else { Parameters::Nothing },
        ));
    }
    for step in &steps {
        let count = image
            .parameters_of(&step.kernel)
            .with_context(|| format!("the image has no kernel `{}`", step.kernel))?;
        let expected = [0, 3, 4, 1][step.parameters as usize];
        ensure!(
            count == expected,
            "the kernel `{}` has {count} parameters, not {expected}",
            step.kernel
        );
    }
    if !ends_itself {
        let names = match image.kind {
            Kind::Amdgpu { .. } => ["amdgcn.device.init", "amdgcn.device.fini"],
            Kind::Ptx | Kind::Cubin => ["nvptx$device$init", "nvptx$device$fini"],
        };
        let [init, fini] = names
            .map(|name| image.parameters_of(name).map(|_| step(name, one, Parameters::Nothing)));
        steps = init.into_iter().chain(steps).chain(fini).collect();
    }
    Ok(steps)
}

fn upload(device: &mut dyn Device, size: usize, fill: impl FnOnce(u64) -> Vec<u8>) -> Result<u64> {
    // The library reads strings in whole words, which NVIDIA's sanitizer wants inside the block.
    let address = device.allocate(size.max(1).next_multiple_of(size_of::<u64>()) as u64)?;
    device.write(address, &fill(address))?;
    Ok(address)
}

/// Copies `strings` to the device, and returns the address of their null-terminated array.
pub fn upload_strings(device: &mut dyn Device, strings: &[OsString]) -> Result<u64> {
    let table_size = (strings.len() + 1) * size_of::<u64>();
    let text_size: usize = strings.iter().map(|string| string.len() + 1).sum();
    upload(device, table_size + text_size, |address| {
        let mut bytes: Vec<u8> = vec![0; table_size];
        for (index, string) in strings.iter().enumerate() {
            let pointer = address + bytes.len() as u64;
            bytes[index * 8..][..8].copy_from_slice(&pointer.to_le_bytes());
            bytes.extend(string.as_bytes().iter().chain(&[0]));
        }
        bytes
    })
}

/// PTX has no sections, so each constructor is a variable whose name ends in its priority. This
/// gathers them into the arrays that a linker would have made.
pub fn build_arrays(device: &mut dyn Device, image: &Image) -> Result<()> {
    for array in ["__init_array", "__fini_array"] {
        let prefix = format!("{array}_object_");
        let mut entries: Vec<&String> =
            image.variables.iter().filter(|name| name.starts_with(&prefix)).collect();
        entries.sort_by_key(|name| {
            name.rsplit('_').next().and_then(|priority| priority.parse::<u32>().ok())
        });
        if entries.is_empty() {
            continue;
        }
        let mut functions: Vec<u8> = vec![0; entries.len() * size_of::<u64>()];
        for (name, function) in entries.into_iter().zip(functions.chunks_mut(size_of::<u64>())) {
            let entry = device.variable(name)?.with_context(|| format!("cannot find `{name}`"))?;
            device.read(entry.start, function)?;
        }
        let size = functions.len();
        let start = upload(device, size, |_| functions)?;
        for (bound, address) in [("start", start), ("end", start + size as u64)] {
            device.set_variable(&format!("{array}_{bound}"), &address.to_le_bytes())?;
        }
    }
    Ok(())
}
