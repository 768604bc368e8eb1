//! What a test's panel shows: its whole result, its failing cases as diffs, and its history.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::render::script_json;
use crate::bank::{Bank, Run, Summary, state_letter};
use crate::results::{CaseFailure, TestResult};

pub const TESTS_A_PAGE: usize = 100;
const CONTEXT_LINES: usize = 3;
/// After this long, a coarser diff will do.
const DIFF_TIME: Duration = Duration::from_millis(50);

#[derive(Serialize)]
struct Detail<'a> {
    result: &'a TestResult,
    /// One for each failing case.
    diffs: Vec<Vec<Line>>,
    history: History,
}

/// `-` for expected only, `+` for actual only, a space for both, and `@` for lines left out.
type Line = (char, String);

/// An entry per run. A run without the test has the state `-`.
#[derive(Default, Serialize)]
struct History {
    states: String,
    time_us: Vec<u64>,
    /// Each metric's values, by run.
    metrics: BTreeMap<String, BTreeMap<usize, f64>>,
}

/// The JSON of each page of tests.
pub fn pages(bank: &Bank, runs: &[Run], results: &[TestResult]) -> Result<Vec<String>> {
    let summaries = bank.in_parallel(runs, |bank, run| bank.summary(run))?;
    let page = |results: &[TestResult]| {
        script_json(&results.iter().map(|result| detail(result, &summaries)).collect::<Vec<_>>())
    };
    results.par_chunks(TESTS_A_PAGE).map(page).collect()
}

fn detail<'a>(result: &'a TestResult, summaries: &[Summary]) -> Detail<'a> {
    let mut history = History::default();
    for (run, outcome) in Summary::follow(summaries, &result.name).enumerate() {
        history.states.push(outcome.as_ref().map_or('-', |outcome| state_letter(outcome.state)));
        history.time_us.push(outcome.as_ref().map_or(0, |outcome| outcome.time_us()));
        for (metric, reading) in outcome.iter().flat_map(|outcome| &outcome.measures().metrics) {
            history.metrics.entry(metric.clone()).or_default().insert(run, reading.value);
        }
    }
    let diffs = result.cases.iter().flat_map(|cases| &cases.failures).map(diff).collect();
    Detail { result, diffs, history }
}

/// Empty when the output is not what was wrong.
fn diff(failure: &CaseFailure) -> Vec<Line> {
    let Some(expected) = failure.expected.stdout.as_deref() else { return Vec::new() };
    let actual = failure.actual.stdout.as_deref().unwrap_or_default();
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(expected, actual);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let first_line = group[0].old_range().start + 1;
        if first_line > 1 {
            lines.push(('@', format!("line {first_line}")));
        }
        lines.extend(group.iter().flat_map(|operation| diff.iter_changes(operation)).map(
            |change| {
                let sign = match change.tag() {
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                    ChangeTag::Equal => ' ',
                };
                (sign, change.value().to_owned())
            },
        ));
    }
    lines
}
