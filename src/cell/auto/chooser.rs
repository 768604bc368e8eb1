//! Follows the policy through a cell: measures rounds, and makes devices ready beside them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::Experience;
use super::meter::Meter;
use super::policy::{PerTier, Prospect, Readiness, Situation, Tier};
use crate::cell::ladder::Ladder;
use crate::cell::outcome::BadInput;
use crate::cell::setup::Setup;
use crate::cell::{Cell, DeviceChoice, Subject};
use crate::translate::Toolchain;

const GPU_VARIABLE: &str = "GPUBENCH_AUTO_GPU";
/// How long a wait for a build lasts before it is thought over.
const SECOND_THOUGHTS: Duration = Duration::from_millis(20);
/// A GPU has several batches under way, so its rounds end at uneven times.
const WINDOW_S: PerTier<f64> = PerTier([0.005, 0.003, 0.25]);
/// A build that gains this many times its cost needs no measurement first.
const CLEARLY: f64 = 4.0;

/// The most that a cell waits for the sake of later runs, as a share of its time limit and in all.
const MOST_PATIENCE: f64 = 0.1;
const LONGEST_PATIENCE_S: f64 = 60.0;
/// A build that is given up is lost, so one that is under way gets this many times its patience.
const PERSEVERANCE: f64 = 4.0;

type Prepared = (Tier, Result<Ladder>);

pub struct Chooser {
    setup: Arc<Setup>,
    gpu: DeviceChoice,
    situation: Situation,
    longest_wait_s: f64,
    started: Instant,
    meters: PerTier<Meter>,
    asked_at: PerTier<Option<Instant>>,
    prepared: (Sender<Prepared>, Receiver<Prepared>),
    /// Those that are ready and not in use.
    pub ladders: PerTier<Option<Ladder>>,
    pub cases_run: PerTier<u64>,
    /// Why `host` cannot take the cases.
    refusal: Option<String>,
}

impl Chooser {
    pub fn new(cell: &Cell, setup: Arc<Setup>) -> Result<Self> {
        let mut situation = first_situation(&cell.subject, &setup.experience, setup.case_count);
        let longest_wait_s = LONGEST_PATIENCE_S.min(cell.time_limit_s * MOST_PATIENCE);
        for Prospect { patience_s, .. } in &mut situation.prospects.0 {
            *patience_s = patience_s.min(longest_wait_s);
        }
        let mut chooser = Chooser {
            gpu: gpu_choice().context(GPU_VARIABLE).map_err(BadInput)?,
            situation,
            setup,
            longest_wait_s,
            started: Instant::now(),
            meters: PerTier::default(),
            asked_at: PerTier::default(),
            prepared: mpsc::channel(),
            ladders: PerTier::default(),
            cases_run: PerTier::default(),
            refusal: None,
        };
        // Even a cell that is quicker natively says what to install.
        if Toolchain::find().is_err() {
            chooser.receive((Tier::Host, chooser.setup.on_host()));
        }
        Ok(chooser)
    }

    pub fn current(&self) -> Option<Tier> {
        self.situation.current
    }

    pub fn enter(&mut self, tier: Tier) {
        self.situation.current = Some(tier);
        self.meters[tier] = Meter::default();
        if tier != Tier::Native {
            self.situation.audit_cases = 0;
        }
    }

    pub fn add_round(&mut self, cases: u64, seconds: f64) {
        let tier = self.current().expect("a round ran on a tier");
        self.cases_run[tier] += cases;
        self.meters[tier].add(cases, seconds, WINDOW_S[tier], self.started.elapsed().as_secs_f64());
    }

    /// Natively every failure is paid for in full, even one that takes the whole time-out.
    pub fn stay_on_devices(&mut self) {
        self.situation.prospects[Tier::Native].readiness = Readiness::RuledOut;
    }

    /// Why the cases have no device to go to, if they have none.
    pub fn fall_back(&self) -> Option<String> {
        let gpu = self.situation.prospects[Tier::Gpu].readiness;
        self.refusal.clone().filter(|_| matches!(gpu, Readiness::Unasked | Readiness::RuledOut))
    }

    /// Where the next round should run. None comes after a short wait for a build.
    pub fn choose(&mut self, cases_left: u64) -> Option<Tier> {
        while let Ok(prepared) = self.prepared.1.try_recv() {
            self.receive(prepared);
        }
        self.update(cases_left);
        let decision = self.situation.decide();
        decision.prepare.into_iter().for_each(|tier| self.prepare(tier));
        if decision.run_on.is_none()
            && let Ok(prepared) = self.prepared.1.recv_timeout(SECOND_THOUGHTS)
        {
            self.receive(prepared);
        }
        decision.run_on
    }

    /// Lets the builds end that earlier runs have earned the wait for, and tells later runs what
    /// the builds that this one did without would have gained.
    pub fn finish(&mut self) {
        let started = Instant::now();
        for tier in Tier::DEVICES {
            let patience_s = self.situation.prospects[tier].patience_s * PERSEVERANCE;
            let deadline = started + Duration::from_secs_f64(patience_s.min(self.longest_wait_s));
            while matches!(self.situation.prospects[tier].readiness, Readiness::Preparing { .. })
                && let Ok(prepared) =
                    self.prepared.1.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                self.receive(prepared);
            }
        }
        self.update(self.cases_run.0.iter().sum());
        for tier in Tier::DEVICES {
            let readiness = self.situation.prospects[tier].readiness;
            if matches!(readiness, Readiness::Unasked | Readiness::Preparing { .. }) {
                self.setup.experience.note_missed(tier, self.situation.gain_s(tier));
            }
        }
    }

    fn update(&mut self, cases_left: u64) {
        self.situation.cases_left = cases_left;
        let age_s = self.started.elapsed().as_secs_f64();
        for tier in Tier::ALL {
            let Prospect { readiness, case_s, .. } = &mut self.situation.prospects[tier];
            *case_s = self.meters[tier].case_s(age_s);
            if let (Readiness::Preparing { elapsed_s }, Some(at)) = (readiness, self.asked_at[tier])
            {
                *elapsed_s = at.elapsed().as_secs_f64();
            }
        }
    }

    fn prepare(&mut self, tier: Tier) {
        self.asked_at[tier] = Some(Instant::now());
        self.situation.prospects[tier].readiness = Readiness::Preparing { elapsed_s: 0.0 };
        let (setup, gpu, done) = (self.setup.clone(), self.gpu.clone(), self.prepared.0.clone());
        std::thread::spawn(move || {
            let prepare = || match tier {
                Tier::Gpu => setup.on_gpu_if_it_repays(&gpu),
                _ => setup.on_host(),
            };
            // The cell may be waiting for the answer.
            let ladder = std::panic::catch_unwind(std::panic::AssertUnwindSafe(prepare));
            let ladder = ladder.unwrap_or_else(|_| Err(anyhow!("preparing a device failed")));
            let _ = done.send((tier, ladder));
        });
    }

    fn receive(&mut self, (tier, ladder): Prepared) {
        let prospects = &mut self.situation.prospects;
        match ladder {
            Ok(ladder) => {
                prospects[tier].readiness = Readiness::Ready;
                self.ladders[tier] = Some(ladder);
            }
            Err(refusal) => {
                prospects[tier].readiness = Readiness::RuledOut;
                if tier == Tier::Host {
                    self.refusal = Some(format!("{refusal:#}"));
                }
                if self.setup.cannot_translate() {
                    prospects[Tier::Gpu].readiness = Readiness::RuledOut;
                }
            }
        }
    }
}

/// Whether a cell of so many cases is sure to wait for the build for `host`, with nothing else to
/// make ready meanwhile.
pub fn builds_ahead(subject: &Subject, experience: &Experience, case_count: u64) -> bool {
    let situation = first_situation(subject, experience, case_count);
    situation.decide().prepare == [Tier::Host]
        && situation.gain_s(Tier::Host) > CLEARLY * situation.prospects[Tier::Host].preparation_s
}

fn first_situation(subject: &Subject, experience: &Experience, case_count: u64) -> Situation {
    let cores = rayon::current_num_threads();
    let mut prospects = experience.prospects(cores);
    // A cell that tests the device itself would prove nothing natively.
    prospects[Tier::Native].readiness = match subject.validation.strict_device {
        true => Readiness::RuledOut,
        false => Readiness::Ready,
    };
    Situation {
        cases_left: case_count,
        cores,
        processes_per_case: 1 + usize::from(subject.reference.is_some()),
        audit_cases: subject.validation.audit.0,
        current: None,
        prospects,
    }
}

fn gpu_choice() -> Result<DeviceChoice> {
    let text = std::env::var(GPU_VARIABLE).ok().filter(|text| !text.is_empty());
    let choice: DeviceChoice =
        text.as_deref().unwrap_or("gpu").parse().map_err(anyhow::Error::msg)?;
    ensure!(choice.is_opencl(), "`{choice}` is not gpu, gpu:N, opencl or opencl:TEXT");
    Ok(choice)
}
