//! An open device, which outlives cells, and the builds made for it.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use anyhow::{Context as _, Result, anyhow, bail};
use opencl3::context::Context;
use opencl3::program::Program;

use super::lane::Lane;
use super::staging::Staging;
use super::{Found, ptx};
use crate::{cache, tool};

static ABANDONED_BUILD: AtomicBool = AtomicBool::new(false);

/// A build past its limit cannot be cancelled, so this process should not be used again.
pub fn has_abandoned_build() -> bool {
    ABANDONED_BUILD.load(Ordering::Relaxed)
}

pub struct Session {
    pub found: Found,
    idle_lanes: Mutex<Vec<Lane>>,
    staging: Mutex<Staging>,
    pub(super) context: Context,
}

impl Session {
    pub fn open(found: Found) -> Result<Arc<Self>> {
        let context = Context::from_device(&found.device)
            .with_context(|| format!("cannot open {}", found.name))?;
        let staging = Mutex::new(Staging::new(&context)?);
        let session = Session { found, idle_lanes: Mutex::default(), staging, context };
        session.return_lane(session.take_lane()?);
        Ok(Arc::new(session))
    }

    pub(super) fn staging(&self) -> MutexGuard<'_, Staging> {
        self.staging.lock().expect("no holder panics")
    }

    pub(super) fn take_lane(&self) -> Result<Lane> {
        let idle = self.idle_lanes.lock().expect("no holder panics").pop();
        idle.map_or_else(|| Lane::new(&self.context), Ok)
    }

    pub(super) fn return_lane(&self, lane: Lane) {
        self.idle_lanes.lock().expect("no holder panics").push(lane);
    }

    pub(super) fn build(self: &Arc<Self>, source: String) -> Result<Program> {
        let limit = tool::build_limit()?;
        let (sender, receiver) = mpsc::channel();
        let session = self.clone();
        // Drivers' compilers recurse deeply on large kernels.
        let builder = std::thread::Builder::new().stack_size(256 << 20);
        builder.spawn(move || sender.send(session.build_cached(&source)))?;
        receiver.recv_timeout(limit).unwrap_or_else(|_| {
            ABANDONED_BUILD.store(true, Ordering::Relaxed);
            bail!("the driver did not build it within {} s", limit.as_secs_f64())
        })
    }

    fn build_cached(&self, source: &str) -> Result<Program> {
        let Found { name, driver, is_gpu, rounds_division, is_nvidia, .. } = &self.found;
        let mut options = String::from("-w");
        if *rounds_division {
            options.push_str(" -cl-fp32-correctly-rounded-divide-sqrt");
        }
        if *is_nvidia {
            // With more registers a thread, the largest work-groups would not launch.
            options.push_str(" -cl-nv-maxrregcount=64 -DIS_NVIDIA");
        }
        let from_source = || {
            Program::create_and_build_from_source(&self.context, source, &options).map_err(|log| {
                let complaint = log.lines().find(|line| line.contains("error")).unwrap_or(&log);
                anyhow!("the driver refused it: {complaint}")
            })
        };
        if !is_gpu {
            // PoCL caches by content itself, and would compile a second time to export a binary.
            return from_source();
        }
        let mut built = None;
        let folder = cache::entry("opencl", &(source, &options, name, driver), |folder| {
            let binaries = built.insert(from_source()?).get_binaries()?;
            fs::write(folder.join("program.bin"), binaries.concat())?;
            Ok(Vec::new())
        })?;
        if let Some(program) = built.filter(|_| !is_nvidia) {
            return Ok(program);
        }
        let load = |binary: Vec<u8>| {
            let binary = if *is_nvidia { ptx::with_distinct_comparisons(&binary) } else { binary };
            Program::create_and_build_from_binary(&self.context, &[&binary], &options)
                .map_err(|log| anyhow!("the driver refused its own build: {log}"))
        };
        load(fs::read(folder.join("program.bin"))?)
            .or_else(|_| load(from_source()?.get_binaries()?.concat()))
    }
}
