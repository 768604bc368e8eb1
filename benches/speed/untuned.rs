//! Programs that nothing was tuned to, through `run` and `record` as a user would time them.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::runner::{Bench, in_repository, timed};

const PROGRAMS: [&str; 3] = ["compare", "sudoku", "almanac"];
const FEW_CASES: u64 = 100;
const MANY_CASES: u64 = 2_000_000;
/// A few puzzles of `sudoku` take longer than the default.
const TIMEOUT_S: u64 = 600;

pub fn measure(bench: &Bench) -> Result<()> {
    println!("Whole process in seconds: the first time, and again");
    for name in bench.chosen(&PROGRAMS)? {
        let folder = in_repository(Path::new("test-expressions/untuned").join(name))?;
        let source = folder.join(name).with_extension("c");
        let in_process = bench.folder.join(format!("{name}-loop"));
        let mut build =
            Command::new(in_repository("test-expressions/benchmarks/support/build-loop")?);
        timed(build.arg(&in_process).arg(folder.join("cases.c")).arg(&source))?;
        let program = Program { bench, name, source: &source, in_process: &in_process };
        program.measure(FEW_CASES, &["native", "auto"])?;
        program.measure(bench.scaled(MANY_CASES), &["auto"])?;
    }
    Ok(())
}

struct Program<'a> {
    bench: &'a Bench,
    name: &'a str,
    source: &'a Path,
    /// Linked with its distribution of cases and `loop.c`.
    in_process: &'a Path,
}

impl Program<'_> {
    fn measure(&self, count: u64, more_devices: &[&str]) -> Result<()> {
        let bench = self.bench;
        let expression = json!({"build": {"files": [self.source]}, "run": {"cases": {"file": "cases.jsonl", "timeout": TIMEOUT_S}}});
        let mut suite = bench.suite(&format!("{}-{count}", self.name), expression)?;
        let cases = suite.cases_file.insert(suite.folder.join("cases.jsonl")).clone();
        self.run_in_process("jsonl", count, &cases)?;
        let rate: f64 = self.run_in_process("time", count, "0.3")?.trim().parse()?;
        println!(
            "{}, {count} cases; gcc -O3 loop, from its rate: {:.3}",
            self.name,
            count as f64 / rate
        );

        let devices = bench.options.devices.iter().map(String::as_str);
        for device in more_devices.iter().copied().chain(devices) {
            let [first, run] = [bench.run(&suite, device)?, bench.run(&suite, device)?];
            let record_s = [self.record(&cases, device)?, self.record(&cases, device)?];
            println!(
                "  {device:<8} run {:6.3} {:6.3} ({} busy {:.3}, {} natively); record {:6.3} {:6.3}",
                first.process_s,
                run.process_s,
                run.device.kind,
                run.timing.busy_s,
                run.cases.on_native,
                record_s[0],
                record_s[1]
            );
        }
        Ok(())
    }

    fn run_in_process(&self, mode: &str, count: u64, last: impl AsRef<Path>) -> Result<String> {
        let mut command = Command::new(self.in_process);
        command.env("WORKERS", self.bench.cores.to_string());
        Ok(timed(command.args([mode, &count.to_string()]).arg(last.as_ref()))?.1)
    }

    fn record(&self, cases: &Path, device: &str) -> Result<f64> {
        let scratch = tempfile::tempdir_in(&self.bench.folder)?;
        let mut command = self.bench.gpubench();
        command.arg("record").arg(self.source).arg("--cases").arg(cases);
        command.args(["--timeout", &TIMEOUT_S.to_string()]);
        Ok(timed(
            command.args(["--device", device, "-o"]).arg(scratch.path().join("recorded.jsonl")),
        )?
        .0)
    }
}
