//! Cases per second, of whole cells and whole processes.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::json;

use crate::runner::{Bench, in_repository, timed};
use crate::subject::Subject;

/// Enough processes to time for about a second.
const PROCESSES_PER_CORE: u64 = 2000;

pub fn decision(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    let count = bench.scaled(100_000_000);
    let suite = subject.suite(count)?;
    let gcc_s = count as f64 / subject.baseline_rate(count)?;
    bench.run(&subject.suite(1000)?, "host")?;
    let host_s = bench.run(&suite, "host")?.time_s;
    let run = bench.run_warm(&suite, bench.device())?;
    let device_s = run.time_s - run.timing.open_s;
    println!("{count} generated 12-argument cases against a reference");
    println!("  gcc -O3 loop, from its rate: {gcc_s:.3} s; host: {host_s:.3} s");
    println!(
        "  {}, less {:.3} s of opening: {device_s:.3} s, {:.1}x the faster of those",
        run.device.name,
        run.timing.open_s,
        gcc_s.min(host_s) / device_s
    );
    Ok(())
}

pub fn text_file(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    let count = bench.scaled(100_000_000);
    println!("{count} 12-argument cases from a file on {}, whole process", bench.device());
    for (form, check) in [("words", "against a reference"), ("csv", "with expected outputs")] {
        let suite = subject.suite_from_file(form, count)?;
        let bytes = fs::metadata(suite.folder.join(format!("cases.{form}")))?.len();
        let run = bench.run_warm(&suite, bench.device())?;
        println!(
            "  {form} {check}, {:.2} GB: {:.3} s, {:.1} million cases/s (device busy {:.3} s)",
            bytes as f64 / 1e9,
            run.process_s,
            run.cases_per(run.process_s) / 1e6,
            run.timing.busy_s
        );
    }
    Ok(())
}

pub fn exhaustive(bench: &Bench) -> Result<()> {
    let sources = in_repository("benches/speed/isqrt")?;
    let last = bench.scaled(1 << 32).min(1 << 32) - 1;
    let expression = json!({
        "build": {"files": [sources.join("digits.c")]},
        "run": {"cases": {"generate": {"args": [{"from": 0, "to": last}]}}},
        "validate": {"strict_device": true, "reference": {"files": [sources.join("bisection.c")]}},
    });
    let run = bench.run_warm(&bench.suite("isqrt", expression)?, bench.device())?;
    println!(
        "{} inputs of isqrt against a reference on {}: {:.3} s, whole process (busy {:.3} s)",
        run.cases.total, run.device.name, run.process_s, run.timing.busy_s
    );
    Ok(())
}

pub fn processes(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    let run = bench.run_warm(&subject.suite_from_file("csv", bench.scaled(1_000_000))?, "host")?;
    let (rate, xargs) = (run.cases_per(run.process_s), xargs_rate(bench, &subject)?);
    println!(
        "{} small cases on host, whole process: {:.3} s, {:.0}x one process per case ({xargs:.0}/s)",
        run.cases.total,
        run.process_s,
        rate / xargs
    );
    Ok(())
}

pub fn native(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    let suite = subject.suite_from_file("csv", PROCESSES_PER_CORE * bench.cores as u64)?;
    let run = bench.run_warm(&suite, "native")?;
    let (rate, xargs) = (run.cases_per(run.process_s), xargs_rate(bench, &subject)?);
    println!("native: {rate:.0} cases/s; xargs -P: {xargs:.0} cases/s; {:.2}x", rate / xargs);
    Ok(())
}

/// Cases/s of one process per case on every core, with the output thrown away unchecked.
fn xargs_rate(bench: &Bench, subject: &Subject) -> Result<f64> {
    let count = PROCESSES_PER_CORE * bench.cores as u64;
    let suite = subject.suite_from_file("words", count)?;
    let binary = suite.folder.join("program");
    timed(
        Command::new("cc").args(["-O2", "-std=gnu17", "-o"]).arg(&binary).args(subject.sources()),
    )?;
    let mut xargs = Command::new("xargs");
    xargs.args(["-L1", "-P", &bench.cores.to_string()]).arg(binary);
    xargs.stdin(File::open(suite.folder.join("cases.words"))?).stdout(Stdio::null());
    Ok(count as f64 / timed(&mut xargs)?.0)
}
