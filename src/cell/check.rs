//! Reaches a verdict on every case of a cell.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::arbiter::Arbiter;
use super::audit::Audit;
use super::builds::Builds;
use super::ladder::Suspect;
use super::pipeline::{Listener, Pipeline, Round};
use super::tally::Tally;
use super::{Cell, Outcome};
use crate::device::Stop;

pub fn check<'a>(cell: &'a Cell, listener: &'a mut Listener<'a>) -> Result<Outcome> {
    let subject = &cell.subject;
    let builds = Builds::of(subject)?;
    let arbiter = Arc::new(Arbiter::new(subject, &builds)?);
    let mut checker = Checker {
        pipeline: Pipeline::new(cell, &builds.sources, &arbiter, false, listener)?,
        tally: Tally::new(&arbiter, &subject.validation),
        audit: Audit::new(arbiter.clone(), subject.validation.audit),
        arbiter: &arbiter,
        native_s: 0.0,
    };
    while let Some(round) = checker.pipeline.next_round()? {
        checker.settle(round)?;
    }

    let Checker { pipeline, mut tally, audit, native_s, .. } = checker;
    let audit_started = Instant::now();
    tally.counts.audit_seed = audit.seed;
    tally.add_audit(audit.finish()?)?;
    tally.counts.output_checked =
        if subject.reference.is_some() { tally.counts.total } else { pipeline.feed.with_stdout() };
    let placement = pipeline.placement;
    let mut outcome = tally.into_outcome(placement.fall_back.as_deref());
    outcome.device = Some(placement.main_info());
    outcome.timing.insert(placement.timing()).native_s =
        native_s + audit_started.elapsed().as_secs_f64();
    outcome.notes.splice(..0, placement.notes());
    Ok(outcome)
}

struct Checker<'a, 'b> {
    pipeline: Pipeline<'a>,
    tally: Tally<'b>,
    audit: Audit,
    arbiter: &'b Arbiter,
    native_s: f64,
}

impl Checker<'_, '_> {
    fn settle(&mut self, mut round: Round) -> Result<()> {
        let mut not_passed = Vec::new();
        while let Some(mut suspects) =
            self.pipeline.next_suspects(&mut round, self.tally.failures_to_confirm() > 0)?
        {
            suspects.retain(|suspect| suspect.stop != Stop::Passed);
            not_passed.extend(suspects.iter().map(|suspect| suspect.index));
            self.confirm(&round, &suspects)?;
        }
        let started = Instant::now();
        let (position, count) = (self.tally.counts.total, round.batch.count());
        if not_passed.len() < count {
            let passed =
                |index| not_passed.binary_search(&index).is_err().then(|| round.batch.case(index));
            self.audit.offer(position, count, round.cores_idled, passed)?;
        }
        self.native_s += started.elapsed().as_secs_f64();
        self.tally.counts.total += count as u64;
        Ok(())
    }

    /// Runs suspects natively, in input order, until enough failures are confirmed. Beyond that,
    /// only those that the device could not take are run.
    fn confirm(&mut self, round: &Round, mut suspects: &[Suspect]) -> Result<()> {
        let started = Instant::now();
        let is_on_device = self.pipeline.placement.ladder.is_some();
        while !suspects.is_empty() {
            let wanted = self.tally.failures_to_confirm();
            let most = Pipeline::native_group();
            let size = if wanted == 0 || !is_on_device {
                most
            } else {
                (wanted as usize).clamp(rayon::current_num_threads(), most)
            };
            let group =
                suspects.split_off(..size.min(suspects.len())).expect("the size is in range");
            let to_run: Vec<_> =
                group.iter().filter(|suspect| wanted > 0 || suspect.stop.leaves_device()).collect();
            self.tally.counts.unconfirmed += (group.len() - to_run.len()) as u64;
            let cases = to_run.iter().map(|suspect| round.batch.case(suspect.index));
            for (suspect, judged) in
                to_run.iter().zip(self.arbiter.judge_all(cases.collect(), false)?)
            {
                if judged.actual.timed_out {
                    self.pipeline.placement.stay_on_devices();
                }
                // Counts must not depend on how many were run at once.
                if self.tally.failures_to_confirm() == 0 && !suspect.stop.leaves_device() {
                    self.tally.counts.unconfirmed += 1;
                } else {
                    let position = self.tally.counts.total + suspect.index as u64;
                    self.tally.add_native(
                        position,
                        is_on_device.then_some(suspect.stop),
                        &judged,
                    )?;
                }
            }
            self.pipeline.reached(group[group.len() - 1].index + 1)?;
        }
        self.native_s += started.elapsed().as_secs_f64();
        Ok(())
    }
}
