//! The ten programs against the in-process baseline.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::runner::Bench;
use crate::subject::Subject;

/// Each has cases for about 0.1 s on a large GPU, or as many as fit in a file of 2 GB.
const PROGRAMS: [(&str, u64); 10] = [
    ("altitude", 1_000_000_000),
    ("substitute", 14_000_000),
    ("fft", 8_000_000),
    ("idct", 200_000_000),
    ("autocorrelation", 27_000_000),
    ("viterbi", 16_000_000),
    ("brake", 12_000_000),
    ("quicksort", 6_000_000),
    ("scheduler", 8_000_000),
    ("jsmn", 12_000_000),
];
/// `host` gets this much fewer generated cases, which still take it seconds.
const HOST_SHARE: u64 = 10;

/// A device's speed-up over the baseline, for each program.
type Ratios<'a> = Vec<(&'a str, f64)>;

pub fn measure(bench: &Bench) -> Result<()> {
    let chosen = bench.chosen(&PROGRAMS.map(|(name, _)| name))?;
    let subjects: Vec<_> = PROGRAMS
        .into_par_iter()
        .filter(|(name, _)| chosen.contains(name))
        .map(|(name, count)| Ok((build_and_warm(bench, name)?, bench.scaled(count))))
        .collect::<Result<_>>()?;

    println!("Rates are in million cases/s. `busy` is a device's time with its transfers; `cell`");
    println!("is all of the cell. `host` is compared with gcc, others with the faster of the two.");
    println!(
        "{:16}{:8}{:>11}{:>10}{:>8}{:>9}{:>9}{:>9}{:>9}{:>9}",
        "program",
        "device",
        "cases",
        "rate",
        "ratio",
        "busy s",
        "kernel s",
        "upload s",
        "cell s",
        "native"
    );
    let mut devices: Vec<_> = bench.options.devices.iter().map(|d| (&**d, Ratios::new())).collect();
    devices.sort_by_key(|(device, _)| *device != "host");
    let mut all_ran = true;
    for (subject, count) in &subjects {
        if let Err(error) = measure_program(bench, subject, *count, &mut devices) {
            println!("{:16}FAILED: {error:#}", subject.name);
            all_ran = false;
        }
    }
    for (device, ratios) in &devices {
        summarise(device, ratios);
    }
    ensure!(all_ran, "some programs failed, and the summary leaves them out");
    Ok(())
}

fn build_and_warm<'a>(bench: &'a Bench, name: &'a str) -> Result<Subject<'a>> {
    let subject = Subject::build(bench, name)?;
    let small = subject.suite(1000)?;
    for device in &bench.options.devices {
        // What fails here fails again, and is reported, when it is measured.
        let _ = bench.run(&small, device);
    }
    Ok(subject)
}

fn measure_program<'a>(
    bench: &Bench,
    subject: &Subject<'a>,
    count: u64,
    devices: &mut [(&str, Ratios<'a>)],
) -> Result<()> {
    let mut baseline = subject.baseline_rate(count)?;
    println!("{:16}{:19}{:>10.2}", subject.name, "gcc", baseline / 1e6);
    let suite = subject.suite(count)?;
    for (device, ratios) in devices {
        let run = match *device {
            "host" if subject.is_generated() => {
                bench.run(&subject.suite(count.div_ceil(HOST_SHARE))?, device)?
            }
            "host" => bench.run(&suite, device)?,
            _ => bench.run_warm(&suite, device)?,
        };
        ensure!(run.cases.output_checked == run.cases.total, "some outputs went unchecked");
        let rate = run.cases_per(run.timing.busy_s);
        println!(
            "{:16}{device:8}{:>11}{:>10.2}{:>8.2}{:>9.3}{:>9.3}{:>9.3}{:>9.3}{:>9}",
            "",
            run.cases.total,
            rate / 1e6,
            rate / baseline,
            run.timing.busy_s,
            run.timing.kernel_s,
            run.timing.upload_s,
            run.time_s,
            run.cases.on_native
        );
        ratios.push((subject.name, rate / baseline));
        if *device == "host" {
            baseline = baseline.max(rate);
        }
    }
    Ok(())
}

fn summarise(device: &str, ratios: &Ratios) {
    let Some((name, worst)) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let mean = ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64;
    println!(
        "{device}: geometric mean of {} programs {:.2}x, worst {worst:.2}x ({name})",
        ratios.len(),
        mean.exp()
    );
}
