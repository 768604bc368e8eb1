//! The `host` device: the translation built as a shared library, and run on every core.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use libloading::Library;
use rayon::prelude::*;

use super::launch::{Launch, Pass};
use super::{
    Batch, Capacity, Effort, Findings, Grade, Pending, Runner, Slice, Target, Task, program_source,
};
use crate::results::{DeviceInfo, Timing};
use crate::translate::{Form, Toolchain};
use crate::{cache, tool};

const FLAGS: &[&str] = &[
    "-O2",
    "-w",
    "-shared",
    "-fPIC",
    "-fno-plt",
    "-nostartfiles",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-fno-strict-float-cast-overflow",
];

/// Few enough that their records stay in a core's cache from the reference's pass to the next.
const MOST_CASES_PER_PIECE: usize = 1024;

/// As `Work` in `runtime/run.c`.
#[repr(C)]
struct Work {
    launch: Launch,
    image: *const u8,
    records: *const u32,
    starts: *const u32,
    slots: *mut u32,
    verdicts: *mut u8,
    arena: *mut u64,
    dirty: u32,
    index: u32,
}

struct Loaded {
    run_cases: unsafe extern "C" fn(*mut Work),
    image: Vec<u8>,
    _library: Library,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

struct Arena {
    lines: Vec<CacheLine>,
    dirty: u32,
}

pub struct HostRunner {
    task: Arc<Task>,
    /// One for each of the task's passes.
    builds: Mutex<HashMap<Vec<Target>, Arc<Vec<Loaded>>>>,
    timing: Mutex<Timing>,
}

impl HostRunner {
    pub fn new(task: Arc<Task>) -> Self {
        HostRunner { task, builds: Mutex::default(), timing: Mutex::default() }
    }

    /// Puts the general builds in the translations' folders, for machines without clang.
    pub fn pack(task: &Task) -> Result<()> {
        for pass in task.passes() {
            std::fs::copy(build(task, pass, Target::GENERAL_HOST)?, packed_path(pass))?;
        }
        Ok(())
    }

    fn target(&self, pass: Pass, effort: Effort) -> Target {
        let fixed_arena_size =
            self.tunes_for_one_arena().then(|| self.task.launch(pass, effort).arena_size);
        match effort.grade {
            Grade::Tuned => Target::Host { form: Form::Scalar, fixed_arena_size },
            _ => Target::GENERAL_HOST,
        }
    }

    fn programs(&self, effort: Effort) -> Result<Arc<Vec<Loaded>>> {
        let mut builds = self.builds.lock().expect("no holder panics");
        let key: Vec<_> = self.task.passes().map(|pass| self.target(pass, effort)).collect();
        if let Some(programs) = builds.get(&key) {
            return Ok(programs.clone());
        }
        let started = Instant::now();
        let passes: Vec<_> = self.task.passes().collect();
        let programs =
            passes.into_par_iter().zip(&key).map(|(pass, &target)| load(&self.task, pass, target));
        let programs = Arc::new(programs.collect::<Result<Vec<_>>>()?);
        self.timing.lock().expect("no holder panics").compile_s += started.elapsed().as_secs_f64();
        builds.insert(key, programs.clone());
        Ok(programs)
    }

    fn run(&self, programs: &[Loaded], batch: &Batch, effort: Effort) -> Findings {
        let count = batch.count();
        let slot_words = self.task.slot_words(effort);
        let piece = (count / (rayon::current_num_threads() * 16)).clamp(1, MOST_CASES_PER_PIECE);
        let launches: Vec<_> =
            self.task.passes().map(|pass| self.task.launch(pass, effort)).collect();
        let new_arenas = || -> Vec<_> {
            let arena = |launch: &Launch| Arena {
                lines: vec![CacheLine::default(); launch.arena_size as usize / 64 + 1],
                dirty: !0,
            };
            launches.iter().map(arena).collect()
        };
        let mut verdicts = vec![0; count];
        let pieces = verdicts.par_chunks_mut(piece).enumerate().with_max_len(4);
        let slots = pieces.map_init(new_arenas, |arenas, (number, verdicts)| {
            let mut slots = vec![0; verdicts.len() * slot_words];
            let mut done = 0;
            for slice in batch.slices(number * piece..number * piece + verdicts.len()) {
                for ((program, launch), arena) in programs.iter().zip(&launches).zip(&mut *arenas) {
                    program.run(
                        *launch,
                        &slice,
                        arena,
                        &mut slots[done * slot_words..],
                        &mut verdicts[done..],
                    );
                }
                done += slice.range.len();
            }
            if self.task.recording { slots } else { Vec::new() }
        });
        let slots = slots.collect::<Vec<_>>().concat();
        if self.task.recording {
            Findings::of_slots(slots, slot_words)
        } else {
            Findings::of_verdicts(&verdicts)
        }
    }
}

impl Loaded {
    fn run(
        &self,
        launch: Launch,
        slice: &Slice,
        arena: &mut Arena,
        slots: &mut [u32],
        verdicts: &mut [u8],
    ) {
        let count = slice.range.len();
        let mut work = Work {
            launch: Launch { count: count as u32, ..launch },
            image: self.image.as_ptr(),
            records: slice.block.words().as_ptr(),
            starts: slice.starts().as_ptr(),
            slots: slots[..count * launch.slot_words as usize].as_mut_ptr(),
            verdicts: verdicts[..count].as_mut_ptr(),
            arena: arena.lines.as_mut_ptr().cast(),
            dirty: arena.dirty,
            index: 0,
        };
        // SAFETY: the buffers have the sizes that `launch` states, the records are only read, and
        // the runtime confines the program to its arena.
        unsafe { (self.run_cases)(&raw mut work) };
        arena.dirty = work.dirty;
    }
}

fn load(task: &Task, pass: Pass, target: Target) -> Result<Loaded> {
    let path = build(task, pass, target)
        .or_else(|error| Some(packed_path(pass)).filter(|path| path.exists()).ok_or(error))?;
    // SAFETY: the library is the runtime's `run.c`, which has this entry and no initialisers.
    unsafe {
        let library = Library::new(path)?;
        Ok(Loaded {
            run_cases: *library.get(b"run_cases")?,
            image: task.image(pass),
            _library: library,
        })
    }
}

/// Where a compute node without clang finds the general build.
fn packed_path(pass: Pass) -> PathBuf {
    pass.translation.folder.join(format!("host{}.so", instruction_set().unwrap_or_default()))
}

fn build(task: &Task, pass: Pass, target: Target) -> Result<PathBuf> {
    let toolchain = Toolchain::find()?;
    let source = program_source(pass.translation, target, pass.captures, task.loose_newlines);
    let recipe = (&source, toolchain.identity(), FLAGS, instruction_set());
    let folder = cache::entry("host", &recipe, |folder| {
        std::fs::write(folder.join("host.c"), &source)?;
        let mut clang = Command::new(&toolchain.compiler);
        clang.current_dir(folder).args(FLAGS).args(instruction_set());
        tool::run(clang.args(["host.c", "-lm", "-o", "host.so"]), tool::build_limit()?)?;
        Ok(Vec::new())
    })?;
    Ok(folder.join("host.so"))
}

/// A named level rather than `native`, since machines may share a cache.
fn instruction_set() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        return Some("-march=x86-64-v3");
    }
    None
}

impl Runner for HostRunner {
    fn info(&self) -> DeviceInfo {
        DeviceInfo { name: "host".to_owned(), driver: String::new(), kind: "host".to_owned() }
    }

    fn capacity(&self) -> Capacity {
        Capacity {
            width: rayon::current_num_threads() * 32,
            batches_in_flight: 1,
            batch_bytes: 128 << 20,
            max_fuel: i32::MAX as u32,
            is_gpu: false,
        }
    }

    fn grades(&self, _case_count: u64) -> Result<[Grade; 2]> {
        Ok([Grade::Tuned, Grade::General])
    }

    /// The size of a heap cannot be guessed, and two more builds cost more than a fixed size gains.
    fn tunes_for_one_arena(&self) -> bool {
        !self.task.passes().any(|pass| pass.translation.shape.has_heap)
    }

    fn prepare(&self, effort: Effort) -> Result<()> {
        self.programs(effort).map(drop)
    }

    fn start(self: Arc<Self>, batch: Arc<Batch>, effort: Effort) -> Result<Pending> {
        let programs = self.programs(effort)?;
        Ok(Box::new(move || {
            let started = Instant::now();
            let findings = self.run(&programs, &batch, effort);
            self.timing.lock().expect("no holder panics").kernel_s +=
                started.elapsed().as_secs_f64();
            Ok(findings)
        }))
    }

    fn add_timing(&self, timing: &mut Timing) {
        let own = self.timing.lock().expect("no holder panics");
        timing.compile_s += own.compile_s;
        timing.kernel_s += own.kernel_s;
        timing.busy_s += own.kernel_s;
    }
}
