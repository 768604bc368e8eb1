//! Runs a case again on its device, with more of whatever it ran out of.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::device::{Batch, Effort, HostRunner, Runner, Stop, Task};
use crate::results::Timing;

const FIRST_FUEL: u32 = 1 << 14;
const FUEL_FACTOR: u32 = 4;
/// A few milliseconds on a core, which is all that a case gets once the cell is known to fail.
const IMPATIENT_FUEL: u32 = 1 << 22;
/// About what a core does, so that a case which would time out natively cannot pass here.
const FUEL_PER_SECOND: f64 = 2e8;
const GENERAL_BUILD_SLOWNESS: u32 = 4;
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

pub struct Ladder {
    pub runner: Arc<dyn Runner>,
    pub task: Arc<Task>,
    /// What each batch is first tried with.
    effort: Effort,
    last_prepared: Effort,
    pub straggler_count: u64,
    /// For a GPU's stragglers.
    host: Option<Arc<dyn Runner>>,
    timeout_fuel: u32,
}

impl Ladder {
    /// An error says why the device cannot take the program.
    pub fn new(
        runner: Arc<dyn Runner>,
        task: Arc<Task>,
        timeout: Duration,
        case_count: u64,
    ) -> Result<Self> {
        let is_gpu = runner.capacity().is_gpu;
        let timeout_fuel = (timeout.as_secs_f64() * FUEL_PER_SECOND) as u32;
        let effort = Effort {
            doublings: 0,
            slot_words: FIRST_SLOT_WORDS,
            fuel: FIRST_FUEL.min(timeout_fuel),
            tuned: !is_gpu || task.repays_tuning(case_count),
            grouped: false,
        };
        runner.prepare(effort)?;
        let host = is_gpu.then(|| Arc::new(HostRunner::new(task.clone())) as _);
        Ok(Ladder {
            runner,
            task,
            effort,
            last_prepared: effort,
            straggler_count: 0,
            host,
            timeout_fuel,
        })
    }

    pub fn slot_words(&self) -> usize {
        self.task.slot_words(self.effort)
    }

    /// The effort for the next batch, with its build ready.
    pub fn prepared_effort(&mut self) -> Effort {
        match self.runner.prepare(self.effort) {
            Ok(()) => self.last_prepared = self.effort,
            Err(_) => self.effort = self.last_prepared,
        }
        self.effort
    }

    pub fn add_timing(&self, timing: &mut Timing) {
        for runner in std::iter::once(&self.runner).chain(&self.host) {
            runner.add_timing(timing);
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
        let mut runner = self.runner.clone();
        let count =
            |suspects: &[&mut Suspect], stop| suspects.iter().filter(|it| it.stop == stop).count();
        let is_common = |stop, count: usize| {
            count * if stop == Stop::OutOfFuel { STRAGGLING } else { COMMON } > population
        };
        loop {
            climbing.retain(|suspect| self.can_help(&*runner, suspect.stop, effort, patient));
            if climbing.is_empty() {
                return Ok(());
            }
            let before = RETRIED.map(|stop| (stop, count(&climbing, stop)));
            let out_of_fuel = count(&climbing, Stop::OutOfFuel);
            if runner.capacity().is_gpu
                && out_of_fuel == climbing.len()
                && !is_common(Stop::OutOfFuel, out_of_fuel)
            {
                let host = self.host.clone().filter(|host| host.prepare(effort).is_ok());
                self.straggler_count += host.as_ref().map_or(0, |_| out_of_fuel as u64);
                runner = host.unwrap_or(runner);
            }
            for (stop, _) in before.into_iter().filter(|&(_, count)| count > 0) {
                effort = self.raised(&*runner, effort, stop);
            }
            if runner.prepare(effort).is_err() {
                return Ok(());
            }
            self.run(&runner, batch, effort, &mut climbing)?;
            for (stop, before) in before {
                if is_common(stop, before.saturating_sub(count(&climbing, stop))) {
                    self.adopt(effort, stop);
                }
            }
        }
    }

    fn max_fuel(&self, runner: &dyn Runner, effort: Effort) -> u32 {
        let capacity = runner.capacity();
        let slowness = if capacity.is_gpu && !effort.tuned { GENERAL_BUILD_SLOWNESS } else { 1 };
        (capacity.max_fuel / slowness).min(self.timeout_fuel)
    }

    fn can_help(&self, runner: &dyn Runner, stop: Stop, effort: Effort, patient: bool) -> bool {
        match stop {
            Stop::OutgrewArena => self.task.arena_can_grow(effort),
            Stop::OutputTooLong => effort.slot_words < MOST_SLOT_WORDS,
            Stop::OutOfFuel if !patient && effort.fuel >= IMPATIENT_FUEL => false,
            Stop::OutOfFuel => effort.fuel < self.max_fuel(runner, effort),
            Stop::Faulted => effort.tuned && runner.capacity().speculates,
            _ => false,
        }
    }

    fn raised(&self, runner: &dyn Runner, effort: Effort, stop: Stop) -> Effort {
        let more_fuel = effort.fuel.saturating_mul(FUEL_FACTOR).min(self.max_fuel(runner, effort));
        match stop {
            // The general build takes arenas of every size.
            Stop::OutgrewArena => {
                Effort { doublings: effort.doublings + 2, tuned: false, ..effort }
            }
            Stop::OutputTooLong => Effort { slot_words: effort.slot_words * 4, ..effort },
            Stop::OutOfFuel => Effort { fuel: more_fuel, ..effort },
            _ => Effort { tuned: false, ..effort },
        }
    }

    /// Later batches start with the part of `effort` that cured this stop.
    fn adopt(&mut self, effort: Effort, stop: Stop) {
        let first = &mut self.effort;
        match stop {
            Stop::OutgrewArena => first.doublings = first.doublings.max(effort.doublings),
            Stop::OutputTooLong => first.slot_words = first.slot_words.max(effort.slot_words),
            Stop::OutOfFuel => first.fuel = first.fuel.max(effort.fuel),
            _ => first.tuned = false,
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
