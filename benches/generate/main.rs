//! How fast and how exactly workloads are generated: `cargo bench --bench generate`.
//! It needs GNU time and csmith (Debian: time, csmith).

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const GPUBENCH: &str = env!("CARGO_BIN_EXE_gpubench");
const GENERATORS: [&str; 5] = [
    "rex",
    "kernels --model seq",
    "kernels --model seqf",
    "kernels --model ac",
    "kernels --model rex",
];
const SIZES: [u64; 4] = [5000, 100_000, 1_000_000, 20_000_000];
const CSMITH_TIME: Duration = Duration::from_secs(5);

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    println!("{} cores", std::thread::available_parallelism()?);
    println!("{:22}{:>10}{:>9}{:>14}{:>9}", "generator", "lines", "error", "lines/s", "peak MB");
    for generator in GENERATORS {
        for lines in SIZES {
            time_generator(scratch.path(), generator, lines)?;
        }
    }
    time_csmith(scratch.path())
}

fn time_generator(scratch: &Path, generator: &str, asked: u64) -> Result<()> {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", "-o", "peak", GPUBENCH]);
    let start = Instant::now();
    run(&mut command, scratch, &format!("generate {generator} --lines {asked} -o timed"))?;
    let seconds = start.elapsed().as_secs_f64();

    let lines = count_lines(&scratch.join("timed"))? as f64;
    fs::remove_dir_all(scratch.join("timed"))?;
    let peak_kb: f64 = fs::read_to_string(scratch.join("peak"))?.trim().parse()?;
    let error = 100.0 * (lines / asked as f64 - 1.0);
    let (rate, peak_mb) = (lines / seconds, peak_kb / 1024.0);
    println!("{generator:22}{asked:>10}{error:>8.2}%{rate:>14.0}{peak_mb:>9.1}");
    Ok(())
}

fn count_lines(folder: &Path) -> Result<usize> {
    let mut lines = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "c" || extension == "h") {
            lines += memchr::memchr_iter(b'\n', &fs::read(path)?).count();
        }
    }
    Ok(lines)
}

fn time_csmith(scratch: &Path) -> Result<()> {
    let (start, mut lines) = (Instant::now(), 0);
    for seed in (1..).take_while(|_| start.elapsed() < CSMITH_TIME) {
        let program = run(&mut Command::new("csmith"), scratch, &format!("--seed {seed}"))?;
        lines += program.lines().count();
    }
    let rate = lines as f64 / start.elapsed().as_secs_f64();
    println!("{:22}{lines:>10}{rate:>23.0}", "csmith, on one core");
    Ok(())
}

fn run(command: &mut Command, scratch: &Path, arguments: &str) -> Result<String> {
    command
        .args(arguments.split(' '))
        .current_dir(scratch)
        .env("GPUBENCH_HOME", scratch.join("home"));
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {}\n{printed}{errors}", output.status);
    Ok(printed)
}
