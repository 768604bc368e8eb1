//! Whether calibrated workloads run for the time asked.

use anyhow::Result;

use crate::runner::{Bench, Measurement, Suite, timed};

const SECONDS_ASKED: f64 = 5.0;
/// `mc` selects each kernel ten times, and on a GPU that many cycles of the memory kernels alone
/// would outlast the time asked.
const MODELS: [(&str, &str); 5] = [
    ("seq", "--lines 1500"),
    ("seqf", "--lines 2000"),
    ("mc", "--mix non-numerical=35,semi-numerical=35,numerical=30"),
    ("ac", "--lines 1500"),
    ("rex", "--lines 2000"),
];

pub fn measure(bench: &Bench) -> Result<()> {
    println!("Workloads that were asked to take {SECONDS_ASKED} s, less opening and builds");
    for device in &bench.options.devices {
        let wide =
            if device.starts_with("gpu") { bench.scaled(65_536) } else { bench.cores as u64 };
        for cases in [1, wide] {
            measure_models(bench, device, cases)?;
        }
    }
    Ok(())
}

fn measure_models(bench: &Bench, device: &str, cases: u64) -> Result<()> {
    let generate = |arguments: String| {
        let mut command = bench.gpubench();
        command.current_dir(&bench.folder).arg("generate").args(arguments.split(' '));
        timed(command.args(["--no-bank", "--force"]))
    };
    let run = |suite: &Suite| {
        timed(bench.run_command(suite, device).args(["-k", "workload", "--no-bank"]))?;
        suite.last_result()
    };
    let (calibration_s, _) =
        generate(format!("calibrate --device {device} --cases {cases} -o rates"))?;
    println!("{device}, {cases} at a time: calibration took {calibration_s:.0} s");

    let workload = |(model, shape): (&str, &str), more: &str| {
        let time = format!("--seconds {SECONDS_ASKED} --rates rates/rates.json{more}");
        generate(format!("kernels --model {model} {shape} {time} -o {model}"))?;
        run(&Suite { folder: bench.folder.join(model), cases_file: None })
    };
    // A driver builds on one core, so the first runs, which are not timed, go together.
    std::thread::scope(|scope| {
        let runs = MODELS.map(|model| scope.spawn(move || workload(model, "")));
        runs.into_iter().try_for_each(|run| run.join().expect("a run does not panic").map(drop))
    })?;
    for (title, more) in [("rates alone", ""), ("with a trial", " --trial")] {
        print!("{title:>14}:");
        for model in MODELS {
            let Measurement { time_s, timing, .. } = workload(model, more)?;
            let seconds = time_s - timing.open_s - timing.translate_s - timing.compile_s;
            print!("{:>7} {:+5.1}%", model.0, 100.0 * (seconds / SECONDS_ASKED - 1.0));
        }
        println!();
    }
    Ok(())
}
