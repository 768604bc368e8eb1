//! What the page knows of every test and run without loading more.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use jiff::Timestamp;
use serde::Serialize;

use super::Subject;
use super::details::TESTS_A_PAGE;
use crate::bank::{ChangeKind, EnvironmentChange, Run, environment_changes, state_letter};
use crate::results::State;

#[derive(Serialize)]
pub struct Index<'a> {
    /// Of all series, sorted.
    names: Vec<&'a str>,
    states: Vec<StateKey>,
    tests_a_page: usize,
    series: Vec<Columns<'a>>,
}

#[derive(Serialize)]
struct StateKey {
    letter: char,
    name: State,
    fails: bool,
}

/// A series. Its tests are in the order of its pages of details.
#[derive(Serialize)]
struct Columns<'a> {
    name: &'a str,
    runs: Vec<RunEntry<'a>>,
    /// Positions in `names`.
    tests: Vec<usize>,
    states: String,
    time_us: Vec<u64>,
    /// Positions in `tag_sets`.
    tags: Vec<usize>,
    tag_sets: IndexSet<&'a [String]>,
    /// The worst change of each test that has one.
    changes: BTreeMap<usize, ChangeEntry<'a>>,
}

#[derive(Serialize)]
struct ChangeEntry<'a> {
    title: &'static str,
    detail: &'a str,
    rank: usize,
    is_regression: bool,
}

#[derive(Serialize)]
struct RunEntry<'a> {
    id: String,
    started: Timestamp,
    host: &'a str,
    /// Since the last run on the same machine.
    changes: Vec<EnvironmentChange>,
}

pub fn of<'a>(subjects: &'a [Subject]) -> Index<'a> {
    let tests = subjects.iter().flat_map(|subject| &subject.snapshot.tests);
    let mut names: Vec<&str> = tests.map(|test| test.name()).collect();
    names.sort();
    names.dedup();
    let key = |name: State| StateKey { letter: state_letter(name), name, fails: name.fails_run() };
    Index {
        series: subjects.iter().map(|subject| columns(subject, &names)).collect(),
        names,
        states: State::ALL.map(key).into(),
        tests_a_page: TESTS_A_PAGE,
    }
}

fn columns<'a>(subject: &'a Subject, names: &[&str]) -> Columns<'a> {
    let tests = &subject.snapshot.tests;
    let mut tag_sets = IndexSet::new();
    let mut changes = BTreeMap::new();
    for change in subject.diff.iter().flat_map(|diff| diff.groups()).flat_map(|(_, all)| all) {
        if let Ok(position) = tests.binary_search_by(|test| test.name().cmp(&change.name)) {
            changes.entry(position).or_insert(entry(change.kind, &change.detail));
        }
    }
    Columns {
        name: &subject.series.name,
        runs: run_entries(&subject.runs),
        tests: tests.iter().map(|test| names.partition_point(|&name| name < test.name())).collect(),
        states: tests.iter().map(|test| state_letter(test.outcome.state)).collect(),
        time_us: tests.iter().map(|test| test.outcome.time_us()).collect(),
        tags: tests.iter().map(|test| tag_sets.insert_full(&*test.listed().tags).0).collect(),
        tag_sets,
        changes,
    }
}

fn entry(kind: ChangeKind, detail: &str) -> ChangeEntry<'_> {
    ChangeEntry {
        title: kind.title(),
        detail,
        rank: kind as usize,
        is_regression: kind.is_regression(),
    }
}

fn run_entries(runs: &[Run]) -> Vec<RunEntry<'_>> {
    let mut last_on: HashMap<&str, &Run> = HashMap::new();
    let mut entries = Vec::new();
    for (position, run) in runs.iter().enumerate() {
        let host = run.info.machine.hostname.as_str();
        let before = last_on.insert(host, run).or(runs[..position].last());
        let changes = before.map(|before| environment_changes(&before.info, &run.info));
        let (id, started) = (run.short_id(), run.info.started);
        entries.push(RunEntry { id, started, host, changes: changes.unwrap_or_default() });
    }
    entries
}
