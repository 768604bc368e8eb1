//! Answers for cases jobs in a build that has no device workers.

use crate::cell::{Cell, DeviceChoice, Progress, Subject};
use crate::results::{CaseCounts, DeviceInfo, State, Timing};

#[derive(Default)]
pub struct Outcome {
    pub state: State,
    pub reason: String,
    pub output: String,
    pub notes: Vec<String>,
    pub device: Option<DeviceInfo>,
    pub cases: Option<CaseCounts>,
    pub timing: Option<Timing>,
    pub bad_input: bool,
}

#[derive(Default)]
pub struct Workers {}

impl Workers {
    pub fn build(&self, _: &Subject, _: &[DeviceChoice], _: f64) -> Outcome {
        Outcome { reason: "this build has no devices".into(), ..Outcome::default() }
    }

    pub fn run(&self, cell: &Cell, _: &mut dyn FnMut(Progress)) -> Outcome {
        self.build(&cell.subject, &[], cell.time_limit_s)
    }

    pub fn stop(&self) {}
}
