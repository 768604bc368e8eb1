//! Runs one cell's batches on an OpenCL device.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use opencl3::memory::Buffer;
use opencl3::program::Program;
use rayon::prelude::*;

use super::lane::{Grid, Lane};
use super::timeline::Timeline;
use super::{Session, buffers};
use crate::cases::Generator;
use crate::device::grouping::Similarity;
use crate::device::launch::{Launch, Pass};
use crate::device::source::helpers_source;
use crate::device::{
    Batch, Capacity, Cases, Effort, Grade, Pending, Runner, Target, Task, grades, program_source,
};
use crate::results::{DeviceInfo, Timing};
use crate::translate::Form;

/// The threads that one compute unit of a GPU can hold.
const GPU_THREADS_PER_UNIT: usize = 2048;
/// The threads whose warps run on one unit without slowing each other.
const GPU_UNHINDERED_THREADS: usize = 256;
const GPU_LANES: usize = 32;
const GPU_WORK_GROUP: usize = 128;
/// Drivers reserve a private array for every thread that could be resident.
const LARGEST_PRIVATE_ARENA: usize = 16 << 10;
/// PoCL keeps a whole work-group's private arrays on one thread's stack.
const CPU_PRIVATE_BYTES: usize = 512 << 10;
const CPU_SLAB_BYTES: usize = 512 << 20;
const GPU_SLAB_BYTES: usize = 4 << 30;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Build {
    Helpers,
    Program { pass: usize, form: Form, private_arena_size: Option<u32> },
}

#[derive(Default)]
struct Progress {
    /// A refusal is kept too, so that it is not waited for twice.
    programs: HashMap<Build, Result<Program, String>>,
    compile_s: f64,
    timeline: Timeline,
}

pub struct OpenClRunner {
    task: Arc<Task>,
    work_group: usize,
    /// One for each of the task's passes.
    images: Vec<Buffer<u8>>,
    generator_table: Option<Buffer<u32>>,
    progress: Mutex<Progress>,
    session: Arc<Session>,
}

impl OpenClRunner {
    pub fn new(
        session: Arc<Session>,
        task: Arc<Task>,
        generator: Option<&Generator>,
        work_group: Option<usize>,
    ) -> Result<Self> {
        let found = &session.found;
        let work_group = work_group.unwrap_or(if found.is_gpu {
            GPU_WORK_GROUP.min(found.max_work_group)
        } else {
            1
        });
        ensure!(
            work_group <= found.max_work_group,
            "{} takes work-groups of at most {}, not {work_group}",
            found.name,
            found.max_work_group
        );
        let images = task.passes().map(|pass| {
            let image = [&task.image(pass)[..], &pass.translation.bytecode].concat();
            buffers::constant(&session.context, &image)
        });
        let table =
            generator.map(|generator| buffers::constant(&session.context, generator.table()));
        Ok(OpenClRunner {
            images: images.collect::<Result<_>>()?,
            generator_table: table.transpose()?,
            progress: Mutex::default(),
            task,
            work_group,
            session,
        })
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no holder panics")
    }

    fn lanes(&self) -> usize {
        if self.session.found.is_gpu { GPU_LANES } else { 1 }
    }

    /// Enough to occupy every compute unit.
    fn thread_count(&self) -> usize {
        let found = &self.session.found;
        found.compute_units * if found.is_gpu { GPU_THREADS_PER_UNIT } else { self.work_group }
    }

    fn build_for(&self, position: usize, pass: Pass, effort: Effort) -> Build {
        let found = &self.session.found;
        let size = self.task.launch(pass, effort).arena_size;
        let room = if found.is_gpu {
            found.memory / 8 / self.thread_count()
        } else {
            CPU_PRIVATE_BYTES / self.work_group
        };
        let is_private =
            effort.grade == Grade::Tuned && size as usize <= room.min(LARGEST_PRIVATE_ARENA);
        Build::Program {
            pass: position,
            form: match effort.grade {
                Grade::Interpreted => Form::Interpreted,
                Grade::General => Form::General,
                Grade::Tuned => Form::Lockstep,
            },
            private_arena_size: is_private.then_some(size),
        }
    }

    fn build(&self, build: Build) -> Result<Program> {
        self.session.build(match build {
            Build::Helpers => helpers_source(),
            Build::Program { pass, form, private_arena_size } => {
                let pass = self.task.passes().nth(pass).expect("the task has this pass");
                let target =
                    Target::OpenCl { form, private_arena_size, lanes: self.lanes() as u32 };
                program_source(pass.translation, target, pass.captures, self.task.loose_newlines)
            }
        })
    }

    fn slab_limit(&self) -> usize {
        let found = &self.session.found;
        let limit = if found.is_gpu { GPU_SLAB_BYTES } else { CPU_SLAB_BYTES };
        1 << limit.min(found.memory / 8).min(found.max_allocation).ilog2()
    }

    fn grid(&self, launch: Launch, build: Build, effort: Effort) -> Grid {
        let mut threads = self.thread_count().min(launch.count as usize);
        let mut slab_bytes = 0;
        if let Build::Program { private_arena_size: None, .. } = build {
            threads = threads.min(self.slab_limit() / launch.arena_size as usize);
            slab_bytes = threads.next_multiple_of(self.lanes()) * launch.arena_size as usize;
        }
        let unhindered = self.session.found.compute_units * GPU_UNHINDERED_THREADS;
        let room = if effort.apart { unhindered / threads } else { 0 };
        let spacing_shift = room.clamp(1, self.lanes()).ilog2();
        Grid {
            launch: Launch { thread_count: threads as u32, spacing_shift, ..launch },
            work_group: self.work_group,
            slab_bytes,
        }
    }

    /// Drivers finish a build at its first launch. This makes that count as building.
    fn launch_nothing(&self, program: &Program, pass: usize) -> Result<()> {
        let (context, mut lane) = (&self.session.context, self.session.take_lane()?);
        let launch = Launch { thread_count: 1, ..Launch::default() };
        lane.begin(context, 0, 0)?;
        let grid = Grid { launch, work_group: self.work_group, slab_bytes: 0 };
        lane.run(context, program, &self.images[pass], grid)?;
        lane.submit()?;
        lane.finish(0, None, &mut Timeline::default())?;
        self.session.return_lane(lane);
        Ok(())
    }

    fn enqueue(&self, lane: &mut Lane, batch: &Batch, effort: Effort) -> Result<()> {
        let context = &self.session.context;
        let progress = self.progress();
        let program =
            |build| progress.programs[&build].as_ref().map_err(|refusal| anyhow!("{refusal}"));
        let mut shape = Launch { count: batch.count() as u32, ..Launch::default() };
        match &batch.cases {
            Cases::Stored(slices) => lane.upload(context, &mut self.session.staging(), slices)?,
            Cases::Generated(generator, range) => {
                shape.record_words = generator.record_words() as u32;
                let table =
                    self.generator_table.as_ref().expect("the runner was given the generator");
                lane.generate(context, program(Build::Helpers)?, table, range.start, shape)?;
            }
        }
        lane.begin(context, batch.count(), self.task.slot_words(effort))?;
        if let Some(similarity) = effort.grouped.then(|| Similarity::of(batch)).flatten() {
            lane.group(context, program(Build::Helpers)?, similarity, shape)?;
            shape.is_ordered = 1;
        }
        for ((position, pass), image) in self.task.passes().enumerate().zip(&self.images) {
            let launch = Launch {
                count: shape.count,
                record_words: shape.record_words,
                is_ordered: shape.is_ordered,
                ..self.task.launch(pass, effort)
            };
            let build = self.build_for(position, pass, effort);
            lane.run(context, program(build)?, image, self.grid(launch, build, effort))?;
        }
        lane.submit()
    }
}

impl Runner for OpenClRunner {
    fn info(&self) -> DeviceInfo {
        self.session.found.info()
    }

    fn capacity(&self) -> Capacity {
        let found = &self.session.found;
        Capacity {
            width: if found.is_gpu { self.thread_count() } else { found.compute_units * 128 },
            batches_in_flight: if found.is_gpu { 4 } else { 2 },
            batch_bytes: (found.max_allocation / 2).min(if self.generator_table.is_some() {
                512 << 20
            } else {
                64 << 20
            }),
            max_fuel: if found.is_gpu { 1 << 25 } else { i32::MAX as u32 },
            is_gpu: found.is_gpu,
        }
    }

    fn grades(&self, case_count: u64) -> Result<[Grade; 2]> {
        grades::on_opencl(self.session.found.is_gpu, &self.task, case_count)
    }

    fn prepare(&self, effort: Effort) -> Result<()> {
        for size in
            self.task.passes().map(|pass| self.task.launch(pass, effort).arena_size as usize)
        {
            ensure!(
                size * self.lanes() <= self.slab_limit(),
                "the device has no room for arenas of {size} bytes"
            );
        }
        let programs = self
            .task
            .passes()
            .enumerate()
            .map(|(position, pass)| self.build_for(position, pass, effort));
        let needed: Vec<_> = programs
            .chain((effort.grouped || self.generator_table.is_some()).then_some(Build::Helpers))
            .collect();
        let mut progress = self.progress();
        let missing: Vec<_> =
            needed.iter().filter(|build| !progress.programs.contains_key(build)).collect();
        let started = Instant::now();
        let built = missing
            .into_par_iter()
            .map(|&build| (build, self.build(build).map_err(|error| format!("{error:#}"))));
        for (build, program) in built.collect::<Vec<_>>() {
            if let (Build::Program { pass, .. }, Ok(program)) = (build, &program) {
                self.launch_nothing(program, pass)?;
            }
            progress.programs.insert(build, program);
        }
        progress.compile_s += started.elapsed().as_secs_f64();
        let refusal = needed.iter().find_map(|build| progress.programs[build].as_ref().err());
        refusal.map_or(Ok(()), |refusal| Err(anyhow!("{refusal}")))
    }

    fn start(self: Arc<Self>, batch: Arc<Batch>, effort: Effort) -> Result<Pending> {
        self.prepare(effort)?;
        let mut lane = self.session.take_lane()?;
        self.enqueue(&mut lane, &batch, effort)?;
        Ok(Box::new(move || {
            let recorded = self.task.recording.then(|| self.task.slot_words(effort));
            let findings = lane.finish(batch.count(), recorded, &mut self.progress().timeline)?;
            self.session.return_lane(lane);
            Ok(findings)
        }))
    }

    fn note_help(&self, when: Range<Instant>) {
        self.progress().timeline.add_help(when);
    }

    fn add_timing(&self, timing: &mut Timing) {
        let progress = self.progress();
        timing.compile_s += progress.compile_s;
        progress.timeline.add_to(timing);
    }
}
