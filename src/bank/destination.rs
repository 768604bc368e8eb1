//! The bank as a run sees it.

use anyhow::Result;

use super::history::History;
use super::location::Location;
use super::paths::series_name;
use super::store::Bank;
use super::walk::Walk;
use crate::results::{RunInfo, TestResult};

/// Where a run goes.
///
/// ```no_run
/// # use gpubench::{bank::Destination, results::*};
/// # fn run(mut info: RunInfo, results: Vec<TestResult>) -> anyhow::Result<()> {
/// let bank = Destination::open(Some("mpich@nightly"))?;
/// info.project = bank.project().unwrap_or("first label").into();
/// let history = bank.history(&info)?;
/// // Run the tests.
/// bank.commit(&info, &results)?;
/// for regression in history.regressions(&results)? {
///     println!("{regression}");
/// }
/// # Ok(()) }
/// ```
pub struct Destination {
    bank: Bank,
    project: Option<String>,
}

/// Where a run went.
pub struct Committed {
    pub series: String,
    pub id: String,
}

impl Destination {
    /// Opens `[PROJECT@]BANK`, or the default bank. It fails unless a run could be committed.
    pub fn open(spec: Option<&str>) -> Result<Self> {
        let location = Location::parse(spec)?;
        Ok(Destination { bank: location.open_to_write()?, project: location.project })
    }

    /// The PROJECT, if one was written.
    pub fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    /// The runs so far of the series that `run` will join. Call it before the first test starts:
    /// it reads nothing until asked, and does not see what is committed later. Only the project,
    /// profile, profile hash and machine of `run` matter.
    pub fn history(&self, run: &RunInfo) -> Result<History> {
        let series = series_name(run);
        self.bank.check_writable(Some(&series))?;
        let walk = Walk::new(&series, self.bank.tip(&series)?);
        History::new(&self.bank, walk, &run.machine)
    }

    pub fn commit(&self, run: &RunInfo, results: &[TestResult]) -> Result<Committed> {
        let series = series_name(run);
        let id = self.bank.append(&series, run, results)?.to_string();
        self.bank.tidy();
        Ok(Committed { series, id })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::State;

    #[test]
    fn a_committed_run_is_the_next_run_s_baseline() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let bank = Destination::open(folder.path().join("bank").to_str())?;
        let (run, name) = (RunInfo::default(), String::from("suite/a"));
        let passed = TestResult { name, state: State::Success, ..TestResult::default() };
        bank.commit(&run, std::slice::from_ref(&passed))?;
        let failed = TestResult { state: State::Failure, reason: "exit 1".into(), ..passed };
        let regressions = bank.history(&run)?.regressions(&[failed])?;
        assert_eq!(
            regressions[0].to_string(),
            "newly failing: suite/a: FAILURE, was SUCCESS: exit 1"
        );
        Ok(())
    }
}
