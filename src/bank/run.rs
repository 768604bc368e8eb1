//! One stored run.

use std::collections::BTreeMap;

use git2::Oid;
use serde::{Deserialize, Serialize};

use crate::results::{RunInfo, State};

/// No result's path starts with a dot, so nothing collides with this folder.
pub const OWN_FOLDER: &str = ".gpubench";
pub const RECORD_FILE: &str = "run.json";
pub const TESTS_FILE: &str = "tests.json";
pub const OUTCOMES_FILE: &str = "outcomes.json";

const SHORT_ID_DIGITS: usize = 10;

/// How many results have each state.
pub type Counts = BTreeMap<State, usize>;

/// `run.json`
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub run: RunInfo,
    pub counts: Counts,
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    #[serde(serialize_with = "as_text")]
    pub id: Oid,
    pub series: String,
    #[serde(flatten)]
    pub info: RunInfo,
    pub counts: Counts,
    #[serde(skip)]
    pub(super) objects: Objects,
}

/// Where the run is in git.
#[derive(Clone, Debug)]
pub(super) struct Objects {
    pub committed: i64,
    pub parents: Vec<Oid>,
    pub tree: Oid,
    pub tests: Oid,
    pub outcomes: Oid,
}

impl Run {
    pub fn short_id(&self) -> String {
        self.id.to_string()[..SHORT_ID_DIGITS].to_owned()
    }

    /// Later runs are greater.
    pub fn order(&self) -> impl Ord + use<> {
        (self.objects.committed, self.info.started)
    }

    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }
}

fn as_text<S: serde::Serializer>(id: &Oid, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

/// Such as `7 SUCCESS, 1 FAILURE`.
pub fn describe_counts(counts: &Counts) -> String {
    let parts: Vec<_> = counts.iter().map(|(state, count)| format!("{count} {state}")).collect();
    if parts.is_empty() { "no results".into() } else { parts.join(", ") }
}

pub fn count(states: impl IntoIterator<Item = State>) -> Counts {
    let mut counts = Counts::new();
    states.into_iter().for_each(|state| *counts.entry(state).or_default() += 1);
    counts
}
