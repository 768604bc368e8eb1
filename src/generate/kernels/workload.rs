//! A workload's files: the program, `sizes.h` with each kernel's cycles, and the Test Expressions.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Context, Result};

use super::library::Kernel;
use super::mix::Mix;
use super::models::{Model, Program};
use super::rates::{Conditions, Footprint, GRADE, Rates};
use crate::generate::Shares;
use crate::generate::random::Random;
use crate::generate::source::{Source, write_cases};

const KERNEL_H: &str = include_str!("../../../templates/generate/kernel.h");
/// How long a kernel runs, at its nominal rate, in a workload that was not calibrated.
const NOMINAL_SITE_S: f64 = 30e-6;
/// Rounding to whole cycles may take this much of the 20% that a run time may be out by.
const ROUNDING_ALLOWED: f64 = 0.1;
/// Below this, having more batches matters more.
const ROUNDING_IGNORED: f64 = 0.02;
/// On a device a run is many batches of short cases, because finding the fuel that they need
/// costs about one batch. With fewer than the last of these, long cases are refused.
const SHORT_CASE_S: f64 = 0.25;
const USUAL_BATCHES: u64 = 16;
const FEWEST_BATCHES: u64 = 8;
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

struct Pace {
    /// For each kernel of the mix.
    cycles: Vec<u64>,
    batches: u64,
    expected_s: f64,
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
    let pace = share_out_time(options, &sites, total)?;
    write_headers(folder, mix, conditions.memory, total, pace.cycles.iter())?;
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

/// Gives every site the same time.
fn share_out_time(options: &Options, sites: &[BTreeMap<u64, u64>], total: u64) -> Result<Pace> {
    let nominal = Rates::nominal();
    let rate_of = |&(kernel, _): &(&Kernel, f64)| match options.rates {
        Some(rates) => measured_rate(rates, kernel),
        None => Ok(nominal_rate(&nominal, kernel, options.conditions.memory)),
    };
    let rates = options.mix.kernels.iter().map(rate_of).collect::<Result<Vec<_>>>()?;
    let visited = || {
        let by_kernel = sites.iter().enumerate();
        by_kernel
            .flat_map(|(kernel, by_visits)| by_visits.iter().map(move |(&v, &n)| (kernel, v, n)))
    };
    let least_site_s = visited().map(|(kernel, visits, _)| visits as f64 / rates[kernel]);
    let least_case_s = least_site_s.fold(0.0, f64::max) * total as f64;

    let seconds = options.seconds.unwrap_or(NOMINAL_SITE_S * total as f64);
    let pace_of = |batches: u64| {
        let site_s = seconds / batches as f64 / total as f64;
        let cycles: Vec<_> =
            rates.iter().map(|rate| ((rate * site_s).round() as u64).max(1)).collect();
        let time_of = |(kernel, visits, count): (usize, u64, u64)| {
            (cycles[kernel].div_ceil(visits) * visits) as f64 * count as f64 / rates[kernel]
        };
        let expected_s = batches as f64 * visited().map(time_of).sum::<f64>();
        Pace { cycles, batches, expected_s }
    };
    if options.seconds.is_none() {
        return Ok(pace_of(1));
    }
    let for_short_cases = (seconds / SHORT_CASE_S).ceil() as u64;
    let (fewest, most, advised) = match options.conditions.has_batches() {
        true => (
            for_short_cases.min(FEWEST_BATCHES),
            for_short_cases.max(USUAL_BATCHES),
            FEWEST_BATCHES,
        ),
        false => (1, 1, 1),
    };
    let error = |pace: &Pace| (pace.expected_s / seconds - 1.0).abs().max(ROUNDING_IGNORED);
    let closest = (fewest..=most).rev().map(pace_of).min_by(|a, b| error(a).total_cmp(&error(b)));
    closest.filter(|pace| error(pace) <= ROUNDING_ALLOWED).with_context(|| {
        format!(
            "{total} kernels cannot share {seconds} s: in whole cycles they take {:.3} s; \
             ask for fewer lines, less memory, or about {:.2} s or more",
            pace_of(fewest).expected_s,
            2.0 * least_case_s * advised as f64
        )
    })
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
        source = format!("{source}, {GRADE}");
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
