//! `generate kernels` and `generate calibrate`.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};

use super::Output;
use crate::bank::Destination;
use crate::cell::DeviceChoice;
use crate::generate::kernels::{
    self, Conditions, Footprint, Library, Mix, Model, Options, Rates, Summary,
};
use crate::generate::{MAX_CASES, MAX_LINES, MIN_LINES, Shares};
use crate::text::{counted, printable};

const RATES_FILE: &str = "rates.json";
/// A job's default time limit is an hour.
const MAX_SECONDS: f64 = 1800.0;

/// A workload of self-checking kernels, in a given mix, size and run time
#[derive(Args)]
#[command(
    mut_arg("output", |output| output.required(false).required_unless_present("list")),
    after_help = "\
Examples:
  gpubench generate kernels --model seqf --lines 10000 --seed 1 -o workload
  gpubench generate kernels --model mc --mix numerical=70,B21101=30 --seconds 5 -o timed
  gpubench generate kernels --list"
)]
pub struct Arguments {
    /// The structure of the program
    #[arg(long, value_name = "M", default_value = "seqf")]
    model: Model,
    /// The size of the program
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(MIN_LINES..=MAX_LINES))]
    lines: Option<u64>,
    /// The same seed gives the same bytes, given the same rates
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Run for this long on the device; calibrates and makes a trial first, unless --rates is given
    #[arg(long, value_name = "T", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// The rates.json of an earlier calibration, which also gives its device, cases and memory
    #[arg(long, value_name = "FILE", requires = "seconds", conflicts_with_all = ["device", "cases", "memory"])]
    rates: Option<PathBuf>,
    /// With --rates, also build and time this workload on the device, and correct its length
    #[arg(long, requires = "rates")]
    trial: bool,
    /// List the kernels instead
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    output: Option<Output>,
}

/// Measure each kernel's rate on a device, and bank the rates as metrics
#[derive(Args)]
#[command(after_help = "\
Example:
  gpubench generate calibrate --device host -o rates
  gpubench generate kernels --lines 5000 --seconds 10 --rates rates/rates.json --trial -o workload")]
#[command(mut_arg("output", |output| output.required(false)))]
pub struct CalibrateArguments {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    output: Option<Output>,
}

#[derive(Args)]
struct Common {
    /// Shares of kernels, by code, first digits or group [default: all that run on devices, alike]
    #[arg(long, value_name = "NAME=SHARE,...")]
    mix: Option<Shares<String>>,
    /// Add the kernels in this folder
    #[arg(long, value_name = "DIR")]
    kernels: Vec<PathBuf>,
    /// The footprint of the memory and disk kernels, from 1K to 1G
    #[arg(long, value_name = "SIZE", default_value = "16K")]
    memory: Footprint,
    /// How many cases run the workload at a time, each on other data
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=MAX_CASES))]
    cases: u64,
    /// The device to calibrate on [default: native]
    #[arg(long, value_name = "D")]
    device: Option<DeviceChoice>,
    /// The bank that gets the rates
    #[arg(short, long, value_name = "[PROJECT@]BANK")]
    bank: Option<String>,
    /// Do not bank the rates
    #[arg(long, conflicts_with = "bank")]
    no_bank: bool,
}

impl Arguments {
    pub fn run(self) -> Result<String> {
        let library = Library::load(&self.common.kernels)?;
        let (false, Some(output)) = (self.list, &self.output) else { return list(&library) };
        let folder = output.folder()?;
        let mix = Mix::new(&library, self.common.mix.as_ref())?;
        let lines = match (self.lines, self.model) {
            (None, Model::Mc) => 0,
            (lines, _) => lines.context("give the size with --lines N")?,
        };
        ensure!(
            self.seconds.is_some() || (self.common.device.is_none() && self.common.bank.is_none()),
            "--device and --bank are for calibrating, which needs --seconds"
        );

        let mut report = String::new();
        let mut rates = match (&self.rates, self.seconds) {
            (Some(path), _) => Some(Rates::read(path)?),
            (None, Some(_)) => Some(self.common.calibrate(&mix, &mut report)?),
            (None, None) => None,
        };
        let conditions = rates.as_ref().map_or(self.common.conditions(), |r| r.conditions.clone());
        check_conditions(&mix, &conditions)?;
        let Arguments { model, seed, seconds, .. } = self;
        let (mix, conditions) = (&mix, &conditions);
        let options = Options { model, mix, lines, seed, conditions, rates: None, seconds };
        if let Some(rates) = rates.as_mut().filter(|_| self.trial || self.rates.is_none()) {
            let _ =
                writeln!(io::stderr(), "Trying the workload on {}", printable(&conditions.device));
            rates.slowdown = None;
            let slowdown = kernels::measure_slowdown(&Options { rates: Some(rates), ..options })?;
            rates.slowdown = Some(slowdown);
            writeln!(report, "A trial took {slowdown:.2} times as long as the rates predict")?;
        }
        let rates = rates.as_ref();
        let options = Options { rates, ..options };
        let summary = folder.fill(|path| {
            if let Some(rates) = rates {
                fs::write(path.join(RATES_FILE), rates.to_json()?)?;
            }
            kernels::generate(&options, path)
        })?;
        describe(&mut report, &options, &summary)?;
        writeln!(report, "Wrote {} lines to {}", summary.lines, output.output.display())?;
        Ok(report)
    }
}

impl CalibrateArguments {
    pub fn run(self) -> Result<String> {
        let library = Library::load(&self.common.kernels)?;
        let mix = Mix::new(&library, self.common.mix.as_ref())?;
        let folder = self.output.as_ref().map(Output::folder).transpose()?;
        let mut banked = String::new();
        let rates = self.common.calibrate(&mix, &mut banked)?;
        if let Some(folder) = folder {
            folder.fill(|path| Ok(fs::write(path.join(RATES_FILE), rates.to_json()?)?))?;
        }
        let mut report = format!("kernel {:>12}\n", "cycles/s");
        for (kernel, _) in &mix.kernels {
            let rate = rates.cycles_per_s[&kernel.code];
            writeln!(report, "{} {rate:>12}  {}", kernel.code, kernel.title)?;
        }
        Ok(report + &banked)
    }
}

impl Common {
    fn conditions(&self) -> Conditions {
        let device = self.device.as_ref().unwrap_or(&DeviceChoice::Native).to_string();
        Conditions { device, cases: self.cases, memory: self.memory }
    }

    fn calibrate(&self, mix: &Mix, report: &mut String) -> Result<Rates> {
        let conditions = self.conditions();
        ensure!(self.device != Some(DeviceChoice::Auto), "rates belong to one device, not `auto`");
        check_conditions(mix, &conditions)?;
        let bank = (!self.no_bank).then(|| Destination::open(self.bank.as_deref())).transpose()?;
        let kernels = counted(mix.kernels.len() as u64, "kernel");
        let _ =
            writeln!(io::stderr(), "Calibrating {kernels} on {}", printable(&conditions.device));
        let mut calibration = kernels::calibrate(mix, &conditions)?;
        if let Some(bank) = bank {
            writeln!(report, "Banked the rates in {}", calibration.bank(&bank)?.series)?;
        }
        Ok(calibration.rates)
    }
}

fn check_conditions(mix: &Mix, conditions: &Conditions) -> Result<()> {
    match mix.native_only() {
        Some(kernel) if conditions.device != "native" || conditions.cases != 1 => {
            bail!(
                "{} runs only natively, as one process: leave out --device and --cases",
                kernel.code
            )
        }
        _ => Ok(()),
    }
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number of seconds from 0.01 to {MAX_SECONDS}"))
}

fn list(library: &Library) -> Result<String> {
    let mut report = String::new();
    for kernel in library.kernels() {
        let place = if kernel.runs_on_devices() { "any device" } else { "native" };
        writeln!(report, "{}  {:<14}  {place:<10}  {}", kernel.code, kernel.group(), kernel.title)?;
    }
    Ok(report)
}

fn describe(report: &mut String, options: &Options, summary: &Summary) -> Result<()> {
    let total: u64 = summary.counts.iter().sum();
    writeln!(report, "kernel {:>7} {:>9} {:>8}", "asked", "achieved", "count")?;
    for ((kernel, asked), &count) in options.mix.kernels.iter().zip(&summary.counts) {
        let (asked, achieved) = (100.0 * asked, 100.0 * count as f64 / total as f64);
        let (code, title) = (&kernel.code, &kernel.title);
        writeln!(report, "{code} {asked:>6.2}% {achieved:>8.2}% {count:>8}  {title}")?;
    }
    writeln!(report, "Mix error: {:.2}%", 100.0 * summary.mix_error)?;
    if let Some(seconds) = summary.expected_s {
        writeln!(report, "Expected run time on {}: {seconds:.2} s", options.conditions.device)?;
    }
    if options.rates.is_some_and(|rates| rates.slowdown.is_none()) {
        writeln!(report, "note: that time is an estimate from the rates; --trial measures it")?;
    }
    if options.model == Model::Mc && options.lines > 0 {
        writeln!(report, "note: `mc` has each kernel once, so --lines has no effect")?;
    }
    Ok(())
}
