//! Keeps a device busy with batches, and hands their findings on in input order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::arbiter::Arbiter;
use super::builds::Sources;
use super::feed::Feed;
use super::ladder::{Ladder, Suspect};
use super::placement::{Advice, Placement};
use super::{Cell, DeviceChoice, Progress, Size, heap};
use crate::cases::ReadOptions;
use crate::device::{Batch, Captured, Effort, Pending, Stop};

/// The first batch is small, because it shows what the cases need.
const PILOT_CASES: usize = 4096;
/// What an `auto` batch should take: long beside a launch, short beside a display's watchdog.
const BATCH_SECONDS: f64 = 0.04;
/// Sorting cases costs more than it gains beyond this many a second, or for fewer than these.
const FASTEST_GROUPED: f64 = 4e8;
const FEWEST_GROUPED: usize = 32_768;
const NATIVE_CASES_PER_CORE: usize = 128;
const NATIVE_BATCH_BYTES: usize = 64 << 20;
/// A fall-back's speed is trusted once it has run for this long.
const TRIAL_SECONDS: f64 = 0.5;

pub type Listener<'a> = dyn FnMut(Progress) -> Result<()> + 'a;

/// A batch that has been through the device once.
pub struct Round {
    pub batch: Arc<Batch>,
    pub captured: Captured,
    /// The device kept the cores waiting for it.
    pub cores_idled: bool,
    suspects: Vec<(usize, Stop)>,
    handed_on: usize,
    effort: Option<Effort>,
}

pub struct Pipeline<'a> {
    pub placement: Placement,
    pub feed: Feed,
    cell: &'a Cell,
    listener: &'a mut Listener<'a>,
    in_flight: VecDeque<(Arc<Batch>, Effort, Pending)>,
    /// The cases of the rounds before the current one.
    done: u64,
    current: usize,
    /// How many cases the device could not take.
    left_device: u64,
    /// Cases a second in the latest round; absent until this device has finished one.
    pace: Option<f64>,
    started: Instant,
    running_since: Instant,
    round_started: Instant,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        cell: &'a Cell,
        sources: &Sources,
        arbiter: &Arbiter,
        recording: bool,
        listener: &'a mut Listener<'a>,
    ) -> Result<Self> {
        let started = Instant::now();
        let options = ReadOptions {
            has_oracle: recording || cell.subject.has_oracle(),
            attach_files: cell.device != DeviceChoice::Native && arbiter.names_files(),
        };
        let feed = Feed::open(&cell.subject.cases, options)?;
        let placement = Placement::choose(cell, sources, &feed, recording)?;
        // A driver's compiler leaves hundreds of megabytes behind.
        heap::release_freed_blocks();
        Ok(Pipeline {
            placement,
            feed,
            cell,
            listener,
            in_flight: VecDeque::new(),
            done: 0,
            current: 0,
            left_device: 0,
            pace: None,
            started,
            running_since: Instant::now(),
            round_started: Instant::now(),
        })
    }

    pub fn next_round(&mut self) -> Result<Option<Round>> {
        self.close_round()?;
        let stays = self.follow_advice()?;
        let round = match self.placement.ladder {
            Some(_) => self.device_round(stays),
            None => self.native_round(),
        }?;
        self.current = round.as_ref().map_or(0, |round| round.batch.count());
        if round.is_none() {
            self.placement.finish();
        }
        Ok(round)
    }

    fn close_round(&mut self) -> Result<()> {
        if self.current == 0 {
            return Ok(());
        }
        let started = std::mem::replace(&mut self.round_started, Instant::now());
        // A build for a larger arena says nothing of how fast the cases run.
        let building_s = self.placement.ladder.as_mut().map_or(0.0, Ladder::take_building_s);
        let seconds = started.elapsed().as_secs_f64() - building_s;
        self.done += self.current as u64;
        self.placement.add_round(self.current, seconds);
        self.pace = Some(self.current as f64 / seconds);
        self.reached(0)
    }

    /// Waits and moves as `auto` sees fit. False when the batches under way must end first.
    fn follow_advice(&mut self) -> Result<bool> {
        // The total of a file is an estimate, and the first round needs a place in any case.
        let cases_left = self.feed.total().saturating_sub(self.done).max((self.done == 0).into());
        let mut advice =
            if cases_left > 0 { self.placement.advice(cases_left) } else { Advice::Stay };
        if advice == Advice::Stay || !self.in_flight.is_empty() {
            return Ok(advice == Advice::Stay);
        }
        while advice == Advice::Wait {
            (self.listener)(self.feed.progress(self.done))?;
            advice = self.placement.advice(cases_left);
        }
        if let Advice::MoveTo(tier) = advice {
            self.placement.move_to(tier);
            self.pace = None;
        }
        self.running_since += std::mem::replace(&mut self.round_started, Instant::now()).elapsed();
        Ok(true)
    }

    fn native_round(&mut self) -> Result<Option<Round>> {
        let size = self.placement.round_size(Self::native_group());
        let batch = self.feed.take(size, NATIVE_BATCH_BYTES, 0)?;
        Ok(batch.map(|batch| Round {
            suspects: (0..batch.count()).map(|index| (index, Stop::NeedsNative)).collect(),
            batch: Arc::new(batch),
            captured: Captured::default(),
            cores_idled: false,
            handed_on: 0,
            effort: None,
        }))
    }

    /// How many cases to run natively between two looks at the clock.
    pub fn native_group() -> usize {
        rayon::current_num_threads() * NATIVE_CASES_PER_CORE
    }

    fn device_round(&mut self, starts_batches: bool) -> Result<Option<Round>> {
        let capacity = self.placement.ladder.as_ref().expect("it has a device").runner.capacity();
        let round_size = |usual| self.placement.round_size(usual);
        let is_steady = self.cell.subject.cases.steady;
        let size = match (self.cell.batch, self.pace) {
            (Size::Fixed(size), None) if !is_steady => PILOT_CASES.min(size as usize),
            (Size::Fixed(size), _) => size as usize,
            (Size::Auto, Some(pace)) => {
                ((pace * BATCH_SECONDS) as usize).max(round_size(capacity.width * 4))
            }
            (Size::Auto, None) => round_size(PILOT_CASES.min(capacity.width)),
        };
        let ladder = self.placement.ladder.as_mut().expect("it has a device");
        let pace_to_beat = self.pace.filter(|_| !is_steady);
        let most_in_flight = pace_to_beat.map_or(1, |_| capacity.batches_in_flight);
        while starts_batches && self.in_flight.len() < most_in_flight {
            let slot_words = ladder.slot_words();
            let Some(batch) = self.feed.take(size, capacity.batch_bytes, slot_words)? else {
                break;
            };
            let (batch, effort) = (Arc::new(batch), ladder.prepared_effort());
            let grouped = batch.count() >= FEWEST_GROUPED
                && pace_to_beat.is_some_and(|pace| pace < FASTEST_GROUPED);
            let pending =
                ladder.runner.clone().start(batch.clone(), Effort { grouped, ..effort })?;
            self.in_flight.push_back((batch, effort, pending));
        }
        let Some((batch, effort, pending)) = self.in_flight.pop_front() else { return Ok(None) };
        let waiting_since = Instant::now();
        let findings = pending()?;
        Ok(Some(Round {
            batch,
            captured: findings.captured,
            cores_idled: capacity.is_gpu
                && waiting_since.elapsed() > self.round_started.elapsed() / 2,
            suspects: findings.suspects,
            handed_on: 0,
            effort: Some(effort),
        }))
    }

    /// The round's next suspects, after the retries that the device offers. Those that a retry
    /// cleared are among them, as [`Stop::Passed`].
    pub fn next_suspects(
        &mut self,
        round: &mut Round,
        patient: bool,
    ) -> Result<Option<Vec<Suspect>>> {
        let width = self
            .placement
            .ladder
            .as_ref()
            .map_or(usize::MAX, |ladder| ladder.runner.capacity().width * 4);
        let next = round.suspects[round.handed_on..].iter().take(width);
        let mut suspects: Vec<_> =
            next.map(|&(index, stop)| Suspect { index, stop, captured: None }).collect();
        if suspects.is_empty() {
            return Ok(None);
        }
        round.handed_on += suspects.len();
        if let (Some(ladder), Some(effort)) = (&mut self.placement.ladder, round.effort) {
            let population = round.batch.count() * suspects.len() / round.suspects.len();
            ladder.retry(&round.batch, effort, &mut suspects, population, patient)?;
            if suspects.iter().any(|suspect| suspect.stop != Stop::Passed) {
                self.placement.stay_on_devices();
            }
            self.left_device +=
                suspects.iter().filter(|suspect| suspect.stop.leaves_device()).count() as u64;
        }
        Ok(Some(suspects))
    }

    /// Reports that the current round is settled up to this index. An error ends a fall-back that
    /// cannot finish in time.
    pub fn reached(&mut self, index: usize) -> Result<()> {
        let progress = self.feed.progress(self.done + index as u64);
        (self.listener)(progress)?;
        let running_s = self.running_since.elapsed().as_secs_f64();
        let is_mostly_native = self.left_device * 2 > progress.cases_done;
        if (self.placement.fall_back.is_some() || is_mostly_native)
            && running_s > TRIAL_SECONDS
            && progress.fraction > 0.0
        {
            let needed_s =
                self.started.elapsed().as_secs_f64() + running_s * (1.0 / progress.fraction - 1.0);
            let why = self
                .placement
                .fall_back
                .as_deref()
                .unwrap_or("most cases cannot run on the device");
            let limit_s = self.cell.time_limit_s;
            ensure!(
                needed_s < limit_s,
                "the fall-back would take {needed_s:.0} s, past the limit of {limit_s} s: {why}"
            );
        }
        Ok(())
    }
}
