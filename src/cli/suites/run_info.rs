//! Gathers what is recorded about a run as a whole.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use jiff::Timestamp;

use super::prepare::Setting;
use crate::bank::Destination;
use crate::plan::{Job, Task};
use crate::results::{Machine, RunInfo, TestResult};
use crate::schedule::{Ending, Excerpt, Process, Stop};

/// A compiler may be waiting for a licence server.
const VERSION_TIME_LIMIT_S: f64 = 10.0;

pub fn at_start(setting: &Setting<'_>, bank: Option<&Destination>, started: Timestamp) -> RunInfo {
    let Setting { args, roots, profile, .. } = setting;
    let variable = |name: &String| Some((name.clone(), std::env::var(name).ok()?));
    RunInfo {
        gpubench_version: env!("CARGO_PKG_VERSION").to_owned(),
        project: bank.and_then(Destination::project).unwrap_or(&roots[0].label).to_owned(),
        profile: profile.name.clone(),
        profile_hash: profile.hash.clone(),
        message: args.message.clone().unwrap_or_default(),
        started,
        machine: Machine::detect(),
        environment: profile.machine.record_env.iter().filter_map(variable).collect(),
        ..RunInfo::default()
    }
}

/// The suites' commits and the versions of the compilers in use. Meant to run beside the jobs.
pub fn add_versions(info: &mut RunInfo, setting: &Setting<'_>, jobs: &[Job], stop: &Stop) {
    for root in &setting.roots {
        info.suite_commits.extend(commit_of(&root.dir).map(|commit| (root.label.clone(), commit)));
    }
    let compilers = &setting.profile.compilers;
    let used = jobs.iter().filter_map(|job| match &job.task {
        Task::Command(command) => command.compiler.as_deref(),
        Task::Prepare { .. } => Some(compilers.for_language("cc").unwrap_or("cc")),
        _ => None,
    });
    for name in used.collect::<BTreeSet<_>>() {
        let version = version_of(compilers.toolchain(name, &[]).program, stop);
        info.compilers.extend(version.map(|version| (name.to_owned(), version)));
    }
}

pub fn at_end(info: &mut RunInfo, results: &[TestResult], elapsed: Duration) {
    info.time_s = elapsed.as_secs_f64();
    let devices = results.iter().flat_map(|it| &it.device).filter(|it| !it.driver.is_empty());
    info.drivers.extend(devices.map(|device| (device.name.clone(), device.driver.clone())));
}

fn commit_of(dir: &Path) -> Option<String> {
    Some(git2::Repository::discover(dir).ok()?.refname_to_id("HEAD").ok()?.to_string())
}

fn version_of(compiler: &str, stop: &Stop) -> Option<String> {
    let words = shlex::split(compiler)?;
    let mut command = Command::new(words.first()?);
    command.args(&words[1..]).arg("--version").env("LC_ALL", "C");
    let mut output = Excerpt::default();
    let process = Process::spawn(command, None, stop).ok()?;
    let ending = process.wait(VERSION_TIME_LIMIT_S, |bytes| output.push(bytes)).ok()?;
    let output = output.into_text();
    let line = output
        .lines()
        .find(|line| line.contains('.') && line.contains(|c: char| c.is_ascii_digit()));
    line.filter(|_| ending == Ending::Exited(0)).map(|line| line.trim().to_owned())
}
