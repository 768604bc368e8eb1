//! The command line. Each family of subcommands has a module, which parses and runs it.

mod extras;
mod history;
mod manual;
mod programs;
mod scaffold;
mod suites;
mod workloads;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A test failed.
const TESTS_FAILED: u8 = 1;
/// Bad usage, bad input, or a run that proved nothing.
const BAD_INPUT: u8 = 2;

/// Runs test suites across machines, and C test cases one per GPU thread.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Suites(suites::Command),
    #[command(flatten)]
    Scaffold(scaffold::Command),
    #[command(flatten)]
    Programs(programs::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Workloads(workloads::Command),
    #[command(flatten)]
    Extras(extras::Command),
}

/// Every subcommand and flag.
pub fn interface() -> clap::Command {
    Cli::command()
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Suites(command) => command.run(),
        Command::Scaffold(command) => command.run(),
        Command::Programs(command) => command.run(),
        Command::History(command) => command.run(),
        Command::Workloads(command) => command.run(),
        Command::Extras(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| report(&error).into())
}

/// Tells the user, and gives the exit status.
fn report(error: &anyhow::Error) -> u8 {
    if is_closed_pipe(error) {
        return 128 + libc::SIGPIPE as u8;
    }
    let _ = writeln!(io::stderr(), "error: {}", crate::text::printable(&format!("{error:#}")));
    BAD_INPUT
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn time_limit(text: &str) -> anyhow::Result<f64> {
    let seconds = text.parse().ok().filter(|&it| it > 0.0 && it <= 1e9);
    seconds.ok_or_else(|| anyhow::anyhow!("expected a number above 0, and at most 1e9"))
}
