//! `bank log`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use super::options::{BankOption, JsonOption, PeriodOptions, write_json};
use super::table::{self, local_time};
use crate::bank::{Run, describe_counts};

/// List runs, the latest first
#[derive(Args)]
#[command(after_help = "Example:\n  gpubench bank log mpich --since 30d")]
pub struct Log {
    /// Only these series or projects
    series: Vec<String>,
    #[command(flatten)]
    bank: BankOption,
    #[command(flatten)]
    period: PeriodOptions,
    #[command(flatten)]
    output: JsonOption,
}

impl Log {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let catalogue = self.bank.catalogue()?;
        let series = catalogue.all_matching(&self.series)?;
        let period = self.period.period();
        let mut runs = catalogue.bank.runs_in(&series, period)?;
        runs.reverse();
        runs.truncate(period.last.unwrap_or(usize::MAX));
        if self.output.json { write_json(out, &runs) } else { write_runs(out, &runs) }
    }
}

pub fn write_runs(out: &mut dyn Write, runs: &[Run]) -> Result<()> {
    let row = |run: &Run| {
        let (started, host) = (local_time(run.info.started), run.info.machine.hostname.clone());
        let message = run.info.message.lines().next().unwrap_or_default().to_owned();
        [run.short_id(), started, run.series.clone(), host, describe_results(run), message]
    };
    let header = ["RUN", "STARTED", "SERIES", "HOST", "RESULTS", "MESSAGE"];
    Ok(table::write_with_header(out, header, runs.iter().map(row))?)
}

pub fn describe_results(run: &Run) -> String {
    describe_counts(&run.counts) + if run.info.partial { " (partial)" } else { "" }
}
