//! Where a cell's cases run: the device asked for, a fall-back, or what `auto` expects to be first.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::builds::Builds;
use super::feed::Feed;
use super::ladder::Ladder;
use super::outcome::BadInput;
use super::{Cell, DeviceChoice, Limit, Size, Validation};
use crate::cases::ReadOptions;
use crate::device::opencl::{Found, OpenClRunner, Session, find_all};
use crate::device::{HostRunner, Runner, Task};
use crate::results::{DeviceInfo, Timing};
use crate::translate::{Toolchain, Translation};

/// `auto` opens a GPU when the host has this much left to do, about what opening takes.
const WORTH_A_GPU: Duration = Duration::from_millis(700);
/// With fewer cases left, most of a GPU would stand idle.
const FEWEST_FOR_A_GPU: u64 = 8192;
/// So many cases outlast the opening of a GPU on any host, however small they are.
const SURELY_WORTH_A_GPU: u64 = 200_000_000;

/// A driver is opened once for all the cells that a process runs.
static DEVICES: OnceLock<Vec<Found>> = OnceLock::new();
static SESSIONS: Mutex<Vec<(usize, Arc<Session>)>> = Mutex::new(Vec::new());

pub struct Placement {
    /// Absent when the cases run natively.
    pub ladder: Option<Ladder>,
    /// Why the cases are not on the device that was asked for.
    pub fall_back: Option<String>,
    notes: Vec<String>,
    timing: Timing,
    gpu: GpuAttempt,
    work_group: Option<usize>,
    timeout: Duration,
}

enum GpuAttempt {
    Unwanted,
    Possible,
    Opening(JoinHandle<Result<(Ladder, f64)>>),
}

impl Placement {
    pub fn choose(cell: &Cell, builds: &Builds, recording: bool) -> Result<(Self, Feed)> {
        let subject = &cell.subject;
        let mut placement = Placement {
            ladder: None,
            fall_back: None,
            notes: Vec::new(),
            timing: Timing::default(),
            gpu: GpuAttempt::Unwanted,
            work_group: match cell.work_group {
                Size::Auto => None,
                Size::Fixed(size) => Some(size as usize),
            },
            timeout: subject.cases.timeout(),
        };
        let has_oracle =
            recording || subject.reference.is_some() || subject.validation.expect_exit.is_some();
        let open_feed =
            |attach_files| Feed::open(&subject.cases, ReadOptions { has_oracle, attach_files });
        let mut feed = open_feed(false)?;
        if cell.device == DeviceChoice::Native {
            return Ok((placement, feed));
        }
        // The audit would run every one of so few cases natively anyway.
        let Validation { audit, strict_device, .. } = subject.validation;
        let is_few = audit != Limit::ALL && feed.total() <= audit.0;
        if cell.device == DeviceChoice::Auto
            && is_few
            && !strict_device
            && Toolchain::find().is_ok()
        {
            return Ok((placement, feed));
        }

        let (session, translations) = std::thread::scope(|scope| {
            let session = scope.spawn(|| timed(|| open_device(&cell.device)));
            let translations = timed(|| builds.translate());
            (session.join().expect("opening does not panic"), translations)
        });
        (placement.timing.open_s, placement.timing.translate_s) = (session.1, translations.1);
        let session = session.0?;
        match translations.0 {
            Err(refusal) => placement.fall_back = Some(format!("{refusal:#}")),
            Ok((program, reference)) => {
                if std::iter::once(&program)
                    .chain(&reference)
                    .any(|translation| translation.shape.opens_files)
                {
                    feed = open_feed(true)?;
                }
                let task = task(cell, program, reference, &feed, recording)?;
                placement.place(cell, session, Arc::new(task), &feed)?;
            }
        }
        if let Some(why) = &placement.fall_back {
            placement.notes.push(format!(
                "ran on {} instead of {}: {why}",
                placement.info().kind,
                cell.device
            ));
        }
        Ok((placement, feed))
    }

    fn place(
        &mut self,
        cell: &Cell,
        session: Option<Arc<Session>>,
        task: Arc<Task>,
        feed: &Feed,
    ) -> Result<()> {
        if let Some(session) = session {
            let generator = feed.generator();
            let runner = Arc::new(OpenClRunner::new(
                session,
                task.clone(),
                generator.as_deref(),
                self.work_group,
            )?);
            match Ladder::new(runner.clone(), task.clone(), self.timeout, feed.total()) {
                Ok(ladder) => {
                    self.ladder = Some(ladder);
                    return Ok(());
                }
                Err(refusal) => self.fall_back = Some(format!("{refusal:#}")),
            }
            runner.add_timing(&mut self.timing);
        }
        if cell.device == DeviceChoice::Auto && task.repays_tuning(feed.total()) {
            self.gpu = GpuAttempt::Possible;
            if feed.total() >= SURELY_WORTH_A_GPU {
                self.open_gpu(task.clone(), feed);
            }
        }
        match Ladder::new(Arc::new(HostRunner::new(task.clone())), task, self.timeout, feed.total())
        {
            Ok(ladder) => self.ladder = Some(ladder),
            Err(refusal) => {
                self.fall_back = Some(format!("the build for host failed: {refusal:#}"))
            }
        }
        Ok(())
    }

    /// Lets `auto` move from the host to a GPU. True when it has. No batch may be under way.
    pub fn reconsider(&mut self, feed: &Feed, cases_done: u64, cases_per_second: f64) -> bool {
        let Some(on_host) = &self.ladder else { return false };
        let cases_left = feed.total().saturating_sub(cases_done);
        let fills_a_gpu = cases_left >= FEWEST_FOR_A_GPU;
        let takes_long = cases_left as f64 / cases_per_second > WORTH_A_GPU.as_secs_f64();
        match std::mem::replace(&mut self.gpu, GpuAttempt::Unwanted) {
            GpuAttempt::Possible if fills_a_gpu && takes_long => {
                self.open_gpu(on_host.task.clone(), feed)
            }
            GpuAttempt::Opening(opening) if fills_a_gpu && opening.is_finished() => {
                let Ok(Ok((on_gpu, open_s))) = opening.join() else { return false };
                on_host.add_timing(&mut self.timing);
                self.timing.open_s += open_s;
                self.notes.push(format!(
                    "the first {cases_done} cases ran on host while the GPU was made ready"
                ));
                self.ladder = Some(on_gpu);
                return true;
            }
            unchanged => self.gpu = unchanged,
        }
        false
    }

    fn open_gpu(&mut self, task: Arc<Task>, feed: &Feed) {
        let (work_group, timeout) = (self.work_group, self.timeout);
        let (generator, case_count) = (feed.generator(), feed.total());
        self.gpu = GpuAttempt::Opening(std::thread::spawn(move || {
            let (session, open_s) = timed(|| open_device(&DeviceChoice::Gpu(0)));
            let session = session?.expect("a GPU is an OpenCL device");
            let runner =
                OpenClRunner::new(session, task.clone(), generator.as_deref(), work_group)?;
            Ok((Ladder::new(Arc::new(runner), task, timeout, case_count)?, open_s))
        }));
    }

    pub fn info(&self) -> DeviceInfo {
        let native = || DeviceInfo {
            name: "native".to_owned(),
            driver: String::new(),
            kind: "native".to_owned(),
        };
        self.ladder.as_ref().map_or_else(native, |ladder| ladder.runner.info())
    }

    pub fn notes(&self) -> Vec<String> {
        let stragglers =
            self.ladder.as_ref().map(|ladder| ladder.straggler_count).filter(|&count| count > 0);
        let stragglers = stragglers.map(|count| {
            format!(
                "{count} of the longest cases ran on host, as the GPU would have waited for them"
            )
        });
        self.notes.iter().cloned().chain(stragglers).collect()
    }

    pub fn timing(&self) -> Timing {
        let mut timing = self.timing.clone();
        if let Some(ladder) = &self.ladder {
            ladder.add_timing(&mut timing);
        }
        timing
    }
}

fn task(
    cell: &Cell,
    program: Translation,
    reference: Option<Translation>,
    feed: &Feed,
    recording: bool,
) -> Result<Task> {
    let cases = &cell.subject.cases;
    Ok(Task {
        program,
        reference,
        recording,
        loose_newlines: cases.loose_newlines(),
        default_exit: cell.subject.validation.expect_exit.unwrap_or(0),
        shared_files: cases.shared_files().map_err(BadInput)?,
        arguments_size: feed.arguments_size(),
    })
}

/// Nothing for a device that is not OpenCL's, and an error for one that is absent.
fn open_device(choice: &DeviceChoice) -> Result<Option<Arc<Session>>> {
    let devices = || DEVICES.get_or_init(find_all).iter().enumerate();
    let found = match choice {
        DeviceChoice::Gpu(position) => devices().filter(|(_, found)| found.is_gpu).nth(*position),
        DeviceChoice::OpenCl(text) => devices().find(|(_, found)| {
            [&found.name, &found.platform]
                .iter()
                .any(|name| name.to_lowercase().contains(&text.to_lowercase()))
        }),
        _ => return Ok(None),
    };
    let Some((number, found)) = found else {
        let names = devices().map(|(_, found)| format!("opencl:{}", found.name));
        let names: Vec<_> = names.chain(["host", "native"].map(str::to_owned)).collect();
        bail!("there is no device `{choice}`; found {}", names.join(", "));
    };
    let mut sessions = SESSIONS.lock().expect("no holder panics");
    if let Some((_, session)) = sessions.iter().find(|open| open.0 == number) {
        return Ok(Some(session.clone()));
    }
    let session = Session::open(found.clone())?;
    sessions.push((number, session.clone()));
    Ok(Some(session))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
