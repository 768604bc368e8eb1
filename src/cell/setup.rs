//! Makes devices ready for one cell's cases. Several threads may do so at once, and share the
//! translation.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};

use super::auto::{Experience, Tier};
use super::builds::Sources;
use super::feed::Feed;
use super::ladder::{Ladder, Rules};
use super::outcome::BadInput;
use super::{DeviceChoice, Size, Subject, sessions};
use crate::cases::{Generator, Grade};
use crate::device::opencl::{OpenClRunner, Session};
use crate::device::{HostRunner, Runner, Task};
use crate::results::Timing;

/// One for each build that a device makes at once.
const BUILD_THREADS: usize = 4;

pub struct Setup {
    pub experience: Experience,
    pub case_count: u64,
    sources: Sources,
    recording: bool,
    loose_newlines: bool,
    default_exit: u8,
    shared_files: Vec<u8>,
    case_size: u32,
    grade: Option<Grade>,
    task: OnceLock<Result<Arc<Task>, String>>,
    generator: Option<Arc<Generator>>,
    work_group: Option<usize>,
    rules: Rules,
    /// Of what no ladder accounts for.
    timing: Mutex<Timing>,
}

impl Setup {
    pub fn new(
        subject: &Subject,
        sources: &Sources,
        feed: &Feed,
        work_group: Size,
        recording: bool,
    ) -> Result<Self> {
        Ok(Setup {
            experience: Experience::of(sources, recording),
            case_count: feed.total(),
            sources: sources.clone(),
            recording,
            loose_newlines: subject.cases.loose_newlines(),
            default_exit: subject.validation.expect_exit.unwrap_or(0),
            shared_files: subject.cases.shared_files().map_err(BadInput)?,
            case_size: feed.arguments_size().saturating_add(subject.cases.heap),
            grade: subject.cases.grade,
            task: OnceLock::new(),
            generator: feed.generator(),
            work_group: match work_group {
                Size::Auto => None,
                Size::Fixed(size) => Some(size as usize),
            },
            rules: Rules {
                timeout: subject.cases.timeout(),
                is_under_test: subject.validation.strict_device,
                is_steady: subject.cases.steady,
            },
            timing: Mutex::default(),
        })
    }

    pub fn timing(&self) -> MutexGuard<'_, Timing> {
        self.timing.lock().expect("no holder panics")
    }

    /// An error says why the cases cannot run on any device.
    pub fn task(&self) -> Result<Arc<Task>> {
        let task = self.task.get_or_init(|| {
            let started = Instant::now();
            let translations = self.sources.translate();
            self.timing().translate_s = started.elapsed().as_secs_f64();
            let (program, reference) = translations.map_err(|refusal| format!("{refusal:#}"))?;
            Ok(Arc::new(Task {
                program,
                reference,
                recording: self.recording,
                loose_newlines: self.loose_newlines,
                default_exit: self.default_exit,
                shared_files: self.shared_files.clone(),
                case_size: self.case_size,
                grade: self.grade,
            }))
        });
        task.clone().map_err(|refusal| anyhow!(refusal))
    }

    /// As far as is known yet.
    pub fn cannot_translate(&self) -> bool {
        self.task.get().is_some_and(Result::is_err)
    }

    pub fn on_host(&self) -> Result<Ladder> {
        let ladder = self.task().and_then(|task| {
            let runner = Arc::new(HostRunner::new(task));
            self.ladder(runner).context("the build for host failed")
        });
        self.experience.note_attempt(Tier::Host, ladder.is_ok());
        ladder
    }

    /// Translates meanwhile. An error says that the device is absent or broken.
    pub fn open(&self, choice: &DeviceChoice) -> Result<Arc<Session>> {
        std::thread::scope(|scope| {
            scope.spawn(|| self.task());
            let started = Instant::now();
            let session = sessions::open(choice);
            self.timing().open_s = started.elapsed().as_secs_f64();
            session
        })
    }

    /// An error says that the cell asks for what the device does not have.
    pub fn runner(&self, session: Arc<Session>) -> Result<Arc<OpenClRunner>> {
        let generator = self.generator.as_deref();
        Ok(Arc::new(OpenClRunner::new(session, self.task()?, generator, self.work_group)?))
    }

    /// An error says why the driver cannot build the program.
    pub fn on_opencl(&self, runner: Arc<OpenClRunner>) -> Result<Ladder> {
        let ladder = self.ladder(runner.clone());
        if ladder.is_err() {
            runner.add_timing(&mut self.timing());
        } else if runner.capacity().is_gpu {
            self.experience.note_attempt(Tier::Gpu, true);
        }
        ladder
    }

    pub fn on_gpu_if_it_repays(&self, choice: &DeviceChoice) -> Result<Ladder> {
        let ladder = self.open(choice).and_then(|session| {
            ensure!(self.task()?.repays_tuning(self.case_count), "the build would take too long");
            self.on_opencl(self.runner(session)?)
        });
        self.experience.note_attempt(Tier::Gpu, ladder.is_ok());
        ladder
    }

    /// The builds get threads of their own. One of the shared threads that took up a build would
    /// hold back its share of a batch for as long.
    fn ladder(&self, runner: Arc<dyn Runner>) -> Result<Ladder> {
        let task = self.task()?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(BUILD_THREADS).build()?;
        threads.install(|| Ladder::new(runner, task, self.rules, self.case_count))
    }
}
