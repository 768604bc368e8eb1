//! What is recorded about a run as a whole.

use std::collections::BTreeMap;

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
