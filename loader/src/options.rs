//! The command line. It takes all that `llvm-gpu-loader` takes.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::ArgPredicate;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, ValueEnum};
use ptx_emulator::Card;

use crate::shape::Shape;

const EXAMPLES: &str = "\
Exit status: the program's own, ORed over its threads; SIGABRT after abort or a failed assert;
139 after a fault or a finding of --check; 124 after --timeout; 125 if the loader cannot do its job.

Examples:
  gpu-loader hello
  gpu-loader --blocks 8 --threads 128 --timeout 60 test input.txt
  gpu-loader --device emu --schedule random --seed 7 test
  gpu-loader --check --seeds 20 --threads 64 test";

/// Runs a device program's main on every thread: on a GPU, or on the emulator.
#[derive(Parser)]
#[command(name = "gpu-loader", version, after_help = EXAMPLES, args_override_self = true)]
#[command(disable_version_flag = true)]
pub struct Options {
    /// Threads in a block, along x
    #[arg(
        long,
        visible_alias = "threads",
        env = "GPU_LOADER_THREADS",
        value_name = "N",
        default_value_t = 1
    )]
    threads_x: u32,
    /// Along y
    #[arg(long, env = "GPU_LOADER_THREADS_Y", value_name = "N", default_value_t = 1)]
    threads_y: u32,
    /// Along z
    #[arg(long, env = "GPU_LOADER_THREADS_Z", value_name = "N", default_value_t = 1)]
    threads_z: u32,
    /// Blocks in the grid, along x
    #[arg(
        long,
        visible_alias = "blocks",
        env = "GPU_LOADER_BLOCKS",
        value_name = "N",
        default_value_t = 1
    )]
    blocks_x: u32,
    /// Along y
    #[arg(long, env = "GPU_LOADER_BLOCKS_Y", value_name = "N", default_value_t = 1)]
    blocks_y: u32,
    /// Along z
    #[arg(long, env = "GPU_LOADER_BLOCKS_Z", value_name = "N", default_value_t = 1)]
    blocks_z: u32,
    /// Launch this kernel, which takes no arguments, in place of main (repeatable)
    #[arg(long, value_name = "NAME")]
    pub kernel: Vec<String>,

    #[arg(help = "auto, emu, cuda[:N], hip[:N], or a UID from --list-devices")]
    #[arg(long, env = "GPU_LOADER_DEVICE", default_value = "auto")]
    pub device: Choice,
    /// Print each device's index, name and UID
    #[arg(long)]
    pub list_devices: bool,
    /// Wait until no other loader with this option is running
    #[arg(long)]
    pub no_parallelism: bool,

    /// Bytes for malloc; K, M or G may follow [default: 4G, or a quarter of a GPU's memory]
    #[arg(long, env = "LIBOMPTARGET_HEAP_SIZE", value_name = "SIZE", value_parser = manual::size)]
    pub heap_size: Option<u64>,
    /// Take the default heap as plain device memory, all at once, rather than as managed memory
    #[arg(long, env = "GPU_LOADER_RESERVE_HEAP", value_parser = clap::builder::BoolishValueParser::new())]
    pub reserve_heap: bool,
    /// Bytes of stack for each thread [default: what the image needs, and up to 128K for recursion]
    #[arg(long, env = "LIBOMPTARGET_STACK_SIZE", value_name = "SIZE", value_parser = manual::size)]
    pub stack_size: Option<u64>,
    /// End a run that takes longer than this, not counting the load
    #[arg(long, env = "GPU_LOADER_TIMEOUT", value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// What the server offers
    #[arg(long, value_enum, default_value_t = Protocol::Auto)]
    pub protocol: Protocol,

    /// Write the run's counts and time to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Print each kernel's registers, stack and shared memory
    #[arg(long)]
    pub print_resource_usage: bool,

    /// Emulator: keep the limits of this card: h100, a100, v100, t4 or rtx4090 [default: h100]
    #[arg(long, env = "GPU_LOADER_CARD", value_name = "NAME")]
    pub card: Option<Card>,
    /// How the emulator moves the lanes of a warp
    #[arg(long, value_enum, default_value_t = Schedule::Converged)]
    #[arg(default_value_if("seeds", ArgPredicate::IsPresent, "random"))]
    pub schedule: Schedule,
    /// The emulator's seed; the same one repeats a run
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Emulator: run the random schedule with N seeds from --seed on, and name the first that fails
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub seeds: Option<u64>,
    /// What the emulator's .approx instructions return
    #[arg(long, value_enum, value_name = "RESULT", default_value_t = Approximations::Nearest)]
    pub approx: Approximations,
    /// Emulator: also report heap misuse, leaks, uninitialised values and data races
    #[arg(long)]
    pub check: bool,
    /// Emulator: print the instructions, atomics and round trips of each function
    #[arg(long)]
    pub profile: bool,

    /// Write this command's man page and shell completions under DIR, such as ~/.local/share
    #[arg(long, value_name = "DIR")]
    pub write_manual: Option<PathBuf>,

    /// Print the loader's version, and those of the drivers and the LLVM that it finds
    #[arg(long, short = 'V')]
    pub version: bool,

    /// The image (PTX, a cubin or an AMD code object; - reads standard input), then the program's arguments
    #[arg(value_name = "IMAGE", required_unless_present_any = ["list_devices", "write_manual", "version"], trailing_var_arg = true)]
    pub argv: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    /// LLVM's opcodes and our faster ones
    Auto,
    /// Only what a stock LLVM 22 server offers
    Llvm,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Schedule {
    /// They stay together where they can
    Converged,
    /// They drift apart at random, as on Volta and later they may
    Random,
    /// None has progress of its own, as on AMD
    Lockstep,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Approximations {
    /// The nearest number to the exact result
    Nearest,
    /// The greatest that PTX allows
    High,
    /// The least that PTX allows
    Low,
}

/// The value of `--device`.
#[derive(Clone, PartialEq, Eq)]
pub enum Choice {
    Auto,
    Emulator,
    Cuda(usize),
    Hip(usize),
    Uid(String),
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, index) = text.split_once(':').unwrap_or((text, "0"));
        let index = || index.parse().map_err(|_| format!("`{index}` is not the index of a device"));
        match kind {
            "auto" | "" => Ok(Self::Auto),
            "emu" => Ok(Self::Emulator),
            "cuda" => index().map(Self::Cuda),
            "hip" => index().map(Self::Hip),
            _ if text.starts_with("GPU-") => Ok(Self::Uid(text.to_owned())),
            _ => {
                Err("expected auto, emu, cuda[:N], hip[:N], or a UID from --list-devices"
                    .to_owned())
            }
        }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or_else(|| "expected a positive number of seconds".to_owned())
}

impl Options {
    /// Ends the process after `--help` or a mistake.
    pub fn from_command_line() -> Self {
        let words: Vec<OsString> = with_two_dashes(std::env::args_os());
        Self::try_parse_from(&words).unwrap_or_else(|mut error| {
            blame_variable(&mut error, &words);
            let _ = error.print();
            crate::exit(if error.use_stderr() { crate::LOADER_FAILED } else { 0 })
        })
    }

    pub fn image(&self) -> &OsStr {
        self.argv.first().map_or(OsStr::new(""), |image| image)
    }

    pub fn shape(&self) -> Shape {
        Shape {
            blocks: [self.blocks_x, self.blocks_y, self.blocks_z],
            threads: [self.threads_x, self.threads_y, self.threads_z],
        }
    }

    /// An option that is given and that only the emulator has.
    pub fn needing_emulator(&self) -> Option<&'static str> {
        let given = [
            (self.check, "--check"),
            (self.seeds.is_some(), "--seeds"),
            (self.profile, "--profile"),
        ];
        given.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
    }

    /// The command that repeats this run on the emulator, with its checks, for a shell.
    pub fn emulator_command(&self) -> String {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        // Later options override earlier ones.
        let image = words.len() - self.argv.len();
        let end = image - usize::from(words[image - 1] == "--");
        words.splice(end..end, ["--device", "emu", "--check"].map(OsString::from));
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default()
    }
}

/// Names the variable in place of its option, if that is where a bad value has come from.
fn blame_variable(error: &mut clap::Error, words: &[OsString]) {
    let Some(ContextValue::String(blamed)) = error.get(ContextKind::InvalidArg) else { return };
    let mut command = Options::command();
    command.build();
    let option = command.get_arguments().find(|option| option.to_string() == *blamed);
    let Some(variable) = option.and_then(clap::Arg::get_env) else { return };
    let is_fine_without_variables: bool = Options::command()
        .mut_args(|option| option.env(None::<&str>))
        .try_get_matches_from(words)
        .err()
        .is_none_or(|other| {
            other.get(ContextKind::InvalidArg) != error.get(ContextKind::InvalidArg)
        });
    if is_fine_without_variables {
        error.insert(ContextKind::InvalidArg, ContextValue::String(variable.display().to_string()));
    }
}

/// LLVM's tools take a long option after one dash too. What follows the image is left alone.
fn with_two_dashes(mut words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut command = Options::command();
    command.build();
    let mut result: Vec<OsString> = words.next().into_iter().collect();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        if !text.starts_with('-') || text == "-" || text == "--" {
            result.push(word);
            break;
        }
        let name = text.trim_start_matches('-').split('=').next().unwrap_or_default();
        let names = |option: &&clap::Arg| {
            option.get_long_and_visible_aliases().is_some_and(|all| all.contains(&name))
        };
        let option = command.get_arguments().find(names);
        let mut spelled =
            OsString::from(if option.is_some() && !text.starts_with("--") { "-" } else { "" });
        spelled.push(word);
        result.push(spelled);
        if option.is_some_and(|option| option.get_action().takes_values()) && !text.contains('=') {
            result.extend(words.next());
        }
    }
    result.extend(words);
    result
}
