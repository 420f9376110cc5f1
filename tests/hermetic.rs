//! Lists and runs the programs in `hermetic/`, on the emulator unless `GPU_LOADER_DEVICE` says else.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use libc_gpu_tests::{
    AMD_GPUS, Build, Case, IS_THOROUGH, amd_name, assemble, first_of_each_first, prefix, turn,
};
use libtest_mimic::{Arguments, Trial};
use xtask::setup;

fn trial(
    name: String,
    build: &Arc<Build>,
    test: impl FnOnce(&Build) -> Result<()> + Send + 'static,
) -> Trial {
    let build = build.clone();
    Trial::test(name, move || test(&build).map_err(|error| format!("{error:#}").into()))
}

/// Every run of a build on one AMD GPU. In CI the builds take turns, and `--include-ignored` runs all.
fn on_amd(build: &Arc<Build>, gpu: usize) -> Result<Vec<Trial>> {
    let mut trials: Vec<Trial> = Vec::new();
    let is_due = IS_THOROUGH && gpu == turn(&build.name, AMD_GPUS.len());
    for run in build.amd_runs()? {
        let name = format!("{} on {}", run.name, amd_name(gpu));
        let test = move |build: &Build| {
            build.complete(run)?.check(prefix().loader(), "emu", build.amd_image(gpu)?)
        };
        trials.push(trial(name, build, test).with_ignored_flag(!is_due));
    }
    if let Some(run) = build.amd_runs()?.into_iter().find(|run| !run.emulator_only) {
        let name = format!("{} through the HIP back end on {}", build.name, amd_name(gpu));
        let test = move |build: &Build| {
            let mut loader = prefix().loader();
            loader.env("LD_LIBRARY_PATH", prefix().emulated_driver());
            loader.env("HIP_EMULATOR_ARCH", AMD_GPUS[gpu].0[0].trim_start_matches("-mcpu="));
            build.complete(run)?.check(loader, "hip", build.amd_image(gpu)?)
        };
        trials.push(trial(name, build, test).with_ignored_flag(!is_due));
    }
    Ok(trials)
}

fn main() -> Result<ExitCode> {
    let device = std::env::var("GPU_LOADER_DEVICE").unwrap_or_else(|_| "emu".to_owned());
    let has_ptxas = setup::cuda_tool("ptxas").is_some();
    if !has_ptxas {
        eprintln!(
            "ptxas is missing, so its tests are skipped; `cargo xtask test` installs it with micromamba"
        );
    }
    let mut groups: Vec<Vec<Trial>> = Vec::new();
    for build in Case::all_builds()? {
        let mut trials: Vec<Trial> = Vec::new();
        for run in build.runs()? {
            let (device, skipped) = (device.clone(), run.emulator_only && device != "emu");
            let name = run.name.clone();
            let test = move |build: &Build| {
                build.complete(run)?.check(prefix().loader(), &device, build.image()?)
            };
            trials.push(trial(name, &build, test).with_ignored_flag(skipped));
        }
        // The loader's CUDA back end, with the emulator as its driver. A GPU has had every run above.
        if let Some(run) =
            build.runs()?.into_iter().find(|run| !run.emulator_only && device == "emu")
        {
            let test = move |build: &Build| {
                let mut loader = prefix().loader();
                loader.env("LD_LIBRARY_PATH", prefix().emulated_driver());
                build.complete(run)?.check(loader, "cuda", build.image()?)
            };
            trials.push(trial(format!("{} through the CUDA back end", build.name), &build, test));
        }
        // Every build for every GPU would take most of CI's time, so the builds take turns at the
        // machine code. `--include-ignored` runs all.
        let only_for: Option<u32> = build.case.only_for()?;
        let generations: Vec<u32> = only_for.map_or(vec![75, 90], |only| vec![only]);
        for (place, generation) in generations.iter().enumerate() {
            let is_its_turn = turn(&build.name, generations.len()) == place;
            for (verb, processor, is_due) in [
                ("parses", format!("compute_{generation}"), !is_its_turn),
                ("assembles", format!("sm_{generation}"), is_its_turn),
            ] {
                let name = format!("{} {verb} for {processor}", build.name);
                let test = trial(name, &build, move |build| assemble(build.image()?, &processor));
                trials.push(test.with_ignored_flag(!has_ptxas || !is_due));
            }
        }
        groups.push(trials);
        for gpu in (0..AMD_GPUS.len()).filter(|_| only_for.is_none()) {
            groups.push(on_amd(&build, gpu)?);
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), first_of_each_first(groups)).exit_code())
}
