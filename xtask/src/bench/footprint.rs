//! Registers, stack and code.

use anyhow::Result;

use super::{Lab, table};
use crate::ptxas::{FOOTPRINT_TARGETS, Footprint};

pub(super) fn run(lab: &Lab) -> Result<()> {
    if crate::setup::cuda_tool("ptxas").is_none() {
        println!("\nThe footprint is skipped: ptxas is missing.");
        return Ok(());
    }
    table(
        "Footprint (ptxas -v, sm_90)",
        &["The kernel calls", "Registers", "Target", "PTX, KB", "Target", "Stack, bytes"],
    );
    for &(name, most_registers, most_text) in FOOTPRINT_TARGETS {
        let Footprint { registers, text, stack, .. } =
            Footprint::of(&lab.image(&format!("footprint/{name}")))?;
        let name = name.replace('_', " ");
        println!(
            "| {name} | {registers} | {most_registers} | {} | {} | {stack} |",
            text.div_ceil(1000),
            most_text / 1000
        );
    }
    Ok(())
}
