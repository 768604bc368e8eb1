//! How each series stands, in Prometheus's text format.

use std::io::Write;

use anyhow::Result;

use super::diff::Diff;
use super::snapshot::Snapshot;
use super::store::{Bank, Series};
use crate::results::State;
use crate::text::printable;

/// The samples of one metric, which the format wants together.
struct Gauge {
    name: &'static str,
    help: &'static str,
    samples: Vec<(String, f64)>,
}

struct Gauges([Gauge; 9]);

#[derive(Clone, Copy)]
enum Kind {
    Started,
    RunTime,
    Tests,
    Regressions,
    Failing,
    TestTime,
    Cases,
    FailedCases,
    Metric,
}

/// In the order of `Kind`.
const DESCRIPTIONS: [(&str, &str); 9] = [
    ("run_timestamp_seconds", "When the latest run started."),
    ("run_duration_seconds", "How long the latest run took."),
    ("tests", "Tests by their latest state."),
    ("regressions", "Changes for the worse between the last two runs."),
    ("test_failing", "1 if the test's latest state fails a run, else 0."),
    ("test_duration_seconds", "How long the test took."),
    ("test_cases", "Cases in the cell."),
    ("test_failed_cases", "Cases that failed, confirmed or not."),
    ("test_metric", "A metric that the test extracts from its output."),
];

pub fn write(bank: &Bank, series: &[&Series], each_test: bool, out: &mut dyn Write) -> Result<()> {
    let mut gauges =
        Gauges(DESCRIPTIONS.map(|(name, help)| Gauge { name, help, samples: Vec::new() }));
    for series in series {
        let run = &series.latest;
        let labels =
            format!("{},{}", label("project", &run.info.project), label("series", &series.name));
        let snapshot = Snapshot::after(bank, run)?;
        let regressions = Diff::since_previous(bank, run)?.map_or(0, |diff| diff.regressions());
        gauges.add(Kind::Started, &labels, run.info.started.as_second() as f64);
        gauges.add(Kind::RunTime, &labels, run.info.time_s);
        gauges.add(Kind::Regressions, &labels, regressions as f64);
        let counts = snapshot.counts();
        for state in State::ALL {
            let count = counts.get(&state).copied().unwrap_or(0);
            gauges.add(Kind::Tests, &format!("{labels},state=\"{state}\""), count as f64);
        }
        if each_test {
            gauges.add_tests(&labels, &snapshot);
        }
    }
    for Gauge { name, help, samples } in gauges.0.iter().filter(|gauge| !gauge.samples.is_empty()) {
        writeln!(out, "# HELP gpubench_{name} {help}\n# TYPE gpubench_{name} gauge")?;
        for (labels, value) in samples {
            writeln!(out, "gpubench_{name}{{{labels}}} {value}")?;
        }
    }
    Ok(())
}

impl Gauges {
    fn add(&mut self, kind: Kind, labels: &str, value: f64) {
        self.0[kind as usize].samples.push((labels.to_owned(), value));
    }

    fn add_tests(&mut self, labels: &str, snapshot: &Snapshot) {
        for test in &snapshot.tests {
            let labels = format!("{labels},{}", label("test", test.name()));
            let measures = test.outcome.measures();
            self.add(Kind::Failing, &labels, u8::from(test.outcome.state.fails_run()).into());
            self.add(Kind::TestTime, &labels, test.outcome.time_s);
            if let (Some(cases), Some(failed)) = (measures.cases, measures.failed_cases) {
                self.add(Kind::Cases, &labels, cases as f64);
                self.add(Kind::FailedCases, &labels, failed as f64);
            }
            for (metric, reading) in &measures.metrics {
                let labels = format!("{labels},{}", label("metric", metric));
                self.add(Kind::Metric, &labels, reading.value);
            }
        }
    }
}

fn label(name: &str, value: &str) -> String {
    let escaped = printable(value).replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("{name}=\"{escaped}\"")
}
