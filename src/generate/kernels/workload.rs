//! A workload's files: the program, `sizes.h` with each kernel's cycles, and the Test Expressions.

use std::path::Path;

use anyhow::{Context, Result};

use super::library::Kernel;
use super::mix::Mix;
use super::models::{Model, Program};
use super::pace::{Pace, Pacer};
use super::rates::{Conditions, Footprint, Rates, significant_digits};
use super::round::Round;
use crate::files::Scratch;
use crate::generate::Shares;
use crate::generate::random::Random;
use crate::generate::source::{Source, write_cases};

const KERNEL_H: &str = include_str!("../../../templates/generate/kernel.h");
/// How long a kernel runs, at its nominal rate, in a workload that was not calibrated.
const NOMINAL_SITE_S: f64 = 30e-6;
/// A longer workload is tried with fewer cycles or batches.
const TRIAL_S: f64 = 4.0;
/// More are generated, and judged by their exit status alone.
const MOST_LISTED_CASES: u64 = 100_000;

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
    write(options, folder, |pacer, seconds| pacer.within(seconds))
}

/// Runs the workload, because a kernel's speed depends on the code that it is compiled with. The
/// rates must have no slowdown yet.
pub fn measure_slowdown(options: &Options) -> Result<f64> {
    let scratch = Scratch::private()?;
    let suite = scratch.path().join("trial");
    std::fs::create_dir(&suite)?;
    let summary = write(options, &suite, |pacer, seconds| {
        // A time that cannot be met is refused before the build.
        pacer.within(seconds)?;
        Ok(pacer.nearest(seconds.min(TRIAL_S.max(pacer.shortest_even_s()))))
    })?;
    let (_, seconds) = Round::run(&suite, "workload")?.timed("workload")?;
    let slowdown = seconds / summary.expected_s.context("a trial needs rates")?;
    Ok(significant_digits(slowdown))
}

fn write(
    options: &Options,
    folder: &Path,
    pace_for: impl Fn(&Pacer, f64) -> Result<Pace>,
) -> Result<Summary> {
    let Options { mix, conditions, .. } = *options;
    let mut random = Random::new(options.seed);
    let header_lines = (KERNEL_H.lines().count() + mix.kernels.len()) as u64 + 3;
    let lines_left = options.lines.saturating_sub(header_lines);
    let mut program = Program::create(folder, mix, lines_left, &mut random)?;
    let more_lines = program.write(options.model, folder, random)?;
    let (lines, sites) = program.finish()?;

    let counts: Vec<u64> = sites.iter().map(|by_visits| by_visits.values().sum()).collect();
    let total = counts.iter().sum();
    let rates = rates_of_mix(options)?;
    let pacer = Pacer { rates, sites: &sites, has_batches: conditions.has_batches() };
    let pace = match options.seconds {
        Some(seconds) => pace_for(&pacer, seconds)?,
        None => pacer.pace(NOMINAL_SITE_S, 1),
    };
    // As data, the counts change neither the code nor its speed, and need no new build by a driver.
    let cycles = mix.kernels.iter().zip(&pace.cycles).map(|((kernel, _), cycles)| {
        format!("volatile uint64_t CYCLES_{} = {cycles};", kernel.code)
    });
    write_headers(folder, conditions.memory, total, cycles)?;
    let visits: u64 = sites.iter().flatten().map(|(visits, count)| visits * count).sum();
    write_expressions(options, folder, &format!("{visits} kernels passed"), &pace)?;

    let asked = Shares(mix.kernels.iter().map(|&(_, share)| share).enumerate().collect());
    Ok(Summary {
        lines: lines + header_lines + more_lines,
        mix_error: asked.difference(&Shares::from_counts(counts.iter().copied().enumerate())),
        counts,
        expected_s: options.rates.map(|_| pace.expected_s),
    })
}

fn rates_of_mix(options: &Options) -> Result<Vec<f64>> {
    let nominal = Rates::nominal();
    let rate_of = |&(kernel, _): &(&Kernel, f64)| match options.rates {
        Some(rates) => measured_rate(rates, kernel),
        None => Ok(nominal_rate(&nominal, kernel, options.conditions.memory)),
    };
    options.mix.kernels.iter().map(rate_of).collect()
}

/// The cycles that each case completes in a second.
fn measured_rate(rates: &Rates, kernel: &Kernel) -> Result<f64> {
    let rate = rates.cycles_per_s.get(&kernel.code);
    let rate =
        rate.with_context(|| format!("the rates lack {}; calibrate this mix", kernel.code))?;
    Ok(rate / rates.conditions.cases as f64 / rates.slowdown.unwrap_or(1.0))
}

/// A user's kernel has none, and gets one cycle.
pub(super) fn nominal_rate(nominal: &Rates, kernel: &Kernel, memory: Footprint) -> f64 {
    let rate = nominal.cycles_per_s.get(&kernel.code).copied().unwrap_or(1.0 / NOMINAL_SITE_S);
    let growth = memory.0 as f64 / nominal.conditions.memory.0 as f64;
    if kernel.uses_footprint() { rate / growth } else { rate }
}

pub(super) fn write_headers(
    folder: &Path,
    memory: Footprint,
    sites: u64,
    cycles: impl Iterator<Item = String>,
) -> Result<()> {
    let mut sizes = format!(
        "/* The footprint, and the cycles that give each kernel the same time. */\n\
         #define MEMORY_WORDS {}u\n#define SITES {sites}\n",
        memory.0 / 4
    );
    sizes.extend(cycles.map(|definition| definition + "\n"));
    Source::write(&folder.join("sizes.h"), &sizes)?;
    Source::write(&folder.join("kernel.h"), KERNEL_H).map(drop)
}

fn write_expressions(options: &Options, folder: &Path, output: &str, pace: &Pace) -> Result<()> {
    let Options { mix, conditions, .. } = *options;
    let cases = conditions.cases * pace.batches;
    let mut source = format!("generate: {{args: [{{from: 1, to: {cases}}}]}}");
    let template = if mix.native_only().is_some() {
        include_str!("../../../templates/generate/kernels-native.yml")
    } else {
        if cases <= MOST_LISTED_CASES {
            write_cases(folder, (0..cases).map(|_| output))?;
            source = "file: cases.csv".to_owned();
        }
        include_str!("../../../templates/generate/kernels.yml")
    };
    if options.rates.is_some() && conditions.has_batches() {
        source = format!("{source}, {}", conditions.case_keys(mix));
    }
    let calibrated_on = format!("    iterate: {}\n", conditions.iterate()?);
    let text = template
        .replace("FILE", mix.file_name())
        .replace("FLAGS", mix.build_flags())
        .replace("OUTPUT", output)
        .replace("CASES", &source)
        .replace("TIMEOUT", &(60.0 + 20.0 * pace.expected_s).round().to_string())
        .replace("    # ITERATE\n", if options.rates.is_some() { &calibrated_on } else { "" });
    Source::write(&folder.join("gpubench.yml"), &text).map(drop)
}
