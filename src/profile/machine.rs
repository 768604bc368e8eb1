//! The `machine` block: what a run may use.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::suite::yaml::Words;

#[derive(Clone, Debug)]
pub struct Machine {
    pub name: Option<String>,
    pub nodes: usize,
    pub cores_per_node: usize,
    /// The profile left the number of cores to be found on this machine.
    pub cores_are_detected: bool,
    pub gpus_per_node: Option<usize>,
    pub concurrent_run: Option<usize>,
    pub build_job_threads: usize,
    /// The environment variables to record with a run.
    pub record_env: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MachineBlock {
    name: Option<String>,
    nodes: Option<NonZeroUsize>,
    cores_per_node: Option<NonZeroUsize>,
    gpus_per_node: Option<usize>,
    concurrent_run: Option<NonZeroUsize>,
    build_job_threads: Option<NonZeroUsize>,
    record_env: Words,
    partitions: Vec<MachineBlock>,
    default_partition: Option<String>,
    /// PCVS's batch settings. Jobs start on this machine, through `runtime.program`.
    #[serde(rename = "job_manager")]
    _job_manager: IgnoredAny,
}

impl MachineBlock {
    pub(super) fn resolve(self) -> Result<Machine> {
        let partition = match &self.default_partition {
            None => &self,
            name => (self.partitions.iter().find(|partition| partition.name == *name))
                .context("machine.default_partition is not one of machine.partitions")?,
        };
        let count = |field: fn(&MachineBlock) -> Option<NonZeroUsize>| {
            field(partition).or(field(&self)).map(NonZeroUsize::get)
        };
        let stated_cores = count(|block| block.cores_per_node);
        let detected = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let cores_per_node = stated_cores.unwrap_or_else(detected);
        Ok(Machine {
            name: self.name.clone(),
            nodes: count(|block| block.nodes).unwrap_or(1),
            cores_per_node,
            cores_are_detected: stated_cores.is_none(),
            gpus_per_node: partition.gpus_per_node.or(self.gpus_per_node),
            concurrent_run: count(|block| block.concurrent_run),
            build_job_threads: count(|block| block.build_job_threads).unwrap_or(cores_per_node),
            record_env: self.record_env.to_vec(),
        })
    }
}

impl Machine {
    /// A profile that does not say has one, so that tests that ask for a GPU take turns.
    pub fn gpus(&self) -> usize {
        self.nodes.saturating_mul(self.gpus_per_node.unwrap_or(1))
    }
}
