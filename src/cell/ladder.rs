//! Runs a case again on its device, with more of whatever it ran out of.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::device::{Batch, Effort, Runner, Stop, Task};

const FIRST_FUEL: u32 = 1 << 20;
const FUEL_FACTOR: u32 = 32;
/// About what a core does, so that a case which would time out natively cannot pass here.
const FUEL_PER_SECOND: f64 = 2e8;
const FIRST_SLOT_WORDS: u32 = 16;
const MOST_SLOT_WORDS: u32 = 1 << 24;
/// When one case in this many needs more, later batches start with it.
const COMMON: usize = 16;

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
    pub effort: Effort,
    max_fuel: u32,
}

impl Ladder {
    pub const FIRST_EFFORT: Effort =
        Effort { doublings: 0, slot_words: FIRST_SLOT_WORDS, fuel: FIRST_FUEL, tuned: true };

    pub fn new(runner: Arc<dyn Runner>, task: Arc<Task>, timeout: Duration) -> Self {
        let max_fuel =
            runner.capacity().max_fuel.min((timeout.as_secs_f64() * FUEL_PER_SECOND) as u32);
        Ladder {
            runner,
            task,
            max_fuel,
            effort: Effort { fuel: FIRST_FUEL.min(max_fuel), ..Self::FIRST_EFFORT },
        }
    }

    /// Updates `suspects`, which were among `population` cases that ran with `effort`. Without
    /// `patient`, no case gets more fuel.
    pub fn retry(
        &mut self,
        batch: &Batch,
        mut effort: Effort,
        suspects: &mut [Suspect],
        population: usize,
        patient: bool,
    ) -> Result<()> {
        let mut climbing: Vec<_> = suspects.iter_mut().collect();
        loop {
            climbing.retain(|suspect| self.can_help(suspect.stop, effort, patient));
            if climbing.is_empty() {
                return Ok(());
            }
            let count = |suspects: &[&mut Suspect], stop| {
                suspects.iter().filter(|suspect| suspect.stop == stop).count()
            };
            let is_common = |count: usize| count * COMMON > population;
            let before = RETRIED.map(|stop| (stop, count(&climbing, stop)));
            for (stop, count) in before.into_iter().filter(|&(_, count)| count > 0) {
                effort = self.raised(effort, stop);
                // A build for a new size of private arena is worth its time only for many cases.
                effort.tuned &= stop != Stop::OutgrewArena || is_common(count);
            }
            if self.runner.prepare(effort).is_err() {
                return Ok(());
            }
            self.run(batch, effort, &mut climbing)?;
            for (stop, before) in before {
                if is_common(before.saturating_sub(count(&climbing, stop))) {
                    self.adopt(effort, stop);
                }
            }
        }
    }

    fn can_help(&self, stop: Stop, effort: Effort, patient: bool) -> bool {
        match stop {
            Stop::OutgrewArena => self.task.arena_can_grow(effort),
            Stop::OutputTooLong => effort.slot_words < MOST_SLOT_WORDS,
            Stop::OutOfFuel => patient && effort.fuel < self.max_fuel,
            Stop::Faulted => effort.tuned && self.runner.capacity().speculates,
            _ => false,
        }
    }

    fn raised(&self, effort: Effort, stop: Stop) -> Effort {
        match stop {
            Stop::OutgrewArena => Effort { doublings: effort.doublings + 2, ..effort },
            Stop::OutputTooLong => Effort { slot_words: effort.slot_words * 4, ..effort },
            Stop::OutOfFuel => Effort {
                fuel: effort.fuel.saturating_mul(FUEL_FACTOR).min(self.max_fuel),
                ..effort
            },
            _ => Effort { tuned: false, ..effort },
        }
    }

    /// Later batches start with the part of `effort` that cured this stop.
    fn adopt(&mut self, effort: Effort, stop: Stop) {
        let mut first = self.effort;
        match stop {
            Stop::OutgrewArena => first.doublings = first.doublings.max(effort.doublings),
            Stop::OutputTooLong => first.slot_words = first.slot_words.max(effort.slot_words),
            Stop::OutOfFuel => first.fuel = first.fuel.max(effort.fuel),
            _ => first.tuned = false,
        }
        if self.runner.prepare(first).is_ok() {
            self.effort = first;
        }
    }

    fn run(&self, batch: &Batch, effort: Effort, suspects: &mut [&mut Suspect]) -> Result<()> {
        let fitting = self.runner.capacity().batch_bytes / 4 / self.task.slot_words(effort).max(1);
        for suspects in suspects.chunks_mut(fitting.max(1)) {
            let picked = batch.picked(suspects.iter().map(|suspect| suspect.index));
            let findings = self.runner.clone().start(Arc::new(picked), effort)?()?;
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
