//! `generate mix`.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;

use crate::generate::blend::{self, Component, Operations};

/// Find the weights with which components best imitate a workload's mix of operations
#[derive(Args)]
#[command(after_help = "\
Example:
  gpubench generate mix --target 25,30,30,15 B11601=40,30,20,10 B13501=20,35,30,15")]
pub struct Arguments {
    /// The workload's share of each kind of operation
    #[arg(long, value_name = "SHARE,...")]
    target: Operations,
    /// The candidates, with their shares of the same kinds in the same order
    #[arg(value_name = "NAME=SHARE,...", required = true)]
    components: Vec<Component>,
}

impl Arguments {
    pub fn run(self) -> Result<String> {
        let blend = blend::solve(&self.target, &self.components)?;
        let weights = || self.components.iter().map(|c| &c.name).zip(&blend.weights);
        let percent = |share: &f64| ((share * 1e6).round() / 1e4).to_string();

        let mut report = String::new();
        for (name, weight) in weights() {
            writeln!(report, "W({name}) = {weight:.4}")?;
        }
        writeln!(report, "E = {:.2}%", 100.0 * blend.error)?;
        let achieved: Vec<_> = blend.achieved.0.iter().map(percent).collect();
        writeln!(report, "Achieved operations: {}", achieved.join(","))?;
        let mix: Vec<_> = weights().map(|(name, w)| format!("{name}={}", percent(w))).collect();
        writeln!(report, "As a mix of kernels: --mix {}", mix.join(","))?;
        Ok(report)
    }
}
