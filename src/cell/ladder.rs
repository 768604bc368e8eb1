//! Runs a case again on its device, with more of whatever it ran out of.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cases::DEFAULT_TIMEOUT;
use crate::device::{Batch, Effort, Grade, HostRunner, Runner, Stop, Task};
use crate::results::Timing;

const FIRST_FUEL: u32 = 1 << 14;
const FUEL_FACTOR: u32 = 4;
/// A few milliseconds on a core, beside which it is cheap to start the native build.
const IMPATIENT_FUEL: u32 = 1 << 22;
/// About what a core does, so that a case which would time out natively cannot pass here.
const FUEL_PER_SECOND: f64 = 2e8;
/// The host is quick enough to take larger steps, which saves it from repeating work.
const STRAGGLER_FUEL_FACTOR: u32 = 256;
const GENERAL_BUILD_SLOWNESS: u32 = 4;
const INTERPRETER_SLOWNESS: u32 = 64;
const FIRST_SLOT_WORDS: u32 = 16;
const MOST_SLOT_WORDS: u32 = 1 << 24;
/// When one case in this many needs more, later batches start with it.
const COMMON: usize = 16;
/// One thread of a GPU is a hundred times slower than a core. When fewer cases than one in this
/// many outlast their fuel, the host runs them; when more do, later batches start with more fuel.
const STRAGGLING: usize = 1024;

pub struct Suspect {
    pub index: usize,
    pub stop: Stop,
    /// The output and exit status, when a retry recorded the case.
    pub captured: Option<(Vec<u8>, u8)>,
}

/// What the suite says of how its cases are to be tried.
#[derive(Clone, Copy)]
pub struct Rules {
    pub timeout: Duration,
    /// Even a rare long case then stays on the device.
    pub is_under_test: bool,
    /// The device's time is what is measured, so as little as possible is run twice.
    pub is_steady: bool,
}

impl Rules {
    fn timeout_fuel(self) -> u32 {
        // Devices count fuel down in a signed word.
        (self.timeout.as_secs_f64() * FUEL_PER_SECOND) as i32 as u32
    }

    /// How many times the usual limit on a kernel's length the suite allows.
    fn leeway(self) -> u32 {
        let times_default = self.timeout.div_duration_f64(DEFAULT_TIMEOUT) as u32;
        if self.is_under_test { times_default.max(1) } else { 1 }
    }
}

pub struct Ladder {
    pub runner: Arc<dyn Runner>,
    pub task: Arc<Task>,
    /// What each batch is first tried with.
    effort: Effort,
    last_prepared: Effort,
    /// For the cases that the first grade cannot take.
    second_grade: Grade,
    pub straggler_count: u64,
    /// For a GPU's stragglers.
    host: Option<Arc<dyn Runner>>,
    rules: Rules,
    building_s: f64,
}

impl Ladder {
    /// An error says why the device cannot take the program.
    pub fn new(
        runner: Arc<dyn Runner>,
        task: Arc<Task>,
        rules: Rules,
        case_count: u64,
    ) -> Result<Self> {
        let is_gpu = runner.capacity().is_gpu;
        let timeout_fuel = rules.timeout_fuel();
        let [grade, second_grade] = runner.grades(case_count)?;
        let effort = Effort {
            doublings: 0,
            slot_words: FIRST_SLOT_WORDS,
            fuel: if rules.is_steady { timeout_fuel } else { FIRST_FUEL.min(timeout_fuel) },
            grade,
            grouped: false,
            apart: false,
        };
        runner.prepare(effort)?;
        let host = is_gpu.then(|| Arc::new(HostRunner::new(task.clone())) as _);
        Ok(Ladder {
            runner,
            task,
            effort,
            last_prepared: effort,
            second_grade,
            straggler_count: 0,
            host,
            rules,
            building_s: 0.0,
        })
    }

    pub fn slot_words(&self) -> usize {
        self.task.slot_words(self.effort)
    }

    /// The effort for the next batch, with its build ready.
    pub fn prepared_effort(&mut self) -> Effort {
        match self.prepare(&self.runner.clone(), self.effort) {
            Ok(()) => self.last_prepared = self.effort,
            Err(_) => self.effort = self.last_prepared,
        }
        self.effort
    }

    fn prepare(&mut self, runner: &Arc<dyn Runner>, effort: Effort) -> Result<()> {
        let started = Instant::now();
        let outcome = runner.prepare(effort);
        self.building_s += started.elapsed().as_secs_f64();
        outcome
    }

    /// The time spent on builds after the first, since this was last called.
    pub fn take_building_s(&mut self) -> f64 {
        std::mem::take(&mut self.building_s)
    }

    pub fn is_interpreted(&self) -> bool {
        self.effort.grade == Grade::Interpreted
    }

    pub fn add_timing(&self, timing: &mut Timing) {
        self.runner.add_timing(timing);
        if let Some(host) = &self.host {
            // Its time at work has been noted as the GPU's.
            let mut own = Timing::default();
            host.add_timing(&mut own);
            timing.compile_s += own.compile_s;
        }
    }

    /// Updates `suspects`, which were among `population` cases that ran with `effort`. Without
    /// `patient`, no case gets much fuel.
    pub fn retry(
        &mut self,
        batch: &Batch,
        mut effort: Effort,
        suspects: &mut [Suspect],
        population: usize,
        patient: bool,
    ) -> Result<()> {
        let mut climbing: Vec<_> = suspects.iter_mut().collect();
        let (mut runner, mut is_helping) = (self.runner.clone(), false);
        let count =
            |suspects: &[&mut Suspect], stop| suspects.iter().filter(|it| it.stop == stop).count();
        let is_common = |stop, count: usize| {
            count * if stop == Stop::OutOfFuel { STRAGGLING } else { COMMON } > population
        };
        loop {
            let many_are_long = count(&climbing, Stop::OutOfFuel) * COMMON > population;
            let patient = patient && (self.rules.is_under_test || many_are_long);
            climbing.retain(|suspect| self.can_help(&*runner, suspect.stop, effort, patient));
            if climbing.is_empty() {
                return Ok(());
            }
            let before = RETRIED.map(|stop| (stop, count(&climbing, stop)));
            let out_of_fuel = count(&climbing, Stop::OutOfFuel);
            if runner.capacity().is_gpu
                && out_of_fuel == climbing.len()
                && !is_common(Stop::OutOfFuel, out_of_fuel)
                && let Some(host) =
                    self.host.clone().filter(|host| self.prepare(host, effort).is_ok())
            {
                (runner, is_helping) = (host, true);
            }
            let fuel_factor = if is_helping { STRAGGLER_FUEL_FACTOR } else { FUEL_FACTOR };
            for (stop, _) in before.into_iter().filter(|&(_, count)| count > 0) {
                effort = self.raised(&*runner, effort, stop, fuel_factor);
            }
            if self.prepare(&runner, effort).is_err() {
                return Ok(());
            }
            let started = Instant::now();
            self.run(&runner, batch, effort, &mut climbing)?;
            if is_helping {
                self.runner.note_help(started..Instant::now());
                self.straggler_count += count(&climbing, Stop::Passed) as u64;
                continue;
            }
            for (stop, before) in before {
                let cured = before.saturating_sub(count(&climbing, stop));
                if is_common(stop, cured) || (self.rules.is_steady && cured > 0) {
                    self.adopt(effort, stop);
                }
            }
        }
    }

    fn max_fuel(&self, runner: &dyn Runner, effort: Effort) -> u32 {
        let capacity = runner.capacity();
        let slowness = match effort.grade {
            Grade::Interpreted if capacity.is_gpu => INTERPRETER_SLOWNESS,
            Grade::General if capacity.is_gpu => GENERAL_BUILD_SLOWNESS,
            _ => 1,
        };
        (capacity.max_fuel / slowness)
            .saturating_mul(self.rules.leeway())
            .min(self.rules.timeout_fuel())
    }

    fn can_help(&self, runner: &dyn Runner, stop: Stop, effort: Effort, patient: bool) -> bool {
        match stop {
            Stop::OutgrewArena => self.task.arena_can_grow(effort),
            Stop::OutputTooLong => effort.slot_words < MOST_SLOT_WORDS,
            Stop::OutOfFuel if !patient && effort.fuel >= IMPATIENT_FUEL => false,
            Stop::OutOfFuel => {
                let second = Effort { grade: self.second_grade, ..effort };
                effort.fuel < self.max_fuel(runner, effort).max(self.max_fuel(runner, second))
            }
            Stop::Faulted => effort.grade == Grade::Tuned,
            _ => false,
        }
    }

    fn raised(
        &self,
        runner: &dyn Runner,
        mut effort: Effort,
        stop: Stop,
        fuel_factor: u32,
    ) -> Effort {
        match stop {
            Stop::OutgrewArena => effort.doublings += 2,
            Stop::OutputTooLong => effort.slot_words *= 4,
            _ => {}
        }
        let is_beyond_grade = match effort.grade {
            Grade::Tuned if stop == Stop::OutgrewArena => runner.tunes_for_one_arena(),
            Grade::Tuned => stop == Stop::Faulted,
            Grade::General => false,
            Grade::Interpreted => {
                stop == Stop::OutOfFuel && effort.fuel >= self.max_fuel(runner, effort)
            }
        };
        if is_beyond_grade {
            effort.grade = self.second_grade;
        }
        if stop == Stop::OutOfFuel {
            effort.apart = true;
            effort.fuel =
                effort.fuel.saturating_mul(fuel_factor).min(self.max_fuel(runner, effort));
        }
        effort
    }

    /// Later batches start with the part of `effort` that cured this stop.
    fn adopt(&mut self, effort: Effort, stop: Stop) {
        let first = &mut self.effort;
        match stop {
            Stop::OutgrewArena => first.doublings = first.doublings.max(effort.doublings),
            Stop::OutputTooLong => first.slot_words = first.slot_words.max(effort.slot_words),
            Stop::OutOfFuel if first.grade == Grade::Interpreted => {
                (first.fuel, first.grade) = (first.fuel.max(effort.fuel), effort.grade)
            }
            Stop::OutOfFuel => first.fuel = first.fuel.max(effort.fuel),
            _ => first.grade = effort.grade,
        }
    }

    fn run(
        &self,
        runner: &Arc<dyn Runner>,
        batch: &Batch,
        effort: Effort,
        suspects: &mut [&mut Suspect],
    ) -> Result<()> {
        let fitting = runner.capacity().batch_bytes / 4 / self.task.slot_words(effort).max(1);
        for suspects in suspects.chunks_mut(fitting.max(1)) {
            let picked = batch.picked(suspects.iter().map(|suspect| suspect.index));
            let findings = runner.clone().start(Arc::new(picked), effort)?()?;
            let mut stops = findings.suspects.iter().peekable();
            for (position, suspect) in suspects.iter_mut().enumerate() {
                suspect.stop =
                    stops.next_if(|stop| stop.0 == position).map_or(Stop::Passed, |stop| stop.1);
                if suspect.stop == Stop::Passed && self.task.recording {
                    let (stdout, exit) = findings.captured.get(position);
                    suspect.captured = Some((stdout.to_vec(), exit));
                }
            }
        }
        Ok(())
    }
}

const RETRIED: [Stop; 4] =
    [Stop::OutgrewArena, Stop::OutputTooLong, Stop::OutOfFuel, Stop::Faulted];
