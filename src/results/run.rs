//! What is recorded about a run as a whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub gpubench_version: String,
    pub project: String,
    pub profile: String,
    /// Covers the parsed profile, or a shipped one's name.
    pub profile_hash: String,
    pub message: String,
    pub started: Timestamp,
    pub time_s: f64,
    /// The run was filtered or interrupted, so a test that it lacks was not removed.
    pub partial: bool,
    pub machine: Machine,
    /// Driver versions, by device name.
    pub drivers: BTreeMap<String, String>,
    /// Version lines, by the compiler's name in the profile.
    pub compilers: BTreeMap<String, String>,
    /// The git commit of each root that is in a repository, by label.
    pub suite_commits: BTreeMap<String, String>,
    /// Only the variables that the profile names.
    pub environment: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub hostname: String,
    pub os: String,
    pub kernel: String,
    pub cpu: String,
    pub cores: usize,
}

impl Machine {
    /// This machine. What cannot be found out is left empty.
    pub fn detect() -> Self {
        let hostname = nix::unistd::gethostname().unwrap_or_default();
        let os = first_field("/etc/os-release", "PRETTY_NAME", '=');
        let kernel = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Machine {
            hostname: hostname.to_string_lossy().into_owned(),
            os: os.unwrap_or_else(|| std::env::consts::OS.into()),
            kernel: kernel.trim().to_owned(),
            cpu: first_field("/proc/cpuinfo", "model name", ':').unwrap_or_default(),
            cores: std::thread::available_parallelism().map_or(0, usize::from),
        }
    }
}

/// Stops at the first match, since `/proc/cpuinfo` is slow to read whole on a large machine.
fn first_field(path: &str, key: &str, separator: char) -> Option<String> {
    let mut lines = BufReader::new(File::open(path).ok()?).lines().map_while(Result::ok);
    let line = lines.find(|line| line.starts_with(key))?;
    Some(line.split_once(separator)?.1.trim().trim_matches('"').to_owned())
}
