//! Where a cell's cases run: the device asked for, a fall-back, or what `auto` expects to be first.

use std::sync::Arc;

use anyhow::Result;

use super::auto::{Chooser, Tier};
use super::builds::Sources;
use super::feed::Feed;
use super::ladder::Ladder;
use super::setup::Setup;
use super::{Cell, DeviceChoice};
use crate::results::{DeviceInfo, Timing};

/// `auto`'s rounds start at this size and double, so that slow cases do not put off a move.
const FIRST_CASES_PER_CORE: usize = 4;

#[derive(Default)]
pub struct Placement {
    /// Absent when the cases run natively.
    pub ladder: Option<Ladder>,
    /// Why the cases are not on the device that was asked for.
    pub fall_back: Option<String>,
    asked_for: String,
    setup: Option<Arc<Setup>>,
    chooser: Option<Chooser>,
    /// Since the last move.
    cases_here: usize,
}

/// What the next round should do.
#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    Stay,
    Wait,
    MoveTo(Tier),
}

impl Placement {
    pub fn choose(cell: &Cell, sources: &Sources, feed: &Feed, recording: bool) -> Result<Self> {
        let mut placement = Placement { asked_for: cell.device.to_string(), ..Self::default() };
        if cell.device == DeviceChoice::Native {
            return Ok(placement);
        }
        let setup = Arc::new(Setup::new(&cell.subject, sources, feed, cell.work_group, recording)?);
        match &cell.device {
            DeviceChoice::Auto => placement.chooser = Some(Chooser::new(cell, setup.clone())?),
            DeviceChoice::Host => placement.take(setup.on_host()),
            device => {
                let session = setup.open(device)?;
                if setup.task().is_ok() {
                    placement.take(setup.on_opencl(setup.runner(session)?));
                }
                if placement.ladder.is_none() {
                    placement.take(setup.on_host());
                }
            }
        }
        Ok(Placement { setup: Some(setup), ..placement })
    }

    fn take(&mut self, ladder: Result<Ladder>) {
        match ladder {
            Ok(ladder) => self.ladder = Some(ladder),
            Err(refusal) => self.fall_back = Some(format!("{refusal:#}")),
        }
    }

    pub fn add_round(&mut self, cases: usize, seconds: f64) {
        self.cases_here += cases;
        self.chooser.iter_mut().for_each(|chooser| chooser.add_round(cases as u64, seconds));
    }

    /// Keeps `auto` from running more cases natively than it must.
    pub fn stay_on_devices(&mut self) {
        self.chooser.iter_mut().for_each(Chooser::stay_on_devices);
    }

    /// It may itself wait a little, before it advises more waiting.
    pub fn advice(&mut self, cases_left: u64) -> Advice {
        let Some(chooser) = &mut self.chooser else { return Advice::Stay };
        let choice = chooser.choose(cases_left);
        self.fall_back = chooser.fall_back();
        match choice {
            None => Advice::Wait,
            Some(tier) if chooser.current() == Some(tier) => Advice::Stay,
            Some(tier) => Advice::MoveTo(tier),
        }
    }

    /// No batch may be under way.
    pub fn move_to(&mut self, tier: Tier) {
        let chooser = self.chooser.as_mut().expect("only `auto` moves");
        if let Some(left) = chooser.current() {
            chooser.ladders[left] = self.ladder.take();
        }
        self.ladder = chooser.ladders[tier].take();
        chooser.enter(tier);
        self.cases_here = 0;
    }

    pub fn finish(&mut self) {
        self.chooser.iter_mut().for_each(Chooser::finish);
    }

    /// The cases in a round that is not sized by its time, if it could have as many as `usual`.
    pub fn round_size(&self, usual: usize) -> usize {
        let can_move = |chooser: &Chooser| chooser.current() != Some(Tier::Gpu);
        match self.chooser.as_ref().is_some_and(can_move) {
            true => {
                usual.min(self.cases_here.max(rayon::current_num_threads() * FIRST_CASES_PER_CORE))
            }
            false => usual,
        }
    }

    /// Of the device that runs the current round.
    pub fn info(&self) -> DeviceInfo {
        info_of(self.ladder.as_ref())
    }

    /// Of the device that ran the most cases.
    pub fn main_info(&self) -> DeviceInfo {
        let most = self.shares().into_iter().max_by_key(|share| share.1);
        most.map_or_else(|| self.info(), |share| share.0)
    }

    /// Each tier that `auto` has used, with the number of its cases.
    fn shares(&self) -> Vec<(DeviceInfo, u64)> {
        let Some(chooser) = &self.chooser else { return Vec::new() };
        let info = |tier| match chooser.current() == Some(tier) {
            true => self.info(),
            false => info_of(chooser.ladders[tier].as_ref()),
        };
        let used = Tier::ALL.into_iter().filter(|&tier| chooser.cases_run[tier] > 0);
        used.map(|tier| (info(tier), chooser.cases_run[tier])).collect()
    }

    fn ladders(&self) -> impl Iterator<Item = &Ladder> {
        let idle = self.chooser.iter().flat_map(|chooser| chooser.ladders.0.iter().flatten());
        self.ladder.iter().chain(idle)
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(why) = &self.fall_back {
            notes.push(format!("ran on {} instead of {}: {why}", self.info().kind, self.asked_for));
        }
        let shares = self.shares();
        if shares.len() > 1 {
            let shares = shares.iter().map(|(info, cases)| format!("{cases} on {}", info.kind));
            notes.push(format!("auto shared the cases: {}", Vec::from_iter(shares).join(", ")));
        }
        let count: u64 = self.ladders().map(|ladder| ladder.straggler_count).sum();
        notes.extend((count > 0).then(|| {
            format!(
                "{count} of the longest cases ran on host, as the GPU would have waited for them"
            )
        }));
        if self.ladders().any(Ladder::is_interpreted) {
            notes.push("the device interpreted the program, which saved a long build".to_owned());
        }
        notes
    }

    pub fn timing(&self) -> Timing {
        let mut timing = self.setup.as_ref().map(|it| it.timing().clone()).unwrap_or_default();
        self.ladders().for_each(|ladder| ladder.add_timing(&mut timing));
        timing
    }
}

fn info_of(ladder: Option<&Ladder>) -> DeviceInfo {
    let native =
        || DeviceInfo { name: "native".into(), driver: String::new(), kind: "native".into() };
    ladder.map_or_else(native, |ladder| ladder.runner.info())
}
