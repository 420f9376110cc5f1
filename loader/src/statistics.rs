//! The file of `--stats`.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::device::Device;

pub fn write(
    mut file: File,
    device: &dyn Device,
    kernel_time: Duration,
    round_trips: u64,
) -> Result<()> {
    let mut object = json!({
        "device": device.name(),
        "kernel_seconds": kernel_time.as_secs_f64(),
        "round_trips": round_trips,
    });
    for (name, count) in device.counts() {
        object[name] = count.into();
    }
    Ok(writeln!(file, "{object}")?)
}
