//! Converts the banks and archives of PCVS.

mod archive;
mod record;
mod repository;

use std::path::Path;

use anyhow::{Result, ensure};

use super::paths::series_name;
use super::run::{Run, count};
use super::store::{Bank, Series};
use super::transfer::Moved;
use super::tree;
use record::PcvsRun;

pub fn import_archive(bank: &Bank, file: &Path, project: Option<&str>) -> Result<Moved> {
    let mut moved = Moved::new();
    store(bank, [archive::read(file)], project, &mut moved)?;
    Ok(moved)
}

pub fn import_bank(bank: &Bank, path: &Path, project: Option<&str>) -> Result<Moved> {
    let source = super::store::open_bare(path)?;
    let mut moved = Moved::new();
    for branch in repository::branches(&source)? {
        store(bank, repository::runs(&source, &branch)?, project, &mut moved)?;
    }
    ensure!(!moved.is_empty(), "it holds no runs");
    Ok(moved)
}

/// Stores the runs of one series, oldest first, less those that were imported before. The series
/// gains all of them or, on an error, none.
fn store(
    bank: &Bank,
    runs: impl IntoIterator<Item = Result<PcvsRun>>,
    project: Option<&str>,
    moved: &mut Moved,
) -> Result<()> {
    let mut known: Option<Vec<Run>> = None;
    let mut last: Option<Run> = None;
    for run in runs {
        let (info, results) = run?.convert(project)?;
        let series = series_name(&info);
        moved.entry(series.clone()).or_default();
        let known = match &mut known {
            Some(known) => known,
            None => known.insert(runs_of(bank, &series)?),
        };
        let counts = count(results.iter().map(|result| result.state));
        let identity = (info.started, info.time_s, &counts);
        if known.iter().any(|run| (run.info.started, run.info.time_s, &run.counts) == identity) {
            continue;
        }
        // Runs older than the series' last start a line of their own, which keeps them in order.
        let tip = bank.load_tip(&series)?.filter(|tip| tip.info.started <= info.started);
        let parent = last.take().or(tip);
        let encoded = tree::encode(&info, &results, parent.as_ref().map(|p| p.objects.tests))?;
        last = bank.load(&series, bank.write_run(&info, &encoded, parent.as_ref())?)?;
    }
    if let Some(last) = last {
        *moved.entry(last.series.clone()).or_default() += bank.merge(&last.series, last.id)?;
        bank.tidy();
    }
    Ok(())
}

fn runs_of(bank: &Bank, name: &str) -> Result<Vec<Run>> {
    let series: Option<Series> = bank.series()?.into_iter().find(|series| series.name == name);
    series.iter().flat_map(|series| bank.runs(series)).collect()
}
