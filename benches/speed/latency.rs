//! How long a user waits: first runs, small runs, and the choice that `auto` makes.

use anyhow::Result;

use crate::runner::{Bench, Suite, timed};
use crate::subject::Subject;

pub fn first_run(bench: &Bench) -> Result<()> {
    println!("First run of a generated program on {}, with empty caches", bench.device());
    for lines in ["1000", "10000"] {
        let suite = Suite { folder: bench.folder.join(format!("rex-{lines}")), cases_file: None };
        let mut generate = bench.gpubench();
        generate.args(["generate", "rex", "--force", "--seed", "1", "--lines", lines, "-o"]);
        timed(generate.arg(&suite.folder))?;
        let run = bench.run_cold(&suite, bench.device())?;
        println!(
            "  {lines:>5} lines: {:.2} s, whole process (translation {:.2} s, build {:.2} s)",
            run.process_s, run.timing.translate_s, run.timing.compile_s
        );
    }
    Ok(())
}

pub fn warm(bench: &Bench) -> Result<()> {
    let suite = Subject::build(bench, "altitude")?.suite_from_file("jsonl", 10)?;
    bench.run(&suite, "auto")?;
    let runs = (0..21).map(|_| Ok(bench.run(&suite, "auto")?.process_s * 1e3));
    let mut times_ms = runs.collect::<Result<Vec<_>>>()?;
    times_ms.sort_by(f64::total_cmp);
    println!(
        "A warm run of 10 cases, banked: median {:.1} ms, from {:.1} to {:.1} ms",
        times_ms[10], times_ms[0], times_ms[20]
    );
    Ok(())
}

pub fn auto(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    let mut fixed = vec!["native", "host", bench.device()];
    fixed.dedup();
    println!("Whole process in seconds, generated 12-argument cases");
    let sizes = [1, 3, 5, 7, 8, 9].map(|exponent| 10_u64.pow(exponent));
    for count in sizes.into_iter().filter(|&count| count <= bench.scaled(1_000_000_000)) {
        let suite = subject.suite(count)?;
        compare(count, "cold", &fixed, |device| Ok(bench.run_cold(&suite, device)?.process_s))?;
        let small = subject.suite(count.min(1000))?;
        let times = compare(count, "warm", &fixed, |device| {
            bench.run(if device == "auto" { &suite } else { &small }, device)?;
            Ok(bench.run(&suite, device)?.process_s)
        })?;
        // The first device is the slowest on many cases. Once far behind, it cannot catch up.
        if times[0] > 0.2 && times[0] > 3.0 * least(&times) {
            fixed.remove(0);
        }
    }
    Ok(())
}

/// Prints one row, and returns the fixed devices' times.
fn compare(
    count: u64,
    caches: &str,
    fixed: &[&str],
    time_on: impl Fn(&str) -> Result<f64>,
) -> Result<Vec<f64>> {
    let times = fixed.iter().map(|device| time_on(device)).collect::<Result<Vec<_>>>()?;
    let (auto, best) = (time_on("auto")?, least(&times));
    let others: Vec<_> = fixed.iter().zip(&times).map(|(d, s)| format!("{d} {s:.3}")).collect();
    println!(
        "{count:>11} {caches}: auto {auto:7.3} {:5.2}x {:+7.0} ms; {}",
        auto / best,
        (auto - best) * 1e3,
        others.join(", ")
    );
    Ok(times)
}

fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}
