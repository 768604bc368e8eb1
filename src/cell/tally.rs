//! Counts a cell's verdicts, and says what they come to.

use std::collections::BTreeMap;

use anyhow::Result;

use super::arbiter::{Arbiter, Judged};
use super::audit::AuditFindings;
use super::{Outcome, Validation};
use crate::device::Stop;
use crate::results::{CaseCounts, CaseFailure, State};

/// How many cases a note names.
const NAMED_CASES: usize = 5;

/// Cases that have something in common.
#[derive(Default)]
struct Remarkable {
    count: u64,
    first_ids: Vec<String>,
}

impl Remarkable {
    fn add(&mut self, id: &str) {
        self.count += 1;
        if self.first_ids.len() < NAMED_CASES {
            self.first_ids.push(id.to_owned());
        }
    }

    fn sentence(&self, what: &str) -> Option<String> {
        let more = if self.count > NAMED_CASES as u64 { ", ..." } else { "" };
        let noun = if self.count == 1 { "case" } else { "cases" };
        (self.count > 0)
            .then(|| format!("{} {noun} {what}: {}{more}", self.count, self.first_ids.join(", ")))
    }
}

pub struct Tally<'a> {
    pub counts: CaseCounts,
    arbiter: &'a Arbiter,
    validation: &'a Validation,
    /// By position.
    failures: BTreeMap<u64, CaseFailure>,
    diverged: Remarkable,
    undefined: Remarkable,
    outgrew: Remarkable,
    needed_native: Remarkable,
    out_of_fuel: Remarkable,
    disagreed: Remarkable,
}

impl<'a> Tally<'a> {
    pub fn new(arbiter: &'a Arbiter, validation: &'a Validation) -> Self {
        Tally {
            counts: CaseCounts::default(),
            arbiter,
            validation,
            failures: BTreeMap::new(),
            diverged: Remarkable::default(),
            undefined: Remarkable::default(),
            outgrew: Remarkable::default(),
            needed_native: Remarkable::default(),
            out_of_fuel: Remarkable::default(),
            disagreed: Remarkable::default(),
        }
    }

    /// At least one failure is confirmed, because a device alone never fails a cell.
    fn most_failures(&self) -> u64 {
        self.validation.max_failures.0.max(1)
    }

    pub fn failures_to_confirm(&self) -> u64 {
        self.most_failures().saturating_sub(self.counts.failed)
    }

    /// `stop` is how the case ended on the device, if it ran on one.
    pub fn add_native(&mut self, position: u64, stop: Option<Stop>, judged: &Judged) -> Result<()> {
        self.counts.on_native += 1;
        let kind = match (stop, judged.passed) {
            (Some(Stop::OutgrewArena | Stop::OutputTooLong), _) => Some(&mut self.outgrew),
            (Some(Stop::NeedsNative), _) => Some(&mut self.needed_native),
            (Some(Stop::Wrong), true) => Some(&mut self.diverged),
            (Some(Stop::OutOfFuel), true) => Some(&mut self.out_of_fuel),
            (Some(Stop::Trapped | Stop::Faulted), true) if !judged.actual.crashed => {
                Some(&mut self.undefined)
            }
            _ => None,
        };
        if let Some(kind) = kind {
            kind.add(&judged.case.id);
        }
        if !judged.passed {
            if self.failures_to_confirm() > 0 {
                self.failures.insert(position, self.arbiter.failure(judged)?);
            }
            self.counts.failed += 1;
        }
        Ok(())
    }

    pub fn add_audit(&mut self, findings: AuditFindings) -> Result<()> {
        self.counts.audited = findings.audited;
        for (position, judged) in findings.disagreements {
            if self.disagreed.count < self.most_failures() {
                let mut failure = self.arbiter.failure(&judged)?;
                let separator = if failure.note.is_empty() { "" } else { "; " };
                failure.note += &format!(
                    "{separator}it passed on the device, and the audit found that it fails natively"
                );
                self.failures.insert(position, failure);
            }
            self.disagreed.add(&judged.case.id);
            self.counts.failed += 1;
            self.counts.on_native += 1;
        }
        Ok(())
    }

    /// `fall_back` says why the whole cell left its device, if it did.
    pub fn into_outcome(self, fall_back: Option<&str>) -> Outcome {
        let diverged = self
            .diverged
            .sentence("diverged, finishing wrongly on the device but passing natively");
        let outgrew =
            self.outgrew.sentence("ran natively, needing more memory than the device gives one");
        let needed_native = self.needed_native.sentence(
            "ran natively, needing what only the system has, such as a file that is not listed",
        );
        let against_device = [diverged, outgrew, needed_native];
        let undefined = self.undefined.sentence(
            "trapped on the device, which suggests undefined behaviour, but passed natively",
        );
        let out_of_fuel =
            self.out_of_fuel.sentence("ran too long for the device, but passed natively");

        let CaseCounts { total, failed, unconfirmed, on_native, .. } = self.counts;
        let mut reasons = Vec::new();
        reasons.extend((failed > 0).then(|| format!("{failed} of {total} cases failed")));
        reasons.extend(
            (unconfirmed > 0).then(|| {
                format!("{unconfirmed} more did not pass on the device and are unconfirmed")
            }),
        );
        reasons.extend(self.disagreed.sentence("passed on the device but failed the native audit"));
        if self.validation.strict_device {
            let faults =
                fall_back.into_iter().chain(against_device.iter().flatten().map(String::as_str));
            reasons.extend(faults.map(|fault| format!("strict_device: {fault}")));
        }
        let counts = CaseCounts {
            passed: total - failed - unconfirmed,
            on_device: total - on_native,
            diverged: self.diverged.count,
            undefined: self.undefined.count,
            failures: self.failures.into_values().collect(),
            ..self.counts
        };
        Outcome {
            notes: against_device.into_iter().chain([undefined, out_of_fuel]).flatten().collect(),
            cases: Some(counts),
            ..Outcome::new(
                if reasons.is_empty() { State::Success } else { State::Failure },
                reasons.join("; "),
            )
        }
    }
}
