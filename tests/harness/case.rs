//! A hermetic test: one C or C++ file, with directives in its first comment. `docs/contributing.md`
//! lists them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpu_toolchain::process::run;

use crate::run::threads;
use crate::{AMD_GPUS, Outcome, Run, Status};

const DIRECTIVES: &str = "build run amd-run args env stdin status stdout stderr stderr-has file native any-order \
    at-most protocols schedules seeds emulator-only only-for tells-of-machine unchecked";

/// A test's source and directives.
pub struct Case {
    /// Its path below `tests/hermetic`, without the extension.
    pub name: String,
    /// Its file.
    pub source: PathBuf,
    directives: Vec<(String, String)>,
    native: OnceLock<Result<PathBuf>>,
}

/// A case, compiled one way.
pub struct Build {
    /// The case's name, with the flags if it has several builds.
    pub name: String,
    /// What is compiled.
    pub case: Arc<Case>,
    flags: String,
    image: OnceLock<Result<PathBuf>>,
    amd_images: [OnceLock<Result<PathBuf>>; AMD_GPUS.len()],
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// A fresh path in the build directory.
pub(crate) fn product(name: &str) -> Result<PathBuf> {
    let directory = xtask::target_directory().join("hermetic");
    fs::create_dir_all(&directory)?;
    Ok(directory.join(name.replace(['/', ' '], "_")))
}

pub(crate) fn made(
    cell: &OnceLock<Result<PathBuf>>,
    make: impl FnOnce() -> Result<PathBuf>,
) -> Result<&Path> {
    cell.get_or_init(make).as_deref().map_err(|error| anyhow!("{error:#}"))
}

impl Case {
    /// Every build of every test, in the order of their names.
    pub fn all_builds() -> Result<Vec<Arc<Build>>> {
        let mut sources: Vec<PathBuf> = Vec::new();
        for folder in fs::read_dir(crate::hermetic_directory())? {
            for file in fs::read_dir(folder?.path()).into_iter().flatten() {
                sources.push(file?.path());
            }
        }
        sources.retain(|path| path.extension().is_some_and(|kind| kind == "c" || kind == "cpp"));
        sources.sort();
        let mut builds: Vec<Arc<Build>> = Vec::new();
        for source in sources {
            let case = Arc::new(Self::read(&source).with_context(|| source.display().to_string())?);
            let all = case.values_or("build", "-O2");
            builds.extend(all.iter().map(|&flags| {
                let name = if all.len() > 1 {
                    format!("{} {flags}", case.name)
                } else {
                    case.name.clone()
                };
                Arc::new(Build {
                    name,
                    case: case.clone(),
                    flags: flags.to_owned(),
                    image: OnceLock::new(),
                    amd_images: Default::default(),
                })
            }));
        }
        Ok(builds)
    }

    fn read(source: &Path) -> Result<Self> {
        let mut directives: Vec<(String, String)> = Vec::new();
        for line in fs::read_to_string(source)?.lines().take_while(|line| line.starts_with("//")) {
            if let Some(directive) = line.strip_prefix("// @") {
                let (key, value) = directive.split_once(' ').unwrap_or((directive, ""));
                ensure!(
                    DIRECTIVES.split(' ').any(|known| known == key),
                    "unknown directive @{key}"
                );
                directives.push((key.to_owned(), value.to_owned()));
            }
        }
        let name = source.strip_prefix(crate::hermetic_directory())?.with_extension("");
        Ok(Self {
            name: name.display().to_string(),
            source: source.to_owned(),
            directives,
            native: OnceLock::new(),
        })
    }

    fn values(&self, key: &str) -> Vec<&str> {
        self.directives
            .iter()
            .filter(|(name, _)| name == key)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    fn values_or<'a>(&'a self, key: &str, default: &'a str) -> Vec<&'a str> {
        Some(self.values(key)).filter(|values| !values.is_empty()).unwrap_or_else(|| vec![default])
    }

    fn has(&self, key: &str) -> bool {
        !self.values(key).is_empty()
    }

    /// The lines of a directive. One that ends in `\c` has no newline.
    fn text(&self, key: &str) -> String {
        self.values(key)
            .into_iter()
            .map(|line| line.strip_suffix("\\c").map_or_else(|| format!("{line}\n"), str::to_owned))
            .collect()
    }

    fn pairs(&self, key: &str, separator: char) -> Result<Vec<(String, String)>> {
        let pair = |text: &str| {
            text.split_once(separator).map(|(name, value)| (name.to_owned(), value.to_owned()))
        };
        self.values(key)
            .into_iter()
            .map(pair)
            .collect::<Option<_>>()
            .with_context(|| format!("@{key} lacks `{separator}`"))
    }

    fn stated_outcome(&self) -> Result<Outcome> {
        let status = match self.values_or("status", "0")[0] {
            "SIGABRT" => Status::Signal(libc::SIGABRT),
            code => Status::Code(code.parse()?),
        };
        let files: BTreeMap<String, String> = self.pairs("file", ' ')?.into_iter().collect();
        Ok(Outcome { status, stdout: self.text("stdout"), stderr: self.text("stderr"), files })
    }

    /// The one generation of NVIDIA's that it is built for, as in 90, if it is not for every GPU.
    pub fn only_for(&self) -> Result<Option<u32>> {
        let number = |name: &&str| name.strip_prefix("sm_")?.parse().ok();
        let values: Vec<&str> = self.values("only-for");
        values
            .first()
            .map(|name| number(name).context("@only-for takes a name such as sm_90"))
            .transpose()
    }

    /// Whether its output depends on the machine that runs it.
    pub fn tells_of_machine(&self) -> bool {
        self.has("tells-of-machine")
    }

    /// The same file, built with glibc.
    pub fn native_program(&self) -> Result<&Path> {
        made(&self.native, || {
            let program = product(&format!("{}.native", self.name))?;
            let mut clang = gpu_toolchain::llvm("clang")?;
            if self.source.extension().is_some_and(|kind| kind == "cpp") {
                clang.args(["--driver-mode=g++", "-std=c++20"]);
            }
            clang
                .args([
                    "-O1",
                    "-w",
                    "-fuse-ld=lld",
                    "-fno-builtin",
                    "-ffp-contract=off",
                    "-D_GNU_SOURCE",
                    "-I",
                ])
                .arg(crate::hermetic_directory());
            run(clang.arg(&self.source).args(["-lm", "-o"]).arg(&program)).map(|()| program)
        })
    }

    fn native_outcome(&self, run_as: &Run) -> Result<Outcome> {
        let outcome: Outcome = run_as.natively(self.native_program()?)?;
        let stated = self.stated_outcome()?.status;
        ensure!(
            outcome.status == stated,
            "with glibc it ends with {:?}, not {stated:?}\n{}",
            outcome.status,
            outcome.stderr
        );
        Ok(outcome)
    }
}

impl Build {
    /// Compiles the case with further `flags`, into a file whose name ends in `suffix`.
    pub fn compile(&self, flags: &[&str], suffix: &str) -> Result<PathBuf> {
        let image = product(&format!("{}.{suffix}", self.name))?;
        let all: Vec<&str> = ["-Wall"]
            .into_iter()
            .chain(self.flags.split_whitespace())
            .chain(flags.iter().copied())
            .collect();
        crate::compile(&self.case.source, &all, &image).map(|()| image)
    }

    /// Its PTX, compiled on first use.
    pub fn image(&self) -> Result<&Path> {
        let processor: Option<String> = self.case.only_for()?.map(|it| format!("-march=sm_{it}"));
        made(&self.image, || self.compile(processor.as_deref().as_slice(), "ptx"))
    }

    /// Its code object for one of [`AMD_GPUS`], compiled on first use.
    pub fn amd_image(&self, gpu: usize) -> Result<&Path> {
        made(&self.amd_images[gpu], || self.compile(AMD_GPUS[gpu].0, &crate::amd_name(gpu)))
    }

    /// Its runs on an AMD GPU. The limits on what the emulator counts are those of PTX.
    pub fn amd_runs(&self) -> Result<Vec<Run>> {
        let mut runs = self.runs_of(if self.case.has("amd-run") { "amd-run" } else { "run" })?;
        for run in &mut runs {
            run.limits.retain(|(count, _)| count == "round_trips");
        }
        Ok(runs)
    }

    /// Its runs. Each still needs [`Build::complete`], which may take time.
    pub fn runs(&self) -> Result<Vec<Run>> {
        self.runs_of("run")
    }

    /// Those with the options in this `directive`.
    fn runs_of(&self, directive: &str) -> Result<Vec<Run>> {
        let case = &self.case;
        let limits =
            case.pairs("at-most", ' ')?.into_iter().map(|(name, limit)| Ok((name, limit.parse()?)));
        let common = Run {
            name: self.name.clone(),
            options: Vec::new(),
            arguments: words(&case.values("args").join(" ")),
            environment: case.pairs("env", '=')?,
            input: case.text("stdin"),
            expected: case.stated_outcome()?,
            stderr_has: case.values("stderr-has").into_iter().map(str::to_owned).collect(),
            any_order: case.has("any-order"),
            limits: limits.collect::<Result<_>>()?,
            emulator_only: case.has("emulator-only"),
        };
        let mut runs: Vec<Run> = Vec::new();
        let shapes = case.values_or(directive, "");
        for shape in &shapes {
            for (variant, emulator_only) in self.variants(threads(&words(shape)) > 1)? {
                let label =
                    [&*self.name, if shapes.len() > 1 { *shape } else { "" }, &variant].join(" ");
                let (name, options) =
                    (words(&label).join(" "), words(&format!("{shape} {variant}")));
                runs.push(Run {
                    name,
                    options,
                    emulator_only: emulator_only || common.emulator_only,
                    ..common.clone()
                });
            }
        }
        Ok(runs)
    }

    /// The loader's options for each protocol and schedule, and whether only the emulator has them.
    fn variants(&self, parallel: bool) -> Result<Vec<(String, bool)>> {
        let list = |key: &str, default: &str| words(self.case.values_or(key, default)[0]);
        let seeds: u64 = self.case.values_or("seeds", "1")[0].parse()?;
        let mut variants: Vec<(String, bool)> = Vec::new();
        for protocol in list("protocols", "auto llvm") {
            let protocol =
                if protocol == "auto" { String::new() } else { format!("--protocol {protocol}") };
            let schedules =
                list("schedules", if parallel { "converged random lockstep" } else { "converged" });
            let check = if self.case.has("unchecked") { "" } else { "--check" };
            if schedules == ["converged"] && !check.is_empty() {
                variants.push((format!("{protocol} {check}"), true));
            }
            for schedule in schedules {
                match schedule.as_str() {
                    "converged" => variants.push((protocol.clone(), false)),
                    "lockstep" => {
                        variants.push((format!("{protocol} {check} --schedule lockstep"), true))
                    }
                    "random" => variants.extend((1..=seeds).map(|seed| {
                        (format!("{protocol} {check} --schedule random --seed {seed}"), true)
                    })),
                    other => bail!("unknown schedule `{other}`"),
                }
            }
        }
        Ok(variants)
    }

    /// Fills in what `run` must do, if that is whatever glibc does.
    pub fn complete(&self, mut run: Run) -> Result<Run> {
        if self.case.has("native") {
            run.expected = self.case.native_outcome(&run)?;
        }
        Ok(run)
    }
}
