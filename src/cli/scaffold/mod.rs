//! `init`.

mod samples;
mod trial;
mod yaml;

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};

use crate::program::Program;
use crate::text::printable;

const SUITE_FILE: &str = "gpubench.yml";

#[derive(Subcommand)]
pub enum Command {
    /// Write a first Test Expression for a C program
    ///
    /// Builds the program, runs it on a few sample cases, and writes gpubench.yml in the current
    /// folder with what it printed. Without a main, each function gets a Test Expression.
    #[command(after_help = "Examples:\n  \
        gpubench init prog.c && gpubench run .\n  \
        gpubench init main.c parser.c --cflags='-Iinclude -DSTRICT'\n  \
        gpubench init prog.c --function checksum")]
    Init(InitArgs),
}

#[derive(Args)]
pub struct InitArgs {
    /// The program's C files
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Flags for the C compiler
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Option<String>,
    /// Test this function instead of the whole program
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Replace gpubench.yml if there is one
    #[arg(long)]
    force: bool,
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let Command::Init(args) = self;
        let taken = || format!("{SUITE_FILE} exists; pass --force to replace it");
        ensure!(args.force || Path::new(SUITE_FILE).symlink_metadata().is_err(), taken());
        let program = args.program()?;
        let tests = trial::first_tests(&program, args.function.as_deref())?;
        let text = yaml::suite(&program, &tests)?;
        let mut options = File::options();
        match options
            .write(true)
            .create(true)
            .truncate(true)
            .create_new(!args.force)
            .open(SUITE_FILE)
        {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(taken()),
            opened => opened.and_then(|mut file| file.write_all(text.as_bytes())),
        }
        .with_context(|| format!("cannot write {SUITE_FILE}"))?;
        report(&tests)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl InitArgs {
    fn program(&self) -> Result<Program> {
        let mut files = Vec::new();
        for source in &self.sources {
            let path = std::path::absolute(source)?;
            File::open(&path).with_context(|| format!("cannot read {}", source.display()))?;
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("c") if !files.contains(&path) => files.push(path),
                Some("c" | "h") => {}
                _ => bail!("{} is not a C file", source.display()),
            }
        }
        ensure!(!files.is_empty(), "name a .c file; headers are found through it");
        let cflags = shlex::split(self.cflags.as_deref().unwrap_or_default());
        Ok(Program {
            files,
            compiler: "cc".into(),
            cflags: cflags.context("--cflags has an unclosed quote")?,
            ldflags: Vec::new(),
            dir: std::env::current_dir()?,
        })
    }
}

fn report(tests: &[trial::FirstTest]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "Wrote {SUITE_FILE}:")?;
    for test in tests {
        let name = printable(&test.name);
        match test.cases.len() {
            0 => writeln!(
                out,
                "  {name}: every sample case crashed or ran too long; give it arguments"
            )?,
            1 => writeln!(out, "  {name}: 1 sample case")?,
            count => writeln!(out, "  {name}: {count} sample cases")?,
        }
    }
    writeln!(out, "Run it with `gpubench run .`; its comments show what to change next.")
}
