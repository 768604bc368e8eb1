//! Runs a sample of the cases that passed on a device natively too.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};

use super::Limit;
use super::arbiter::{Arbiter, Judged};
use super::pipeline::Pipeline;
use super::sample::Sample;
use crate::cases::Case;

/// A case and its position in the input.
type Placed = (u64, Case);
type Verdicts = Vec<(u64, Judged)>;

pub struct Audit {
    arbiter: Arc<Arbiter>,
    size: Limit,
    pub seed: u64,
    first: Option<Placed>,
    last: Option<Placed>,
    sample: Sample<Placed>,
    idle_cores: Option<IdleCores>,
    findings: AuditFindings,
}

#[derive(Default)]
pub struct AuditFindings {
    pub audited: u64,
    /// By position.
    pub disagreements: BTreeMap<u64, Judged>,
}

impl AuditFindings {
    fn add(&mut self, position: u64, judged: Judged) {
        self.audited += 1;
        if !judged.passed {
            self.disagreements.insert(position, judged);
        }
    }
}

impl Audit {
    pub fn new(arbiter: Arc<Arbiter>, size: Limit) -> Self {
        // It survives JSON readers that hold every number as a double.
        let seed = fastrand::u64(..1 << 53);
        let sample = Sample::new(size.0 as usize, seed);
        Audit {
            arbiter,
            size,
            seed,
            first: None,
            last: None,
            sample,
            idle_cores: None,
            findings: AuditFindings::default(),
        }
    }

    /// Takes its share of `count` cases that start at `position`. `passed` gives the one at an
    /// index if it passed on the device.
    pub fn offer(
        &mut self,
        position: u64,
        count: usize,
        cores_idled: bool,
        passed: impl Fn(usize) -> Option<Case>,
    ) -> Result<()> {
        let placed = |index: usize| Some((position + index as u64, passed(index)?));
        if self.size == Limit::ALL {
            for start in (0..count).step_by(Pipeline::native_group()) {
                self.judge(
                    (start..count).take(Pipeline::native_group()).filter_map(placed).collect(),
                )?;
            }
        } else if self.size.0 > 0 {
            self.first = self.first.take().or_else(|| (0..count).find_map(placed));
            self.last = (0..count).rev().find_map(placed).or(self.last.take());
            self.sample.offer(count, placed);
            if cores_idled {
                let idle_cores = self
                    .idle_cores
                    .get_or_insert_with(|| IdleCores::start(&self.arbiter, self.seed));
                idle_cores.top_up(count, placed);
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<AuditFindings> {
        let extra = self.idle_cores.take().map_or(Ok(Vec::new()), IdleCores::stop)?;
        let sample = std::mem::replace(&mut self.sample, Sample::new(0, 0)).into_items();
        let mut seen = HashSet::new();
        let chosen = self.first.take().into_iter().chain(self.last.take()).chain(sample);
        let chosen =
            chosen.filter(|placed| seen.insert(placed.0)).take(self.size.0.max(2) as usize);
        self.judge(chosen.collect())?;
        for (position, judged) in extra.into_iter().filter(|placed| seen.insert(placed.0)) {
            self.findings.add(position, judged);
        }
        Ok(self.findings)
    }

    fn judge(&mut self, cases: Vec<Placed>) -> Result<()> {
        let (positions, cases): (Vec<_>, _) = cases.into_iter().unzip();
        for (position, judged) in positions.into_iter().zip(self.arbiter.judge_all(cases, false)?) {
            self.findings.add(position, judged);
        }
        Ok(())
    }
}

/// Audits more cases while a GPU works.
struct IdleCores {
    sender: Sender<Placed>,
    queue: Receiver<Placed>,
    threads: Vec<JoinHandle<Result<Verdicts>>>,
    rng: fastrand::Rng,
    sent: usize,
}

impl IdleCores {
    /// Bounds what a long cell keeps of its audit.
    const MOST_CASES: usize = 100_000;

    fn start(arbiter: &Arc<Arbiter>, seed: u64) -> Self {
        // Half the cores, so that the device is never kept waiting for its next batch.
        let thread_count = rayon::current_num_threads() / 2;
        let (sender, queue) = crossbeam_channel::bounded::<Placed>(thread_count * 8);
        let spawn = |_| {
            let (arbiter, queue) = (arbiter.clone(), queue.clone());
            let judge = move |(position, case)| {
                let mut judged = arbiter.judge(case)?;
                if judged.passed {
                    (judged.case, judged.actual) = Default::default();
                }
                Ok((position, judged))
            };
            std::thread::spawn(move || queue.iter().map(judge).collect())
        };
        let threads = (0..thread_count).map(spawn).collect();
        IdleCores { sender, queue, threads, rng: fastrand::Rng::with_seed(!seed), sent: 0 }
    }

    fn top_up(&mut self, count: usize, placed: impl Fn(usize) -> Option<Placed>) {
        let room = self.sender.capacity().unwrap_or(0) - self.sender.len();
        for _ in 0..room.min(Self::MOST_CASES - self.sent) {
            if let Some(case) = placed(self.rng.usize(..count)) {
                self.sent += usize::from(self.sender.try_send(case).is_ok());
            }
        }
    }

    fn stop(self) -> Result<Verdicts> {
        drop(self.sender);
        self.queue.try_iter().for_each(drop);
        let judged =
            self.threads.into_iter().map(|thread| thread.join().expect("judging does not panic"));
        Ok(judged.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
