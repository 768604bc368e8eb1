//! Cases that did not pass at first, and running them once more.

use std::sync::Arc;

use anyhow::Result;

use crate::device::{Batch, Effort, Runner, Stop, Task};

pub struct Suspect {
    pub index: usize,
    pub stop: Stop,
    /// The output and exit status, when a retry recorded the case.
    pub captured: Option<(Vec<u8>, u8)>,
}

impl Suspect {
    pub fn new((index, stop): (usize, Stop)) -> Self {
        Suspect { index, stop, captured: None }
    }
}

/// Updates `suspects`, which are cases of `batch`.
pub fn run_again(
    runner: &Arc<dyn Runner>,
    task: &Task,
    batch: &Batch,
    effort: Effort,
    suspects: &mut [&mut Suspect],
) -> Result<()> {
    let fitting = runner.capacity().batch_bytes / 4 / task.slot_words(effort).max(1);
    for suspects in suspects.chunks_mut(fitting.max(1)) {
        let picked = batch.picked(suspects.iter().map(|suspect| suspect.index));
        let findings = runner.clone().start(Arc::new(picked), effort)?()?;
        let mut stops = findings.suspects.iter().peekable();
        for (position, suspect) in suspects.iter_mut().enumerate() {
            suspect.stop =
                stops.next_if(|stop| stop.0 == position).map_or(Stop::Passed, |stop| stop.1);
            if suspect.stop == Stop::Passed && task.recording {
                let (stdout, exit) = findings.captured.get(position);
                suspect.captured = Some((stdout.to_vec(), exit));
            }
        }
    }
    Ok(())
}
