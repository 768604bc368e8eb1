//! The cells of one Test Expression with cases, laid out by device, work-group and batch size.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::results::{State, TestResult, Timing};

const DEVICE: &str = "device";
const WORK_GROUP: &str = "work_group";
const BATCH: &str = "batch";
const HOST: &str = "host";

#[derive(Serialize)]
pub struct Matrix<'a> {
    title: String,
    cases: u64,
    cells: usize,
    has_host: bool,
    devices: Vec<Device<'a>>,
}

#[derive(Serialize)]
struct Device<'a> {
    name: String,
    /// Its fastest cell that passed, or else its fastest.
    best: Cell<'a>,
    top_rates: TopRates,
    work_groups: Vec<String>,
    /// A row per batch size.
    rows: Vec<(String, Vec<Option<Cell<'a>>>)>,
}

#[derive(Clone, Serialize)]
struct Cell<'a> {
    name: &'a str,
    state: State,
    /// Where it really ran.
    ran_on: &'a str,
    work_group: String,
    batch: String,
    time_s: f64,
    whole: Speed,
    kernel: Speed,
    /// Build, upload, kernel, download and the rest, in seconds.
    split: [f64; 5],
}

#[derive(Clone, Copy, Serialize)]
struct Speed {
    /// Cases a second, or 0 if that was not timed.
    rate: f64,
    /// Over the best cell on `host`.
    over_host: Option<f64>,
}

#[derive(Serialize)]
struct TopRates {
    whole: f64,
    kernel: f64,
}

/// Sorts numbers by value, and before words such as `auto`.
type Axis = (u64, String);

/// Matrices with more cells come first.
pub fn find(results: &[TestResult]) -> Vec<Matrix<'_>> {
    let mut groups: BTreeMap<String, Vec<&TestResult>> = BTreeMap::new();
    for result in results.iter().filter(|result| rate(result) > 0.0) {
        groups.entry(title(result)).or_default().push(result);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
    groups.into_iter().map(|(title, cells)| matrix(title, &cells)).collect()
}

/// Cells that differ in any other criterion do different work, and belong to different matrices.
fn title(result: &TestResult) -> String {
    let own = if result.expression.is_empty() { &result.name } else { &result.expression };
    let others = result.criteria.iter().filter(|c| ![DEVICE, WORK_GROUP, BATCH].contains(&&**c.0));
    others.fold(own.clone(), |title, (name, value)| format!("{title}, {name} {value}"))
}

fn matrix<'a>(title: String, results: &[&'a TestResult]) -> Matrix<'a> {
    let is_on_host = |result: &&TestResult| {
        result.state == State::Success && result.device.as_ref().is_some_and(|on| on.kind == HOST)
    };
    let host = best(results.iter().copied().filter(is_on_host));
    let mut devices: BTreeMap<String, Vec<&TestResult>> = BTreeMap::new();
    results
        .iter()
        .for_each(|result| devices.entry(axis(result, DEVICE).1).or_default().push(result));
    let devices = devices.into_iter().filter_map(|(name, results)| device(name, &results, host));
    let mut devices: Vec<Device> = devices.collect();
    devices.sort_by(|a, b| b.best.whole.rate.total_cmp(&a.best.whole.rate));
    Matrix {
        title,
        cases: total(results[0]),
        cells: results.len(),
        has_host: host.is_some(),
        devices,
    }
}

fn device<'a>(
    name: String,
    results: &[&'a TestResult],
    host: Option<&TestResult>,
) -> Option<Device<'a>> {
    let place = |result: &TestResult| (axis(result, BATCH), axis(result, WORK_GROUP));
    let cells: BTreeMap<_, _> = results.iter().map(|&result| (place(result), result)).collect();
    let (batches, work_groups): (BTreeSet<Axis>, BTreeSet<Axis>) = cells.keys().cloned().unzip();
    let row = |batch: Axis| {
        let at = |group: &Axis| cells.get(&(batch.clone(), group.clone())).map(|r| cell(r, host));
        (batch.1.clone(), work_groups.iter().map(at).collect())
    };
    let top = |rate: fn(&TestResult) -> f64| results.iter().map(|r| rate(r)).fold(0.0, f64::max);
    Some(Device {
        name,
        top_rates: TopRates { whole: top(rate), kernel: top(kernel_rate) },
        best: cell(best(results.iter().copied())?, host),
        rows: batches.into_iter().map(row).collect(),
        work_groups: work_groups.into_iter().map(|group| group.1).collect(),
    })
}

fn cell<'a>(result: &'a TestResult, host: Option<&TestResult>) -> Cell<'a> {
    let timing = result.timing.clone().unwrap_or_default();
    let Timing { translate_s, compile_s, upload_s, kernel_s, download_s, .. } = timing;
    let build_s = translate_s + compile_s;
    let rest_s = (result.time_s - build_s - upload_s - kernel_s - download_s).max(0.0);
    let speed = |rate: fn(&TestResult) -> f64| Speed {
        rate: rate(result),
        over_host: host.map(|host| rate(result) / rate(host)).filter(|ratio| ratio.is_normal()),
    };
    Cell {
        name: &result.name,
        state: result.state,
        ran_on: result.device.as_ref().map_or("", |device| &device.name),
        work_group: axis(result, WORK_GROUP).1,
        batch: axis(result, BATCH).1,
        time_s: result.time_s,
        whole: speed(rate),
        kernel: speed(kernel_rate),
        split: [build_s, upload_s, kernel_s, download_s, rest_s],
    }
}

fn best<'a>(results: impl Iterator<Item = &'a TestResult>) -> Option<&'a TestResult> {
    let passed = |result: &TestResult| result.state == State::Success;
    results.max_by(|a, b| passed(a).cmp(&passed(b)).then(rate(a).total_cmp(&rate(b))))
}

fn axis(result: &TestResult, criterion: &str) -> Axis {
    let text = result.criteria.get(criterion).map_or("auto".into(), ToString::to_string);
    (text.parse().unwrap_or(u64::MAX), text)
}

fn total(result: &TestResult) -> u64 {
    result.cases.as_ref().map_or(0, |cases| cases.total)
}

fn rate(result: &TestResult) -> f64 {
    cases_a_second(result, result.time_s)
}

fn kernel_rate(result: &TestResult) -> f64 {
    cases_a_second(result, result.timing.as_ref().map_or(0.0, |timing| timing.kernel_s))
}

fn cases_a_second(result: &TestResult, seconds: f64) -> f64 {
    if seconds > 0.0 { total(result) as f64 / seconds } else { 0.0 }
}
