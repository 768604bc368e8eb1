//! Runs jobs on this machine.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use super::{Executor, Finished, Stop, command};
use crate::cell::{Cell, Outcome, Progress, Workers};
use crate::plan::{Job, Task};
use crate::results::{State, TestResult};

pub struct Local<'a> {
    workers: &'a Workers,
    pub(super) stop: &'a Stop,
    /// The copies of source folders that this run has made.
    pub(super) copies: Mutex<Vec<PathBuf>>,
}

impl<'a> Local<'a> {
    /// Raising `stop` must also stop the `workers`.
    pub fn new(workers: &'a Workers, stop: &'a Stop) -> Self {
        Local { workers, stop, copies: Mutex::default() }
    }

    fn in_worker(&self, job: &Job, work: impl FnOnce(&Workers) -> Outcome) -> Option<Finished> {
        let started = Instant::now();
        let Outcome { state, reason, output, notes, device, cases, timing, bad_input } =
            work(self.workers);
        let time_s = started.elapsed().as_secs_f64();
        let result = TestResult {
            time_s,
            output,
            notes,
            device,
            cases,
            timing,
            ..job.result(state, reason)
        };
        // A worker that the stop killed looks as if it had crashed.
        (!self.stop.is_raised()).then(|| Finished { is_bad_input: bad_input, ..result.into() })
    }
}

impl Executor for Local<'_> {
    fn execute(
        &self,
        job: &Job,
        gpus: &[usize],
        progress: &mut dyn FnMut(Progress),
    ) -> Option<Finished> {
        let time_limit_s = job.checks.time_limit_s;
        match &job.task {
            Task::Command(shell_command) => command::run(self, job, shell_command, gpus),
            Task::Prepare { subject, devices } => {
                self.in_worker(job, |workers| workers.build(subject, devices, time_limit_s))
            }
            Task::Cases { subject, device, work_group, batch } => {
                let (subject, device) = (subject.as_ref().clone(), device.clone());
                let (work_group, batch) = (*work_group, *batch);
                let cell = Cell { subject, device, work_group, batch, time_limit_s };
                self.in_worker(job, |workers| workers.run(&cell, progress))
            }
            Task::Decided { state, reason } => Some(job.result(*state, reason.clone()).into()),
            Task::BadInput(problem) => {
                let (reason, output) = problem.split_once('\n').unwrap_or((problem, ""));
                let result = job.result(State::ErrOther, reason.to_owned());
                let result = TestResult { output: output.to_owned(), ..result };
                Some(Finished { is_bad_input: true, ..result.into() })
            }
        }
    }
}
