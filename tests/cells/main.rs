//! Cells from end to end: translation, devices and the rules for verdicts.

#[path = "../common/mod.rs"]
pub mod common;

mod auto;
mod commands;
mod faults;
mod gpu;
mod missing_tools;
mod translation;
mod verdicts;
mod workers;

use common::{Run, Sandbox};
use serde_json::Value;

/// A suite of one Test Expression, `suite/t`, over `p.c`. The arguments are YAML in flow style.
fn suite(source: &str, cases: &str, validate: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    let expression = format!(
        "t:\n  build: {{files: [p.c]}}\n  run: {{cases: {cases}}}\n  validate: {validate}\n"
    );
    sandbox.write("suite/p.c", source).write("suite/gpubench.yml", expression);
    sandbox
}

fn run_on(sandbox: &Sandbox, devices: &str) -> Run {
    sandbox.run(&["suite", "--no-bank", "--set", &format!("device={devices}")])
}

/// The cell of `suite/t` on the only device of the run.
fn cell(run: &Run) -> &Value {
    let mut cells =
        run.results().iter().filter(|result| result["criteria"].get("device").is_some());
    cells.next().unwrap_or_else(|| panic!("no cell in:\n{}", run.printed))
}

fn counts<const N: usize>(cell: &Value, names: [&str; N]) -> [u64; N] {
    names.map(|name| cell["cases"][name].as_u64().unwrap_or_else(|| panic!("no {name} in {cell}")))
}

fn failed_ids(cell: &Value) -> Vec<u64> {
    let failures = cell["cases"]["failures"].as_array().unwrap().iter();
    failures.map(|failure| failure["id"].as_str().unwrap().parse().unwrap()).collect()
}

/// A program whose `main` has its first argument in `n`.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         int main(int argc, char **argv) {{\nlong n = atol(argv[1]);\n{body}\nreturn 0;\n}}\n"
    )
}
