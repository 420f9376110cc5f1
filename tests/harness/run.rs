//! One run of an image under the loader, and what it must do.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::Outcome;

/// All that is needed to run a test, given its image. A bundle stores these.
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    /// The test's name.
    pub name: String,
    /// The loader's options.
    pub options: Vec<String>,
    /// The program's arguments.
    pub arguments: Vec<String>,
    /// Its environment, beyond ours.
    pub environment: Vec<(String, String)>,
    /// Its standard input.
    pub input: String,
    /// What it must do.
    pub expected: Outcome,
    /// If there are any, standard error must hold these, and may hold more.
    pub stderr_has: Vec<String>,
    /// Whether lines may come in any order.
    pub any_order: bool,
    /// Counts of `--stats`, each with the most that it may be.
    pub limits: Vec<(String, u64)>,
    /// Whether the run means nothing on a GPU.
    pub emulator_only: bool,
}

/// How many threads the loader launches under these `options`.
pub(crate) fn threads(options: &[String]) -> u64 {
    let sizes = options
        .windows(2)
        .filter(|pair| pair[0].starts_with("--threads") || pair[0].starts_with("--blocks"));
    sizes.filter_map(|pair| pair[1].parse::<u64>().ok()).product()
}

impl Run {
    /// What a test's native `program` does in this run. `test.h` runs the threads one after another.
    pub fn natively(&self, program: &Path) -> Result<Outcome> {
        let mut command = Command::new(program);
        command.args(&self.arguments).envs(self.environment.clone());
        Outcome::of(
            command.env("THREADS", threads(&self.options).to_string()),
            self.input.as_bytes(),
        )
    }

    /// Runs `image` on `device`, and fails unless it does what it must.
    pub fn check(&self, mut loader: Command, device: &str, image: &Path) -> Result<()> {
        let statistics = tempfile::NamedTempFile::new()?;
        loader
            .args(["--device", device, "--timeout", &xtask::timeout(), "--stats"])
            .arg(statistics.path());
        loader.args(&self.options).arg(image).args(&self.arguments).envs(self.environment.clone());
        let actual = Outcome::of(&mut loader, self.input.as_bytes())?;
        let expected = &self.expected;
        ensure!(
            actual.status == expected.status,
            "expected {:?}, got {:?}\n{}",
            expected.status,
            actual.status,
            actual.stderr
        );
        self.compare("standard output", &expected.stdout, &actual.stdout)?;
        if self.stderr_has.is_empty() {
            self.compare("standard error", &expected.stderr, &actual.stderr)?;
        }
        for part in &self.stderr_has {
            ensure!(
                actual.stderr.contains(part),
                "standard error lacks `{part}`:\n{}",
                actual.stderr
            );
        }
        let (wanted, left) = (expected.files.keys(), actual.files.keys());
        ensure!(wanted.clone().eq(left.clone()), "expected the files {wanted:?}, got {left:?}");
        for (name, text) in &expected.files {
            self.compare(name, text, &actual.files[name])?;
        }

        let counts: serde_json::Value = serde_json::from_slice(&fs::read(statistics.path())?)?;
        for (name, limit) in
            self.limits.iter().filter(|(name, _)| device == "emu" || name == "round_trips")
        {
            let count =
                counts[name].as_u64().with_context(|| format!("--stats has no count `{name}`"))?;
            ensure!(count <= *limit, "{name} is {count}, and may be at most {limit}");
        }
        Ok(())
    }

    fn compare(&self, what: &str, expected: &str, actual: &str) -> Result<()> {
        let [expected, actual] = [expected, actual].map(|text| {
            let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
            if self.any_order {
                lines.sort_unstable();
            }
            lines
        });
        let wrong: Vec<usize> = (0..expected.len().max(actual.len()))
            .filter(|&at| expected.get(at) != actual.get(at))
            .collect();
        if wrong.is_empty() {
            return Ok(());
        }
        let show = |&at: &usize| {
            let [expected, actual] = [&expected, &actual]
                .map(|lines| lines.get(at).map_or("(nothing)".into(), |line| format!("{line:?}")));
            format!("line {}\n  expected {expected:.300}\n  got      {actual:.300}\n", at + 1)
        };
        bail!(
            "{what} differs in {} lines\n{}",
            wrong.len(),
            wrong.iter().take(8).map(show).collect::<String>()
        )
    }
}
