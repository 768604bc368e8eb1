//! Times generated jobs through `gpubench run`, exactly as a user will run them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::results::{Phase, RunInfo, State, TestResult};

#[derive(Deserialize)]
pub(super) struct Round {
    pub run: RunInfo,
    results: Vec<TestResult>,
}

impl Round {
    /// Runs one job at a time, so that they do not slow each other. All must pass.
    pub fn run(suite: &Path, pattern: &str) -> Result<Self> {
        let json = suite.with_extension("json");
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--no-bank", "-q", "-j", "1", "-k", pattern]).arg(suite);
        command.arg("-o").arg(suite.with_extension("out")).arg("--json").arg(&json);
        let output = command.output()?;
        let round = fs::read(json).ok().and_then(|text| serde_json::from_slice::<Self>(&text).ok());
        let failed = round.iter().flat_map(|round| &round.results).filter(|r| r.state.fails_run());
        if let Some(first) = failed.min_by_key(|result| result.state == State::ErrDep) {
            let case = first.cases.iter().flat_map(|cases| &cases.failures).next();
            let printed =
                case.and_then(|case| case.actual.stdout.as_ref()).unwrap_or(&first.output);
            bail!("cannot time {}: {}\n{}", first.expression, first.reason, printed.trim_end());
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        round.filter(|_| output.status.success()).with_context(|| format!("cannot time: {errors}"))
    }

    /// The job that ran this Test Expression's program, and its seconds less builds and set-up.
    pub fn timed(&self, expression: &str) -> Result<(&TestResult, f64)> {
        let is_own =
            |result: &&TestResult| result.phase == Phase::Run && result.name.contains(expression);
        let result = self.results.iter().find(is_own);
        let result = result.with_context(|| format!("{expression} did not run"))?;
        let seconds = match &result.timing {
            Some(timing) if timing.busy_s > 0.0 => timing.busy_s,
            Some(timing) => timing.native_s,
            None => result.time_s,
        };
        Ok((result, seconds))
    }
}
