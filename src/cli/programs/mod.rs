//! The subcommands that work on a C program or a device, without a suite.

mod cache;
mod devices;
mod record;
mod translate;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use crate::program::Program;

#[derive(Subcommand)]
pub enum Command {
    /// Run a program on each case, and write what it did as a cases file
    #[command(after_help = "Example:\n  gpubench record old.c --cases inputs.txt -o cases.jsonl")]
    Record(record::Record),
    /// Write the text that devices run for a program
    #[command(after_help = "Example:\n  gpubench translate prog.c -o translated")]
    Translate(translate::Translate),
    /// Show which devices are usable, and how to install what is missing
    #[command(after_help = "Example:\n  gpubench devices")]
    Devices,
    /// Show where builds are cached, or remove them
    #[command(after_help = "Example:\n  gpubench cache --clear")]
    Cache(cache::Cache),
    /// Serve a run's cells over standard input
    #[command(hide = true)]
    Worker { scratch: PathBuf },
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        if matches!(self, Command::Record(_) | Command::Translate(_)) {
            // A cache that cannot be trimmed still serves.
            let _ = crate::cache::trim();
        }
        match self {
            Command::Record(record) => record.run(),
            Command::Translate(translate) => translate.run(),
            Command::Devices => devices::run(),
            Command::Cache(cache) => cache.run(),
            Command::Worker { scratch } => crate::cell::serve(scratch),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args)]
pub(super) struct Sources {
    /// The program's C files
    #[arg(value_name = "SOURCE", required = true)]
    files: Vec<PathBuf>,
    /// Flags for the compiler, such as --cflags='-DN=4 -Iinclude'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Vec<String>,
}

impl Sources {
    pub(super) fn program(&self) -> Result<Program> {
        let absolute = |file: &PathBuf| {
            let found = file.metadata().and_then(|_| std::path::absolute(file));
            found.with_context(|| format!("cannot read {}", file.display()))
        };
        Ok(Program {
            files: self.files.iter().map(absolute).collect::<Result<_>>()?,
            compiler: "cc".to_owned(),
            cflags: shlex::split(&self.cflags.join(" "))
                .context("--cflags has an unclosed quote")?,
            ldflags: Vec::new(),
            dir: std::env::current_dir()?,
        })
    }
}
