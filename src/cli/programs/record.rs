//! `gpubench record`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::Sources;
use crate::cases::CasesSpec;
use crate::cell::{self, Cell, DeviceChoice, Limit, Progress, Recorded, Size, Subject, Validation};
use crate::cli::{TESTS_FAILED, time_limit};
use crate::files::{ResultFile, Scratch};
use crate::results::CaseFailure;
use crate::text::printable;

const BAR_STEPS: u64 = 1000;

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    sources: Sources,
    /// The cases: JSONL, CSV, TSV, or a line of arguments each
    #[arg(long, value_name = "FILE")]
    cases: PathBuf,
    /// gpu, gpu:N, opencl, opencl:TEXT, host, native or auto
    #[arg(long, default_value = "native")]
    device: DeviceChoice,
    /// How many cases that ran on a device are also run natively, or `all`
    #[arg(long, value_name = "N", default_value = "64")]
    audit: Limit,
    /// The time that one native case may take [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    timeout: Option<f64>,
    /// The cases file to write
    #[arg(short, long, value_name = "OUT.jsonl")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Record {
    /// Ends the process itself. A driver may still be at work on another thread, and would crash
    /// if its exit handlers ran.
    pub fn run(self) -> ! {
        let status = self.write().unwrap_or_else(|error| crate::cli::report(&error));
        // SAFETY: nothing is buffered, and the temporary files are gone.
        unsafe { libc::_exit(status.into()) }
    }

    fn write(&self) -> Result<u8> {
        self.check_vacant()?;
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let build_dir = Scratch::private()?;
        let cell = self.cell(build_dir.path())?;

        // Kept apart, so that a fault of the cases is not reported as one of the file.
        let mut outcome = Ok(Recorded::default());
        let written = ResultFile::check(&self.output)?.write(|out| {
            outcome = record_with_bar(&cell, out, &signal);
            let is_sound = outcome.as_ref().is_ok_and(|it| it.disagreement.is_none());
            ensure!(is_sound && signal.load(Ordering::Relaxed) == 0, "the recording is void");
            self.check_vacant()
        });
        if let signal @ 1.. = signal.load(Ordering::Relaxed) {
            return Ok(128 + signal as u8);
        }
        let Recorded { total, on_native, notes, disagreement } = outcome?;
        notes.iter().for_each(|note| tell(&format!("note: {note}")));
        if let Some(failure) = disagreement {
            tell(&format!("error: {}", describe(&failure)));
            return Ok(TESTS_FAILED);
        }
        written?;
        let shown = self.output.display();
        tell(&format!("recorded {total} cases in {shown}, {on_native} of them natively"));
        Ok(0)
    }

    fn check_vacant(&self) -> Result<()> {
        let shown = self.output.display();
        ensure!(self.force || !self.output.is_file(), "{shown} exists; use --force to replace it");
        Ok(())
    }

    fn cell(&self, build_dir: &Path) -> Result<Cell> {
        let subject = Subject {
            program: self.sources.program()?,
            reference: None,
            function: None,
            cases: CasesSpec { timeout: self.timeout, ..CasesSpec::from_file(&self.cases) },
            validation: Validation { audit: self.audit, ..Validation::default() },
            build_dir: build_dir.to_owned(),
        };
        let device = self.device.clone();
        Ok(Cell {
            subject,
            device,
            work_group: Size::Auto,
            batch: Size::Auto,
            time_limit_s: f64::INFINITY,
        })
    }
}

fn record_with_bar(cell: &Cell, out: &mut dyn Write, signal: &AtomicUsize) -> Result<Recorded> {
    let style = ProgressStyle::with_template("{wide_bar} {msg} cases")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style);
    let recorded = cell::record(cell, out, &mut |progress: Progress| {
        bar.set_message(progress.cases_done.to_string());
        bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
        ensure!(signal.load(Ordering::Relaxed) == 0, "interrupted");
        Ok(())
    });
    bar.finish_and_clear();
    recorded
}

/// A closed standard error does not change how the recording went.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

fn describe(failure: &CaseFailure) -> String {
    let [device, native] = [&failure.expected, &failure.actual].map(|behaviour| {
        format!(
            "exit {}, output {:?}",
            behaviour.exit,
            behaviour.stdout.as_deref().unwrap_or_default()
        )
    });
    format!(
        "the device and the native build disagree on case {}, so nothing was written\n  args:   {:?}\n  device: {device}\n  native: {native}",
        failure.id, failure.args
    )
}
