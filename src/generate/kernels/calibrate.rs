//! Measures each kernel's rate on a device, through `gpubench run`, and banks the rates.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::library::Kernel;
use super::mix::Mix;
use super::models::Program;
use super::rates::{Conditions, GRADE, Rates};
use super::workload::{nominal_rate, write_headers};
use crate::bank::{Committed, Destination};
use crate::files::Scratch;
use crate::generate::random::Random;
use crate::results::{Better, Metric, Phase, RunInfo, State, TestResult};

/// Long enough for a launch, and for the start of a process, not to matter.
const DEVICE_SAMPLE_S: f64 = 0.05;
const NATIVE_SAMPLE_S: f64 = 0.12;
/// A device starts a long case afresh with more fuel. Only the first of many batches pays for that.
const BATCHES: u64 = 8;
const SAMPLES: usize = 3;
/// The first try is short, as one thread of a device may be a hundred times slower than a core.
const FIRST_TRY_S: f64 = 0.0005;
const MOST_GROWTH: f64 = 100.0;
const MOST_ROUNDS: usize = 12;
/// In percent: a rate that falls by less is noise.
const TOLERANCE: f64 = 20.0;

pub struct Calibration {
    pub rates: Rates,
    /// One for each kernel, with its rate as a metric.
    results: Vec<TestResult>,
    run: RunInfo,
}

struct Trial<'a> {
    place: usize,
    kernel: &'a Kernel,
    cycles: u64,
    rates: Vec<f64>,
    last: TestResult,
}

#[derive(Deserialize)]
struct Round {
    run: RunInfo,
    results: Vec<TestResult>,
}

pub fn calibrate(mix: &Mix, conditions: &Conditions) -> Result<Calibration> {
    let scratch = Scratch::private()?;
    let suite = scratch.path().join("kernels");
    write_program(&suite, mix, conditions)?;

    let nominal = Rates::nominal();
    let trial = |(place, &(kernel, _))| {
        let cycles =
            (nominal_rate(&nominal, kernel, conditions.memory) * FIRST_TRY_S).ceil() as u64;
        Trial { place, kernel, cycles, rates: Vec::new(), last: TestResult::default() }
    };
    let mut trials: Vec<Trial> = mix.kernels.iter().enumerate().map(trial).collect();
    let (started, mut run) = (jiff::Timestamp::now(), RunInfo::default());
    for _ in 0..MOST_ROUNDS {
        let mut open: Vec<_> = trials.iter_mut().filter(|t| t.rates.len() < SAMPLES).collect();
        if open.is_empty() {
            break;
        }
        fs::write(suite.join("gpubench.yml"), expressions(mix, conditions, &open)?)?;
        let round = run_round(&suite)?;
        open.iter_mut().try_for_each(|trial| trial.record(&round, conditions))?;
        run = round.run;
    }
    run.time_s = jiff::Timestamp::now().duration_since(started).as_secs_f64();

    let (mut cycles_per_s, mut results) = (BTreeMap::new(), Vec::new());
    for mut trial in trials {
        let rate = trial.median_rate()?;
        cycles_per_s.insert(trial.kernel.code.clone(), rate);
        results.push(trial.into_result(rate, conditions));
    }
    let rates = Rates { conditions: conditions.clone(), cycles_per_s };
    Ok(Calibration { rates, results, run: RunInfo { started, partial: true, ..run } })
}

impl Calibration {
    pub fn bank(&mut self, bank: &Destination) -> Result<Committed> {
        self.run.project = bank.project().unwrap_or("kernels").to_owned();
        self.run.message = format!("Calibrate on {}", self.rates.conditions.device);
        bank.commit(&self.run, &self.results)
    }
}

/// One program has all the kernels, so that it is built once.
fn write_program(suite: &Path, mix: &Mix, conditions: &Conditions) -> Result<()> {
    fs::create_dir(suite)?;
    let mut program = Program::create(suite, mix, 0, &mut Random::new(0))?;
    program.write_calibration();
    program.finish()?;
    write_headers(suite, mix, conditions.memory, 1, std::iter::repeat("cycles_asked"))
}

fn expressions(mix: &Mix, conditions: &Conditions, trials: &[&mut Trial]) -> Result<String> {
    let build = format!("build: {{files: [{}], sources: {}}}", mix.file_name(), mix.build_flags());
    let mut text = String::new();
    if mix.native_only().is_some() {
        writeln!(text, "program: {{{build}}}")?;
    }
    for Trial { place, kernel, cycles, .. } in trials {
        let body = if mix.native_only().is_some() {
            format!(
                "attributes: {{command_wrap: false}}, \
                 run: {{program: workload 1 {place} {cycles}, depends_on: [program]}}"
            )
        } else {
            let fixed = |value| format!("{{from: {value}, to: {value}}}");
            format!(
                "{build}, validate: {{expect_exit: 0, strict_device: true, audit: 0}}, \
                 run: {{iterate: {}, \
                 cases: {{timeout: 600, {GRADE}, generate: {{args: [{{from: 1, to: {}}}, {}, {}]}}}}}}",
                conditions.iterate()?,
                cases_per_sample(conditions),
                fixed(*place as u64),
                fixed(*cycles)
            )
        };
        writeln!(text, "{}: {{{body}}}", kernel.code)?;
    }
    Ok(text)
}

fn cases_per_sample(conditions: &Conditions) -> u64 {
    conditions.cases * if conditions.has_batches() { BATCHES } else { 1 }
}

/// Runs one job at a time, so that they do not slow each other.
fn run_round(suite: &Path) -> Result<Round> {
    let json = suite.with_extension("json");
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "--no-bank", "-q", "-j", "1"]).arg(suite);
    let output =
        command.arg("-o").arg(suite.with_extension("out")).arg("--json").arg(&json).output()?;
    let round = fs::read(json).ok().and_then(|text| serde_json::from_slice::<Round>(&text).ok());
    let failed = round.iter().flat_map(|round| &round.results).filter(|r| r.state.fails_run());
    if let Some(first) = failed.min_by_key(|result| result.state == State::ErrDep) {
        let case = first.cases.iter().flat_map(|cases| &cases.failures).next();
        let printed = case.and_then(|case| case.actual.stdout.as_ref()).unwrap_or(&first.output);
        bail!("cannot calibrate {}: {}\n{}", first.expression, first.reason, printed.trim_end());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    round.filter(|_| output.status.success()).with_context(|| format!("cannot calibrate: {errors}"))
}

impl Trial<'_> {
    fn record(&mut self, round: &Round, conditions: &Conditions) -> Result<()> {
        let code = &self.kernel.code;
        let is_own =
            |result: &&TestResult| result.phase == Phase::Run && result.name.contains(code);
        let result = round.results.iter().find(is_own);
        self.last = result.with_context(|| format!("kernel {code} did not run"))?.clone();
        let seconds = match &self.last.timing {
            Some(timing) if timing.busy_s > 0.0 => timing.busy_s,
            Some(timing) => timing.native_s,
            None => self.last.time_s,
        };
        let sample_s = if conditions.has_batches() { DEVICE_SAMPLE_S } else { NATIVE_SAMPLE_S };
        if seconds >= sample_s / 2.0 {
            self.rates.push(self.cycles as f64 * cases_per_sample(conditions) as f64 / seconds);
        }
        let growth = (sample_s / seconds.max(1e-9)).min(MOST_GROWTH);
        self.cycles = (self.cycles as f64 * growth).ceil().min(1e15) as u64;
        Ok(())
    }

    /// To four significant digits.
    fn median_rate(&mut self) -> Result<f64> {
        let code = &self.kernel.code;
        ensure!(
            !self.rates.is_empty(),
            "kernel {code} takes no time: the compiler removed its work"
        );
        self.rates.sort_by(f64::total_cmp);
        Ok(format!("{:.3e}", self.rates[self.rates.len() / 2]).parse()?)
    }

    /// Its name has the conditions, so that only like is compared with like.
    fn into_result(self, rate: f64, conditions: &Conditions) -> TestResult {
        let Conditions { device, cases, memory } = conditions;
        let expression = format!("kernels/{}", self.kernel.code);
        let metric = Metric {
            values: vec![rate.to_string()],
            better: Some(Better::Higher),
            tolerance: Some(TOLERANCE),
        };
        TestResult {
            name: format!("{expression}_cases{cases}_device{device}_memory{}", memory.0),
            expression,
            state: State::Success,
            tags: vec![self.kernel.group().to_owned()],
            metrics: [("cycles_per_s".to_owned(), metric)].into(),
            criteria: self.last.criteria,
            device: self.last.device,
            ..TestResult::default()
        }
    }
}
