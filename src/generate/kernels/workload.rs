//! A workload's files: the program, `sizes.h` with each kernel's cycles, and the Test Expressions.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::library::Kernel;
use super::mix::Mix;
use super::models::{Model, Program};
use super::rates::{Conditions, Footprint, Rates};
use crate::generate::Shares;
use crate::generate::random::Random;
use crate::generate::source::{Source, write_cases};

const KERNEL_H: &str = include_str!("../../../templates/generate/kernel.h");
/// How long a kernel runs, at its nominal rate, in a workload that was not calibrated.
const NOMINAL_SITE_S: f64 = 100e-6;
/// Rounding to whole cycles may take this much of the 20% that a run time may be out by.
const ROUNDING_ALLOWED: f64 = 0.1;

pub struct Options<'a> {
    pub model: Model,
    pub mix: &'a Mix<'a>,
    pub lines: u64,
    pub seed: u64,
    pub conditions: &'a Conditions,
    /// Measured under `conditions`.
    pub rates: Option<&'a Rates>,
    /// Needs `rates`.
    pub seconds: Option<f64>,
}

pub struct Summary {
    pub lines: u64,
    /// For each kernel of the mix: how often it is inserted, or with `mc` selected.
    pub counts: Vec<u64>,
    /// Half the sum of the absolute differences between the shares asked for and achieved.
    pub mix_error: f64,
    pub expected_s: Option<f64>,
}

pub fn generate(options: &Options, folder: &Path) -> Result<Summary> {
    let Options { mix, conditions, .. } = *options;
    let mut random = Random::new(options.seed);
    let header_lines = (KERNEL_H.lines().count() + mix.kernels.len()) as u64 + 3;
    let lines_left = options.lines.saturating_sub(header_lines);
    let mut program = Program::create(folder, mix, lines_left, &mut random)?;
    let more_lines = program.write(options.model, folder, random)?;
    let (lines, sites) = program.finish()?;

    let counts: Vec<u64> = sites.iter().map(|by_visits| by_visits.values().sum()).collect();
    let total = counts.iter().sum();
    let (cycles, expected_s) = share_out_time(options, &sites, total)?;
    write_headers(folder, mix, conditions.memory, total, cycles.iter())?;
    let visits: u64 = sites.iter().flatten().map(|(visits, count)| visits * count).sum();
    write_expressions(options, folder, &format!("{visits} kernels passed"), expected_s)?;

    let asked = Shares(mix.kernels.iter().map(|&(_, share)| share).enumerate().collect());
    Ok(Summary {
        lines: lines + header_lines + more_lines,
        mix_error: asked.difference(&Shares::from_counts(counts.iter().copied().enumerate())),
        counts,
        expected_s: options.rates.map(|_| expected_s),
    })
}

/// The cycles that give every site the same time, and how long they all take.
fn share_out_time(
    options: &Options,
    sites: &[BTreeMap<u64, u64>],
    total: u64,
) -> Result<(Vec<u64>, f64)> {
    let nominal = Rates::nominal();
    let site_s = options.seconds.map_or(NOMINAL_SITE_S, |seconds| seconds / total as f64);
    let (mut all_cycles, mut expected_s, mut slowest_cycle_s) = (Vec::new(), 0.0, 0.0_f64);
    for (&(kernel, _), by_visits) in options.mix.kernels.iter().zip(sites) {
        let rate = match options.rates {
            Some(rates) => measured_rate(rates, kernel)?,
            None => nominal_rate(&nominal, kernel, options.conditions.memory),
        };
        let cycles = ((rate * site_s).round() as u64).max(1);
        for (visits, count) in by_visits {
            expected_s += (cycles.div_ceil(*visits) * visits) as f64 * *count as f64 / rate;
            slowest_cycle_s = slowest_cycle_s.max(*visits as f64 / rate);
        }
        all_cycles.push(cycles);
    }
    if let Some(seconds) = options.seconds {
        ensure!(
            (expected_s / seconds - 1.0).abs() <= ROUNDING_ALLOWED,
            "{total} kernels cannot share {seconds} s: in whole cycles they take {expected_s:.3} s; \
             ask for fewer lines, less memory, or about {:.2} s or more",
            slowest_cycle_s * total as f64
        );
    }
    Ok((all_cycles, expected_s))
}

/// The cycles that each case completes in a second.
fn measured_rate(rates: &Rates, kernel: &Kernel) -> Result<f64> {
    let rate = rates.cycles_per_s.get(&kernel.code);
    let rate =
        rate.with_context(|| format!("the rates lack {}; calibrate this mix", kernel.code))?;
    Ok(rate / rates.conditions.cases as f64)
}

/// A user's kernel has none, and gets one cycle.
pub(super) fn nominal_rate(nominal: &Rates, kernel: &Kernel, memory: Footprint) -> f64 {
    let rate = nominal.cycles_per_s.get(&kernel.code).copied().unwrap_or(1.0 / NOMINAL_SITE_S);
    let growth = memory.0 as f64 / nominal.conditions.memory.0 as f64;
    if kernel.uses_footprint() { rate / growth } else { rate }
}

pub(super) fn write_headers(
    folder: &Path,
    mix: &Mix,
    memory: Footprint,
    sites: u64,
    cycles: impl Iterator<Item = impl std::fmt::Display>,
) -> Result<()> {
    let mut sizes = format!(
        "/* The footprint, and the cycles that give each kernel the same time. */\n\
         #define MEMORY_WORDS {}u\n#define SITES {sites}\n",
        memory.0 / 4
    );
    for ((kernel, _), cycles) in mix.kernels.iter().zip(cycles) {
        writeln!(sizes, "#define CYCLES_{} {cycles}", kernel.code)?;
    }
    Source::write(&folder.join("sizes.h"), &sizes)?;
    Source::write(&folder.join("kernel.h"), KERNEL_H).map(drop)
}

fn write_expressions(options: &Options, folder: &Path, output: &str, seconds: f64) -> Result<()> {
    let Options { mix, conditions, .. } = *options;
    let template = if mix.native_only().is_some() {
        include_str!("../../../templates/generate/kernels-native.yml")
    } else {
        write_cases(folder, (0..conditions.cases).map(|_| output))?;
        include_str!("../../../templates/generate/kernels.yml")
    };
    let device = serde_json::to_string(&conditions.device)?;
    let pinned = format!("    iterate:\n      device: {{values: [{device}]}}\n");
    let text = template
        .replace("FILE", mix.file_name())
        .replace("FLAGS", mix.build_flags())
        .replace("OUTPUT", output)
        .replace("TIMEOUT", &(60.0 + 20.0 * seconds).round().to_string())
        .replace("    # DEVICE\n", if options.rates.is_some() { &pinned } else { "" });
    Source::write(&folder.join("gpubench.yml"), &text).map(drop)
}
