//! Runs a GPU's few longest cases on the host, where each is a hundred times faster.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::suspect::{Suspect, run_again};
use crate::device::{Batch, Effort, Findings, HostRunner, Pending, Runner, Stop, Task};

/// Cases are few when under one in this many outlasts its fuel. When more do, later batches start
/// with more fuel.
pub const STRAGGLING: usize = 1024;

pub struct Stragglers {
    pub host: Arc<dyn Runner>,
    gpu: Arc<dyn Runner>,
    task: Arc<Task>,
    count: AtomicU64,
}

impl Stragglers {
    pub fn new(gpu: Arc<dyn Runner>, task: Arc<Task>) -> Self {
        let host = Arc::new(HostRunner::new(task.clone()));
        Stragglers { host, gpu, task, count: AtomicU64::new(0) }
    }

    /// How many have ended on the host.
    pub fn count(&self) -> u64 {
        self.count.load(Ordering::Relaxed)
    }

    pub fn run(&self, batch: &Batch, effort: Effort, suspects: &mut [&mut Suspect]) -> Result<()> {
        let started = Instant::now();
        run_again(&self.host, &self.task, batch, effort, suspects)?;
        self.gpu.note_help(started..Instant::now());
        let ended = suspects.iter().filter(|suspect| suspect.stop == Stop::Passed).count();
        self.count.fetch_add(ended as u64, Ordering::Relaxed);
        Ok(())
    }

    /// Gives a batch's stragglers `effort` as soon as the GPU is done with it, on another thread.
    /// One batch's longest case then keeps neither the GPU nor the other cores waiting.
    pub fn attend(self: Arc<Self>, batch: Arc<Batch>, effort: Effort, pending: Pending) -> Pending {
        let thread = std::thread::spawn(move || -> Result<Findings> {
            let mut findings = pending()?;
            if findings.suspects.len() * STRAGGLING <= batch.count()
                && self.host.prepare(effort).is_ok()
            {
                let mut suspects: Vec<_> = findings.suspects.drain(..).map(Suspect::new).collect();
                let long = suspects.iter_mut().filter(|suspect| suspect.stop == Stop::OutOfFuel);
                self.run(&batch, effort, &mut long.collect::<Vec<_>>())?;
                let left = suspects.iter().filter(|suspect| suspect.stop != Stop::Passed);
                findings.suspects.extend(left.map(|suspect| (suspect.index, suspect.stop)));
            }
            Ok(findings)
        });
        Box::new(move || thread.join().map_err(|_| anyhow!("running long cases failed"))?)
    }
}
