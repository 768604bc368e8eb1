//! Runs gpubench on a suite, and reads what it measured.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use gpubench::results::{CaseCounts, DeviceInfo, Timing};
use serde::Deserialize;
use serde_json::Value;

use crate::Options;

pub struct Bench {
    pub options: Options,
    pub folder: PathBuf,
    pub cores: usize,
}

/// A folder with a `gpubench.yml` of one cell.
pub struct Suite {
    pub folder: PathBuf,
    /// Deleted with the suite, as such files are large.
    pub cases_file: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Measurement {
    /// From the start of the process to its end.
    #[serde(skip)]
    pub process_s: f64,
    pub time_s: f64,
    pub device: DeviceInfo,
    pub cases: CaseCounts,
    pub timing: Timing,
}

impl Bench {
    pub fn new(mut options: Options, folder: PathBuf) -> Result<Self> {
        options.gpubench = fs::canonicalize(&options.gpubench)
            .with_context(|| format!("no {}; use --gpubench", options.gpubench.display()))?;
        Ok(Bench { options, folder, cores: std::thread::available_parallelism()?.get() })
    }

    pub fn scaled(&self, count: u64) -> u64 {
        ((count as f64 * self.options.scale) as u64).max(1)
    }

    /// Those of a mode's programs that `--programs` names, or else all.
    pub fn chosen(&self, programs: &[&'static str]) -> Result<Vec<&'static str>> {
        let wanted = &self.options.programs;
        if let Some(unknown) = wanted.iter().find(|name| !programs.contains(&name.as_str())) {
            bail!("no program `{unknown}`; there are {}", programs.join(", "));
        }
        let is_wanted = |name: &&str| wanted.is_empty() || wanted.iter().any(|it| it == name);
        Ok(programs.iter().copied().filter(is_wanted).collect())
    }

    pub fn device(&self) -> &str {
        self.options.devices.last().map_or("host", String::as_str)
    }

    pub fn suite(&self, name: &str, expression: Value) -> Result<Suite> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder)?;
        let expressions = serde_json::json!({ "cell": expression });
        fs::write(folder.join("gpubench.yml"), serde_saphyr::to_string(&expressions)?)?;
        Ok(Suite { folder, cases_file: None })
    }

    pub fn gpubench(&self) -> Command {
        let mut command = Command::new(&self.options.gpubench);
        command.env("GPUBENCH_HOME", self.folder.join("home"));
        command
    }

    pub fn run_command(&self, suite: &Suite, device: &str) -> Command {
        let mut command = self.gpubench();
        command.current_dir(&suite.folder).args(["run", ".", "--json", "result.json"]);
        command.args(["--set", &format!("device={device}")]);
        command.args(self.options.set.iter().flat_map(|setting| ["--set", setting]));
        command
    }

    pub fn run(&self, suite: &Suite, device: &str) -> Result<Measurement> {
        suite.measure(&mut self.run_command(suite, device))
    }

    /// The second of two runs.
    pub fn run_warm(&self, suite: &Suite, device: &str) -> Result<Measurement> {
        self.run(suite, device)?;
        self.run(suite, device)
    }

    /// With empty caches, gpubench's and the driver's alike.
    pub fn run_cold(&self, suite: &Suite, device: &str) -> Result<Measurement> {
        let fresh = tempfile::tempdir_in(&self.folder)?;
        suite.measure(&mut self.command_with_caches(suite, device, fresh.path()))
    }

    pub fn command_with_caches(&self, suite: &Suite, device: &str, caches: &Path) -> Command {
        let mut command = self.run_command(suite, device);
        for variable in ["GPUBENCH_HOME", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"] {
            command.env(variable, caches.join(variable));
        }
        command.arg("-o").arg(caches.join("output"));
        command
    }
}

impl Suite {
    fn measure(&self, command: &mut Command) -> Result<Measurement> {
        let (process_s, _) = timed(command)?;
        Ok(Measurement { process_s, ..self.last_result()? })
    }

    fn last_results(&self) -> Result<Vec<Value>> {
        let run: Value = serde_json::from_slice(&fs::read(self.folder.join("result.json"))?)?;
        Ok(Vec::deserialize(&run["results"])?)
    }

    pub fn timed_out(&self) -> bool {
        self.last_results().is_ok_and(|all| all.iter().any(|result| result["state"] == "TIMEOUT"))
    }

    pub fn last_result(&self) -> Result<Measurement> {
        let results = self.last_results()?;
        let cell =
            results.iter().find(|result| result.get("cases").is_some()).context("no cell ran")?;
        let measurement = Measurement::deserialize(cell)?;
        ensure!(measurement.cases.passed == measurement.cases.total, "cases failed: {cell}");
        Ok(measurement)
    }
}

impl Drop for Suite {
    fn drop(&mut self) {
        if let Some(path) = &self.cases_file {
            let _ = fs::remove_file(path);
        }
    }
}

impl Measurement {
    pub fn cases_per(&self, seconds: f64) -> f64 {
        self.cases.total as f64 / seconds
    }
}

/// How long a command took, and what it printed. It must succeed.
pub fn timed(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {}\n{printed}{errors}", output.status);
    Ok((seconds, printed))
}

pub fn in_repository(path: impl AsRef<Path>) -> Result<PathBuf> {
    let path = path.as_ref();
    fs::canonicalize(path)
        .with_context(|| format!("no {}; start in the repository's top folder", path.display()))
}
