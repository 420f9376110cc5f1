//! Where benchmarks find their programs and run them: in the checkout, or in a bundle.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use gpu_toolchain::Target;

use crate::dist::Prefix;
use gpu_toolchain::files::update;
use gpu_toolchain::process::{output, run};

/// The loader, the device and the compiled programs.
pub struct Lab {
    /// A copy of `benches/`, with an image beside each C file.
    pub directory: PathBuf,
    /// The value for `--device`.
    pub device: String,
    /// The device's name, for the tables.
    pub device_name: String,
    loader: PathBuf,
}

/// What `--stats` says of a run. On a GPU the last four are 0.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the fields are the loader's")]
pub struct Counts {
    pub kernel_seconds: f64,
    pub round_trips: u64,
    pub instructions: u64,
    pub atomics: u64,
    pub host_accesses: u64,
    pub global_accesses: u64,
}

impl Lab {
    /// Compiles the programs into `directory`.
    pub fn prepare(prefix: &Prefix, directory: &Path) -> Result<()> {
        update(&crate::root().join("benches"), directory)?;
        for topic in fs::read_dir(directory)? {
            for file in fs::read_dir(topic?.path()).into_iter().flatten() {
                let source = file?.path();
                if source.extension().is_some_and(|kind| kind == "c") {
                    // By its bare name, so that `__FILE__` is the same everywhere.
                    let mut compiler = prefix.compiler();
                    compiler
                        .current_dir(source.parent().unwrap_or(directory))
                        .args(source.file_name());
                    run(compiler.args(["-O2", "-o"]).arg(source.with_extension("ptx")))?;
                }
            }
        }
        super::maths::prepare(prefix, directory)
    }

    /// A lab in the checkout.
    pub fn in_checkout() -> Result<Self> {
        let (prefix, directory) =
            (Prefix::build(&[Target::Nvptx])?, crate::target_directory().join("benches"));
        prefix.add_cxx(Target::Nvptx)?;
        Self::prepare(&prefix, &directory)?;
        Self::new(directory, prefix.loader().get_program().into())
    }

    /// A lab with prepared programs. It takes `GPU_LOADER_DEVICE`, or else the first device there is.
    pub fn new(directory: PathBuf, loader: PathBuf) -> Result<Self> {
        let wanted = std::env::var("GPU_LOADER_DEVICE")
            .ok()
            .filter(|wanted| wanted != "auto")
            .unwrap_or_default();
        let list = output(Command::new(&loader).arg("--list-devices"))?;
        let mut devices = list.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let found = devices.find(|fields| {
            fields[0].starts_with(&wanted) || fields.last() == Some(&wanted.as_str())
        });
        let fields = found.with_context(|| format!("there is no device `{wanted}`"))?;
        Ok(Self {
            directory,
            device: fields[0].to_owned(),
            device_name: fields[1].to_owned(),
            loader,
        })
    }

    /// Whether times say nothing about a GPU.
    pub fn is_emulator(&self) -> bool {
        self.device == "emu"
    }

    /// The image of `benches/NAME.c`.
    pub fn image(&self, name: &str) -> PathBuf {
        self.directory.join(format!("{name}.ptx"))
    }

    /// `gpu-cc`, which a bundle lacks.
    pub fn compiler(&self) -> Option<PathBuf> {
        Some(self.loader.with_file_name("gpu-cc")).filter(|compiler| compiler.is_file())
    }

    /// The loader, set to this device and a time limit.
    pub fn loader(&self) -> Command {
        let mut loader = Command::new(&self.loader);
        loader
            .args(["--device", &self.device, "--timeout", &crate::timeout()])
            .stdin(Stdio::null());
        loader
    }

    /// Runs `benches/NAME.c` in an empty directory. Returns its counts and its standard output.
    pub fn run(&self, name: &str, options: &str, arguments: &[&str]) -> Result<(Counts, String)> {
        self.run_in(tempfile::tempdir()?.path(), name, options, arguments)
    }

    /// The same, in `scratch`.
    pub fn run_in(
        &self,
        scratch: &Path,
        name: &str,
        options: &str,
        arguments: &[&str],
    ) -> Result<(Counts, String)> {
        let mut loader = self.loader();
        loader
            .current_dir(scratch)
            .args(["--stats", "stats.json"])
            .args(options.split_whitespace());
        let text = output(loader.arg(self.image(name)).args(arguments))?;
        let stats: serde_json::Value =
            serde_json::from_slice(&fs::read(scratch.join("stats.json"))?)?;
        let count = |name: &str| stats[name].as_u64().unwrap_or(0);
        let counts = Counts {
            kernel_seconds: stats["kernel_seconds"].as_f64().unwrap_or(0.0),
            round_trips: count("round_trips"),
            instructions: count("instructions"),
            atomics: count("atomics"),
            host_accesses: count("host_accesses"),
            global_accesses: count("global_accesses"),
        };
        Ok((counts, text))
    }
}
