//! Measures each kernel's rate on a device, through `gpubench run`, and banks the rates.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::library::Kernel;
use super::mix::Mix;
use super::models::Program;
use super::rates::{Conditions, Rates, significant_digits};
use super::round::Round;
use super::workload::{nominal_rate, write_headers};
use crate::bank::{Committed, Destination};
use crate::files::Scratch;
use crate::generate::random::Random;
use crate::results::{Better, Metric, RunInfo, State, TestResult, median};

/// Long enough for a launch, and for the start of a process, not to matter.
const DEVICE_SAMPLE_S: f64 = 0.05;
const NATIVE_SAMPLE_S: f64 = 0.12;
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

struct Probe<'a> {
    place: usize,
    kernel: &'a Kernel,
    cycles: u64,
    rates: Vec<f64>,
    last: TestResult,
}

pub fn calibrate(mix: &Mix, conditions: &Conditions) -> Result<Calibration> {
    let scratch = Scratch::private()?;
    let suite = scratch.path().join("kernels");
    write_program(&suite, mix, conditions)?;

    let nominal = Rates::nominal();
    let probe = |(place, &(kernel, _))| {
        let cycles =
            (nominal_rate(&nominal, kernel, conditions.memory) * FIRST_TRY_S).ceil() as u64;
        Probe { place, kernel, cycles, rates: Vec::new(), last: TestResult::default() }
    };
    let mut probes: Vec<Probe> = mix.kernels.iter().enumerate().map(probe).collect();
    let (started, mut run) = (jiff::Timestamp::now(), RunInfo::default());
    for _ in 0..MOST_ROUNDS {
        let mut open: Vec<_> = probes.iter_mut().filter(|t| t.rates.len() < SAMPLES).collect();
        if open.is_empty() {
            break;
        }
        fs::write(suite.join("gpubench.yml"), expressions(mix, conditions, &open)?)?;
        let round = Round::run(&suite, "*")?;
        open.iter_mut().try_for_each(|probe| probe.record(&round, conditions))?;
        run = round.run;
    }
    run.time_s = jiff::Timestamp::now().duration_since(started).as_secs_f64();

    let (mut cycles_per_s, mut results) = (BTreeMap::new(), Vec::new());
    for probe in probes {
        let rate = probe.median_rate()?;
        cycles_per_s.insert(probe.kernel.code.clone(), rate);
        results.push(probe.into_result(rate, conditions));
    }
    let rates = Rates { conditions: conditions.clone(), cycles_per_s, slowdown: None };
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
    let cycles =
        |(kernel, _): &(&Kernel, _)| format!("#define CYCLES_{} cycles_asked", kernel.code);
    write_headers(suite, conditions.memory, 1, mix.kernels.iter().map(cycles))
}

fn expressions(mix: &Mix, conditions: &Conditions, probes: &[&mut Probe]) -> Result<String> {
    let build = format!("build: {{files: [{}], sources: {}}}", mix.file_name(), mix.build_flags());
    let mut text = String::new();
    if mix.native_only().is_some() {
        writeln!(text, "program: {{{build}}}")?;
    }
    for Probe { place, kernel, cycles, .. } in probes {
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
                 cases: {{timeout: 600, {}, generate: {{args: [{{from: 1, to: {}}}, {}, {}]}}}}}}",
                conditions.iterate()?,
                conditions.case_keys(mix),
                conditions.cases,
                fixed(*place as u64),
                fixed(*cycles)
            )
        };
        writeln!(text, "{}: {{{body}}}", kernel.code)?;
    }
    Ok(text)
}

impl Probe<'_> {
    fn record(&mut self, round: &Round, conditions: &Conditions) -> Result<()> {
        let (result, seconds) = round.timed(&self.kernel.code)?;
        self.last = result.clone();
        let sample_s = if conditions.has_batches() { DEVICE_SAMPLE_S } else { NATIVE_SAMPLE_S };
        if seconds >= sample_s / 2.0 {
            self.rates.push(self.cycles as f64 * conditions.cases as f64 / seconds);
        }
        let growth = (sample_s / seconds.max(1e-9)).min(MOST_GROWTH);
        self.cycles = (self.cycles as f64 * growth).ceil().min(1e15) as u64;
        Ok(())
    }

    fn median_rate(&self) -> Result<f64> {
        let code = &self.kernel.code;
        let rate = median(&self.rates).map(significant_digits);
        rate.with_context(|| format!("kernel {code} takes no time: the compiler removed its work"))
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
