//! Which job may start next: dependencies first, then the largest that fits.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::{Job, Resources};
use crate::profile::Machine;

/// What may be in use at one time.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub jobs: usize,
    pub cores: usize,
    pub gpus: usize,
}

impl Capacity {
    /// `jobs` is from the command line. It may exceed cores that were only detected.
    pub fn of(machine: &Machine, jobs: Option<usize>) -> Self {
        let jobs = jobs.or(machine.concurrent_run).unwrap_or(machine.cores_per_node);
        let cores = machine.nodes.saturating_mul(machine.cores_per_node);
        let cores = if machine.cores_are_detected { cores.max(jobs) } else { cores };
        Capacity { jobs: jobs.min(cores), cores, gpus: machine.gpus() }
    }
}

/// The right to run a job.
pub struct Ticket {
    pub position: usize,
    cores: usize,
    pub gpus: Vec<usize>,
}

pub struct Queue<'a> {
    jobs: &'a [Job],
    capacity: Capacity,
    dependents: Vec<Vec<usize>>,
    unfinished_dependencies: Vec<usize>,
    ready: BTreeMap<Resources, BTreeSet<usize>>,
    free_cores: usize,
    busy_gpus: BTreeSet<usize>,
    running: usize,
}

impl<'a> Queue<'a> {
    pub fn new(jobs: &'a [Job], capacity: Capacity) -> Self {
        let mut queue = Queue {
            jobs,
            capacity,
            dependents: vec![Vec::new(); jobs.len()],
            unfinished_dependencies: jobs.iter().map(|job| job.depends_on.len()).collect(),
            ready: BTreeMap::new(),
            free_cores: capacity.cores,
            busy_gpus: BTreeSet::new(),
            running: 0,
        };
        for (position, job) in jobs.iter().enumerate() {
            job.depends_on.iter().for_each(|&needed| queue.dependents[needed].push(position));
            if job.depends_on.is_empty() {
                queue.make_ready(position);
            }
        }
        queue
    }

    fn make_ready(&mut self, position: usize) {
        let needs = self.jobs[position].needs;
        let needs = Resources { cores: needs.cores.min(self.capacity.cores), ..needs };
        self.ready.entry(needs).or_default().insert(position);
    }

    /// Jobs of one size start in the order of the plan.
    pub fn take(&mut self) -> Option<Ticket> {
        let free_gpus = self.capacity.gpus - self.busy_gpus.len();
        let fits = |needs: &Resources| needs.cores <= self.free_cores && needs.gpus <= free_gpus;
        let (needs, position) = (self.ready.iter_mut().rev().filter(|(needs, _)| fits(needs)))
            .find_map(|(needs, positions)| Some((*needs, positions.pop_first()?)))?;
        let gpus: Vec<_> =
            (0..).filter(|it| !self.busy_gpus.contains(it)).take(needs.gpus).collect();
        self.busy_gpus.extend(&gpus);
        self.free_cores -= needs.cores;
        self.running += 1;
        Some(Ticket { position, cores: needs.cores, gpus })
    }

    pub fn finish(&mut self, ticket: Ticket) {
        self.busy_gpus.retain(|gpu| !ticket.gpus.contains(gpu));
        self.free_cores += ticket.cores;
        self.running -= 1;
        for dependent in std::mem::take(&mut self.dependents[ticket.position]) {
            self.unfinished_dependencies[dependent] -= 1;
            if self.unfinished_dependencies[dependent] == 0 {
                self.make_ready(dependent);
            }
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running == 0
    }
}
