//! Runs translated programs on OpenCL devices and on the host.
//!
//! A [`Runner`] says only how each case stopped. What follows from that is decided in `cell`.

mod batch;
mod grades;
mod grouping;
mod host;
mod launch;
pub mod opencl;
mod source;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

pub use self::batch::{Batch, Cases, Slice};
pub use self::host::HostRunner;
pub use self::launch::{Captured, Effort, Findings, Stop, Task};
pub use self::source::{Target, program_source};
pub use crate::cases::Grade;
use crate::results::{DeviceInfo, Timing};

/// Waits for a batch that has been started.
pub type Pending = Box<dyn FnOnce() -> Result<Findings>>;

pub trait Runner: Send + Sync {
    fn info(&self) -> DeviceInfo;

    fn capacity(&self) -> Capacity;

    /// The grade to start this many cases with, and the one for those that it cannot take.
    fn grades(&self, case_count: u64) -> Result<[Grade; 2]>;

    /// Whether another size of arena may take another tuned build. No other grade does.
    fn tunes_for_one_arena(&self) -> bool {
        true
    }

    /// Builds what this effort needs. An error says why the device cannot take the program.
    fn prepare(&self, effort: Effort) -> Result<()>;

    fn start(self: Arc<Self>, batch: Arc<Batch>, effort: Effort) -> Result<Pending>;

    /// Counts a time in which the host ran some of this device's cases as the device's own.
    fn note_help(&self, _when: Range<Instant>) {}

    /// Adds the time spent so far.
    fn add_timing(&self, timing: &mut Timing);
}

#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// How many cases keep the whole device busy.
    pub width: usize,
    /// How many batches are worth starting before waiting for the first.
    pub batches_in_flight: usize,
    /// The most that one batch may take.
    pub batch_bytes: usize,
    /// Enough for a second or two. A running kernel cannot be stopped.
    pub max_fuel: u32,
    /// It has many slow threads, and works while the cores stand idle.
    pub is_gpu: bool,
}
