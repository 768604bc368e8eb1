//! The speed benchmark: `cargo bench --bench speed -- --help`.
//!
//! It drives a gpubench binary as a user would, with the repository as its working folder. The
//! executable can therefore be copied to a machine that has gcc and clang but no cargo.

mod latency;
mod memory;
mod programs;
mod runner;
mod subject;
mod throughput;
mod untuned;
mod workloads;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use runner::Bench;

#[derive(Parser)]
#[command(after_help = "Example:\n  cargo bench --bench speed -- --devices host --scale 0.02")]
struct Options {
    /// What to measure
    #[arg(value_enum, default_value = "programs")]
    modes: Vec<Mode>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_gpubench"))]
    gpubench: PathBuf,
    /// Folders of test-expressions/benchmarks, or of test-expressions/untuned [default: all]
    #[arg(long, value_delimiter = ',')]
    programs: Vec<String>,
    /// The devices to measure; a mode that needs one takes the last
    #[arg(long, value_delimiter = ',', default_value = "host,gpu")]
    devices: Vec<String>,
    /// Multiplies every number of cases
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Passed on to `gpubench run`, such as work_group=64
    #[arg(long, value_name = "CRITERION=VALUE")]
    set: Vec<String>,
    /// Keeps suites, case files and caches in this folder, and reuses them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Cases/s of the ten programs, against gcc -O3 looping on every core
    Programs,
    /// The cell's time for 100 million generated 12-argument cases, against the CPU
    Decision,
    /// The whole process, for 100 million 12-argument cases from a text file
    TextFile,
    /// The whole process, for all 2^32 inputs of a small function against a reference
    Exhaustive,
    /// The first run of programs of 1,000 and 10,000 lines
    FirstRun,
    /// `auto` against the best fixed device, from 10 to 10^9 cases
    Auto,
    /// Peak memory with 10^9 generated cases, and with a 10 GB file
    Memory,
    /// `host` against one process per case
    Processes,
    /// `native` against xargs -P
    Native,
    /// A warm run of 10 cases, bank commit included
    Warm,
    /// Three programs that nothing was tuned to, through `run` and `record`
    Untuned,
    /// How far calibrated workloads are from the time asked
    Workloads,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let folder = std::path::absolute(options.keep.as_deref().unwrap_or(scratch.path()))?;
    fs::create_dir_all(&folder)?;
    let bench = Bench::new(options, folder)?;
    println!("{} cores, scale {}", bench.cores, bench.options.scale);
    for mode in &bench.options.modes {
        println!();
        match mode {
            Mode::Programs => programs::measure(&bench),
            Mode::Decision => throughput::decision(&bench),
            Mode::TextFile => throughput::text_file(&bench),
            Mode::Exhaustive => throughput::exhaustive(&bench),
            Mode::FirstRun => latency::first_run(&bench),
            Mode::Auto => latency::auto(&bench),
            Mode::Memory => memory::measure(&bench),
            Mode::Processes => throughput::processes(&bench),
            Mode::Native => throughput::native(&bench),
            Mode::Warm => latency::warm(&bench),
            Mode::Untuned => untuned::measure(&bench),
            Mode::Workloads => workloads::measure(&bench),
        }?;
    }
    Ok(())
}
