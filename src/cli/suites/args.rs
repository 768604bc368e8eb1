//! The options of `run`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::ArgPredicate;
use clap::{Args, ValueEnum};

use crate::cli::history::NameOption;
use crate::output::Verbosity;
use crate::results::CriterionValue;

const CHOOSING: &str = "Choosing tests";
const RUNNING: &str = "Running";
const RESULTS: &str = "Results";

#[derive(Args)]
pub struct RunArgs {
    /// Folders to search for gpubench.yml, gpubench.setup and the pcvs.* files
    #[arg(value_name = "[LABEL:]DIR", default_value = ".")]
    pub roots: Vec<String>,
    /// A profile's name or file
    #[arg(short, long, default_value = "default")]
    pub profile: String,

    #[command(flatten, next_help_heading = CHOOSING)]
    pub name: NameOption,
    /// Keep the tests tagged T, and drop those tagged U
    #[arg(long, value_name = "T,!U", value_delimiter = ',', help_heading = CHOOSING)]
    pub tag: Vec<String>,
    /// Keep the tests of one of these directives
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', help_heading = CHOOSING)]
    pub directive: Vec<String>,
    /// Keep the tests of one of these clauses
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', help_heading = CHOOSING)]
    pub clause: Vec<String>,
    /// Keep the tests in one of these languages, such as c or fortran
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', help_heading = CHOOSING)]
    pub lang: Vec<String>,
    /// Keep the tests of features that this version of the specification has
    #[arg(long, value_name = "VERSION", value_delimiter = ',', help_heading = CHOOSING)]
    pub std: Vec<String>,
    /// Replace a criterion's values
    #[arg(long, value_name = "CRITERION=V,V", value_parser = setting, help_heading = CHOOSING)]
    pub set: Vec<(String, Vec<CriterionValue>)>,
    /// Run only the tests that failed when they last ran in this output folder
    #[arg(long, conflicts_with = "resume", help_heading = CHOOSING)]
    pub only_failed: bool,
    /// Keep the last run's finished jobs, unless their definition, sources or cases changed
    #[arg(long, help_heading = CHOOSING)]
    pub resume: bool,
    /// List the jobs, and run nothing but setup scripts
    #[arg(long, help_heading = CHOOSING)]
    pub dry_run: bool,

    /// The most jobs at once [default: the profile's, or one per core]
    #[arg(short, long, value_name = "N", help_heading = RUNNING)]
    pub jobs: Option<NonZeroUsize>,
    /// The time limit of jobs that set none
    #[arg(long, value_name = "SECONDS", default_value = "3600", value_parser = crate::cli::time_limit)]
    #[arg(help_heading = RUNNING)]
    pub timeout: f64,
    /// Try a failing test up to N more times, and mark it flaky if it then passes
    #[arg(long, value_name = "N", help_heading = RUNNING)]
    pub retries: Option<u32>,
    /// Run each test N times, and report the median time and the spread
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(help_heading = RUNNING)]
    pub repeat: Option<u32>,
    /// Run the functional and the cross test of each template M times
    #[arg(long, value_name = "M", help_heading = RUNNING)]
    pub runs: Option<NonZeroU32>,
    /// Run no test, and save the programs and their compiler's libraries in DIR
    #[arg(long, value_name = "DIR", conflicts_with_all = ["prebuilt", "bank"])]
    #[arg(help_heading = RUNNING)]
    pub build_only: Option<PathBuf>,
    /// Compile nothing, and take the programs that --build-only saved in DIR
    #[arg(long, value_name = "DIR", help_heading = RUNNING)]
    pub prebuilt: Option<PathBuf>,
    /// Where builds and the journal go
    #[arg(short, long, value_name = "DIR", default_value = super::DEFAULT_OUTPUT)]
    #[arg(help_heading = RUNNING)]
    pub output: PathBuf,

    /// The bank to commit the run to, by name or path [default: default]
    #[arg(short, long, value_name = "[PROJECT@]BANK", help_heading = RESULTS)]
    pub bank: Option<String>,
    /// Commit the run to no bank
    #[arg(
        long,
        conflicts_with = "bank",
        default_value_if("build_only", ArgPredicate::IsPresent, "true")
    )]
    #[arg(help_heading = RESULTS)]
    pub no_bank: bool,
    /// A note to keep with the run
    #[arg(short, long, value_name = "TEXT", help_heading = RESULTS)]
    pub message: Option<String>,
    /// Write the run and its results as JSON
    #[arg(long, value_name = "FILE", help_heading = RESULTS)]
    pub json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = RESULTS)]
    pub junit: Option<PathBuf>,
    /// Write the results as a table
    #[arg(long, value_name = "FILE", help_heading = RESULTS)]
    pub csv: Option<PathBuf>,
    /// What makes the exit status 1
    #[arg(long, value_name = "WHAT", default_value = "failure", help_heading = RESULTS)]
    pub fail_on: FailOn,
    /// Print only what makes the run fail
    #[arg(short, long, help_heading = RESULTS)]
    pub quiet: bool,
    /// Print the command and output of every job
    #[arg(short, long, conflicts_with = "quiet", help_heading = RESULTS)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FailOn {
    Failure,
    Regression,
}

impl RunArgs {
    pub fn verbosity(&self) -> Verbosity {
        match self.fail_on {
            FailOn::Regression if self.quiet => Verbosity::BadInput,
            FailOn::Failure if self.quiet => Verbosity::Failures,
            _ if self.verbose => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}

fn setting(text: &str) -> Result<(String, Vec<CriterionValue>)> {
    let (name, list) = text.split_once('=').context("expected CRITERION=VALUE,VALUE")?;
    let mut values = Vec::new();
    for word in list.split(',').map(str::trim) {
        ensure!(!word.is_empty(), "a value is empty");
        // Only what prints the same is a number: `1.10` and `007` stay as they were typed.
        let number =
            serde_json::from_str(word).ok().filter(|it: &CriterionValue| it.to_string() == word);
        let value = number.unwrap_or_else(|| CriterionValue::Text(word.to_owned()));
        if !values.contains(&value) {
            values.push(value);
        }
    }
    Ok((name.to_owned(), values))
}
