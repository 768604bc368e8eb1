//! A run as PCVS records it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::results::{CriterionValue, Metric, Phase, RunInfo, State, TestResult};

/// State names by number, up to PCVS 0.7.
const OLD_STATES: &[&str] =
    &["WAITING", "IN_PROGRESS", "SUCCESS", "FAILURE", "ERR_DEP", "ERR_OTHER", "EXECUTED"];
const NEW_STATES: &[&str] = &[
    "WAITING",
    "IN_PROGRESS",
    "EXECUTED",
    "SUCCESS",
    "FAILURE",
    "SOFT_TIMEOUT",
    "HARD_TIMEOUT",
    "ERR_DEP",
    "ERR_OTHER",
];

pub struct PcvsRun {
    pub project: String,
    /// Only PCVS up to 0.8 tells its profiles apart.
    pub profile_hash: Option<String>,
    pub started: Timestamp,
    pub message: String,
    /// How many jobs PCVS says have each state, by its name.
    pub counts: BTreeMap<String, usize>,
    pub jobs: Vec<Job>,
}

#[derive(Deserialize)]
pub struct Job {
    pub id: Identity,
    exec: Option<String>,
    pub result: Verdict,
    #[serde(default)]
    data: Data,
}

#[derive(Deserialize)]
pub struct Identity {
    pub fq_name: String,
    label: Option<String>,
    subtree: Option<String>,
    te_name: Option<String>,
    suffix: Option<String>,
    comb: Option<BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
pub struct Verdict {
    rc: Option<i32>,
    state: usize,
    time: Option<f64>,
    pub output: Option<Output>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Output {
    Base64(String),
    Located {
        raw: Option<String>,
        #[serde(default)]
        file: Option<String>,
        #[serde(default)]
        offset: i64,
        #[serde(default)]
        length: usize,
    },
}

#[derive(Default, Deserialize)]
struct Data {
    tags: Option<Vec<String>>,
    metrics: Option<BTreeMap<String, Value>>,
    artifacts: Option<BTreeMap<String, Value>>,
}

impl PcvsRun {
    pub fn convert(mut self, project: Option<&str>) -> Result<(RunInfo, Vec<TestResult>)> {
        let states = self.numbering();
        self.jobs.sort_by(|a, b| a.id.fq_name.cmp(&b.id.fq_name));
        let results = self.jobs.into_iter().map(|job| job.convert(states));
        let results = results.collect::<Result<Vec<_>>>()?;
        let info = RunInfo {
            project: project.map_or(self.project, str::to_owned),
            profile: "pcvs".into(),
            profile_hash: self.profile_hash.unwrap_or_else(|| "imported".into()),
            message: self.message,
            started: self.started,
            time_s: results.iter().map(|result| result.time_s).sum(),
            ..RunInfo::default()
        };
        Ok((info, results))
    }

    /// PCVS records no version, but its counts by name fit only one of its two numberings.
    fn numbering(&self) -> &'static [&'static str] {
        let fits = |names: &&[&str]| {
            let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
            for job in &self.jobs {
                *counts.entry(names.get(job.result.state).unwrap_or(&"")).or_default() += 1;
            }
            counts.iter().all(|(&name, count)| self.counts.get(name) == Some(count))
        };
        let looks_new = |job: &Job| job.id.suffix.is_some() || job.result.state >= OLD_STATES.len();
        let by_shape = if self.jobs.iter().any(looks_new) { NEW_STATES } else { OLD_STATES };
        [OLD_STATES, NEW_STATES].into_iter().find(fits).unwrap_or(by_shape)
    }
}

impl Job {
    fn convert(self, states: &[&str]) -> Result<TestResult> {
        let Job { id, exec, result, data } = self;
        let unknown = || format!("{} has the unknown state {}", id.fq_name, result.state);
        let recorded = *states.get(result.state).with_context(unknown)?;
        let state = match recorded {
            "SOFT_TIMEOUT" | "HARD_TIMEOUT" => State::Timeout,
            name => State::ALL.into_iter().find(|s| s.name() == name).unwrap_or(State::ErrOther),
        };
        let remark = format!("{recorded} in PCVS");
        let output = match result.output {
            Some(Output::Base64(raw) | Output::Located { raw: Some(raw), .. }) => {
                BASE64_STANDARD.decode(&raw).unwrap_or_else(|_| raw.into_bytes())
            }
            _ => Vec::new(),
        };
        let tags = data.tags.unwrap_or_default();
        let place = [&id.label, &id.subtree, &id.te_name].into_iter().flatten();
        let place: Vec<&str> =
            place.map(String::as_str).filter(|p| !["", "."].contains(p)).collect();
        Ok(TestResult {
            expression: place.join("/"),
            name: id.fq_name,
            state,
            reason: if state == State::Success { String::new() } else { remark },
            criteria: convert_each(id.comb, |value| CriterionValue::deserialize(value).ok()),
            time_s: result.time.unwrap_or(0.0),
            phase: if tags.iter().any(|tag| tag == "compilation") {
                Phase::Build
            } else {
                Phase::Run
            },
            tags,
            output: String::from_utf8_lossy(&output).into_owned(),
            command: exec.unwrap_or_default().trim().to_owned(),
            exit: result.rc,
            metrics: convert_each(data.metrics, metric),
            // An artifact that the job did not write is left as its path.
            artifacts: convert_each(data.artifacts, |content| {
                content.as_str().filter(|text| BASE64_STANDARD.decode(text).is_ok()).map(Into::into)
            }),
            ..TestResult::default()
        })
    }
}

fn convert_each<T>(
    values: Option<BTreeMap<String, Value>>,
    convert: impl Fn(&Value) -> Option<T>,
) -> BTreeMap<String, T> {
    values
        .into_iter()
        .flatten()
        .filter_map(|(name, value)| Some((name, convert(&value)?)))
        .collect()
}

fn metric(recorded: &Value) -> Option<Metric> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let values = recorded["values"].as_array()?.iter().map(text).collect();
    Some(Metric { values, ..Metric::default() })
}
