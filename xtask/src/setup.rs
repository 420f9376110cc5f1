//! Finds the tools that the build needs, and installs those that are missing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use gpu_cc::LLVM_VERSION;

use crate::process::{output, run};

/// Debian's packages, each with a program or a file that shows it to be installed.
type Packages = [(&'static str, &'static str)];

const FOR_BUILDING: &Packages = &[
    ("clang-22", "clang-22"),
    ("clang-tools-22", "clang-nvlink-wrapper-22"),
    ("lld-22", "ld.lld-22"),
    ("llvm-22", "opt-22"),
];
const FOR_TESTING: &Packages =
    &[("libmpc-dev", "/usr/include/mpc.h"), ("libmpfr-dev", "/usr/include/mpfr.h")];

/// The release of `ptxas` that the documented register counts come from.
const CUDA_TOOLS: &str = "cuda-nvcc-tools=13.2.51";

/// A command of LLVM's, such as `opt` or `clang`.
pub fn llvm(tool: &str) -> Command {
    Command::new(format!("{tool}-{LLVM_VERSION}"))
}

/// Installs what the device build needs.
pub fn for_building() -> Result<()> {
    install(FOR_BUILDING)?;
    let version = output(Command::new("rustc").arg("-vV").current_dir(crate::root()))?;
    let llvm = version.lines().find_map(|line| line.strip_prefix("LLVM version: "));
    let major: Option<u32> = llvm.and_then(|llvm| llvm.split('.').next()?.parse().ok());
    ensure!(
        major <= Some(LLVM_VERSION),
        "this Rust has LLVM {}, whose bitcode clang {LLVM_VERSION} cannot read: use Rust {}",
        llvm.unwrap_or_default(),
        env!("CARGO_PKG_RUST_VERSION")
    );
    Ok(())
}

/// Installs what the tests need as well.
pub fn for_testing() -> Result<()> {
    install(&[FOR_BUILDING, FOR_TESTING].concat())?;
    if cuda_tool("ptxas").is_none() && which::which("micromamba").is_ok() {
        conda(CUDA_TOOLS, &tools().join("cuda"))?;
    }
    Ok(())
}

fn tools() -> PathBuf {
    crate::target_directory().join("tools")
}

fn install(packages: &Packages) -> Result<()> {
    let present = |proof: &str| Path::new(proof).is_file() || which::which(proof).is_ok();
    let missing: Vec<&str> =
        packages.iter().filter(|(_, proof)| !present(proof)).map(|(name, _)| *name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let list = missing.join(" ");
    ensure!(which::which("apt-get").is_ok(), "install what Debian calls {list}, and try again");
    eprintln!("installing {list}");
    let is_root = output(Command::new("id").arg("-u"))?.trim() == "0";
    let apt = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        command
    };
    output(apt().arg("update"))?;
    output(apt().args(["install", "-y", "--no-install-recommends"]).args(&missing)).with_context(
        || format!("cannot install {list}; https://apt.llvm.org has LLVM's packages"),
    )?;
    Ok(())
}

/// Installs one package of conda-forge's into `prefix`.
fn conda(package: &str, prefix: &Path) -> Result<()> {
    eprintln!("installing {package} from conda-forge");
    let mut create = Command::new("micromamba");
    create.args([
        "create",
        "--yes",
        "--quiet",
        "--no-deps",
        "--channel",
        "conda-forge",
        "--prefix",
    ]);
    output(create.arg(prefix).arg(package)).map(drop)
}

/// NVIDIA's `ptxas` or `nvlink`: the one that set-up fetched, or else the machine's.
pub fn cuda_tool(name: &str) -> Option<PathBuf> {
    let known = [tools().join("cuda/bin").join(name), Path::new("/usr/local/cuda/bin").join(name)];
    known.into_iter().find(|path| path.is_file()).or_else(|| which::which(name).ok())
}

/// The source of Rust's `core`, which is built for the GPUs. Fetches it if need be.
pub fn rust_source() -> Result<PathBuf> {
    let rustc = |flag: &str| output(Command::new("rustc").arg(flag).current_dir(crate::root()));
    let sysroot = PathBuf::from(rustc("--print=sysroot")?.trim());
    let version = rustc("--version")?.split(' ').nth(1).context("rustc has no version")?.to_owned();
    let fetched = tools().join(format!("rust-src-{version}"));
    let find = || {
        let mut places =
            [&sysroot, &fetched].into_iter().map(|at| at.join("lib/rustlib/src/rust/library"));
        places.find(|library| library.join("core/Cargo.toml").is_file())
    };
    if let Some(library) = find() {
        return Ok(library);
    }
    if which::which("micromamba").is_ok() {
        conda(&format!("rust-src={version}"), &fetched)?;
    } else {
        eprintln!("installing rust-src with rustup");
        // rustup waits for ever where its server is out of reach.
        let mut add = Command::new("timeout");
        run(add
            .args(["300", "rustup", "component", "add", "rust-src"])
            .current_dir(crate::root()))?;
    }
    match find() {
        Some(library) => Ok(library),
        None => bail!("rust-src for Rust {version} is still missing; install it, and try again"),
    }
}
