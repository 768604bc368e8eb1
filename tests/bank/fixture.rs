//! Banks of made-up runs, and ways to look at them.

use std::path::{Path, PathBuf};
use std::process::Command;

use gpubench::bank::Destination;
use gpubench::results::{Machine, RunInfo, State, TestResult};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::common::Sandbox;

pub const SERIES: &str = "p/default-0123abcd";
pub const DEFAULT_BANK: &str = "home/banks/default";
/// Markup, a formula, a terminal escape and a Prometheus label's end.
pub const AWKWARD: &str = "=s/</script><img src=x onerror=document.title=1>\"}\\\x1b[2J\n";

/// A run that starts `day` days after 1 January 2026, at 02:00 UTC.
pub fn night(day: i64) -> RunInfo {
    let first: Timestamp = "2026-01-01T02:00Z".parse().unwrap();
    RunInfo {
        project: "p".into(),
        profile: "default".into(),
        profile_hash: "0123abcdef".into(),
        started: first + SignedDuration::from_hours(24 * day),
        ..RunInfo::default()
    }
}

pub fn night_on(host: &str, day: i64) -> RunInfo {
    RunInfo { machine: Machine { hostname: host.into(), ..Machine::default() }, ..night(day) }
}

pub fn result(name: &str, state: State) -> TestResult {
    TestResult { name: name.into(), state, time_s: 1.0, ..TestResult::default() }
}

pub fn passed(name: &str, time_s: f64) -> TestResult {
    TestResult { time_s, ..result(name, State::Success) }
}

/// A Test Expression that runs a shell command as it is.
pub fn shell_test(name: &str, command: &str) -> String {
    format!(
        "{name}:\n  attributes: {{command_wrap: false, path_resolution: false}}\n  \
         run: {{program: {command:?}}}\n"
    )
}

impl Sandbox {
    pub fn bank(&self, path: &str) -> Destination {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        Destination::open(self.path(path).to_str()).unwrap()
    }

    /// Commits to the default bank, and returns the run's id.
    pub fn commit(&self, run: &RunInfo, results: &[TestResult]) -> String {
        self.bank(DEFAULT_BANK).commit(run, results).unwrap().id
    }

    pub fn default_bank(&self) -> PathBuf {
        self.path(DEFAULT_BANK)
    }

    /// What `gpubench WORDS` prints, in UTC. It must succeed.
    #[track_caller]
    pub fn printed(&self, words: &str) -> String {
        succeed(self.words(words).env("TZ", "UTC"))
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.printed(&format!("{words} --json"))).unwrap()
    }

    /// Checks that `gpubench WORDS` exits with 2 and says `cause`.
    #[track_caller]
    pub fn refuses(&self, words: &str, cause: &str) {
        let output = self.words(words).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(cause), "{words}: {output:?}");
    }

    pub fn words(&self, words: &str) -> Command {
        self.gpubench(&words.split_whitespace().collect::<Vec<_>>())
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn git(folder: &Path, args: &[&str]) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"];
    succeed(Command::new("git").args(identity).arg("-C").arg(folder).args(args))
}

#[track_caller]
pub fn assert_sound(bank: &Path) {
    let mut fsck = Command::new("git");
    let output =
        fsck.arg("-C").arg(bank).args(["fsck", "--strict", "--no-dangling"]).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    let is_clean = complaints.lines().all(|line| line.starts_with("notice:"));
    assert!(output.status.success() && is_clean, "{output:?}");
}

/// One field of each object in a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap()).collect()
}
