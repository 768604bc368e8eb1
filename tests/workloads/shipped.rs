//! The examples and the programs of the speed benchmark.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::common::{Sandbox, shipped};
use crate::support::contents;

/// Copies an example, with fewer generated cases.
fn copy_example(sandbox: &Sandbox, name: &str, cases: u32) {
    for (path, bytes) in contents(Path::new(&shipped(&format!("examples/{name}")))) {
        let text = String::from_utf8(bytes).unwrap();
        let smaller = text.replace("count: 10000000", &format!("count: {cases}"));
        sandbox.write(&format!("{name}/{}", path.display()), smaller);
    }
}

#[test]
fn the_examples_pass() {
    let sandbox = Sandbox::default();
    let names = ["add", "add-stdin", "quicksort", "jsmn", "altitude"];
    names.iter().for_each(|name| copy_example(&sandbox, name, 100_000));
    let run = sandbox.run(&[&names[..], &["--set", "device=host"]].concat()).expect_status(0);
    assert_eq!(run.cells().len(), 7);
    for cell in run.cells() {
        assert_eq!(cell["cases"]["on_device"], cell["cases"]["total"], "{cell}");
    }
}

#[test]
fn a_planted_fault_fails_the_same_cases_on_every_device() {
    let sandbox = Sandbox::default();
    for (name, file, right, wrong) in [
        ("altitude", "advisory.c", "REACTION_TIME 5", "REACTION_TIME 6"),
        ("jsmn", "summary.c", "depth > deepest", "depth > deepest && depth < 4"),
    ] {
        copy_example(&sandbox, name, 400);
        let (source, suite) = (format!("{name}/{file}"), format!("{name}/gpubench.yml"));
        sandbox.write(&source, sandbox.read(&source).replace(right, wrong));
        sandbox.write(&suite, sandbox.read(&suite) + "    max_failures: all\n");
        let run = sandbox.run(&[name, "--set", "device=native,host,opencl"]).expect_status(1);

        let ids = |cell: &&Value| -> Vec<String> {
            let failures = cell["cases"]["failures"].as_array().unwrap();
            failures.iter().map(|failure| failure["id"].to_string()).collect()
        };
        let failed: Vec<_> = run.cells().iter().map(ids).collect();
        assert!((1..100).contains(&failed[0].len()), "{}", run.printed);
        assert_eq!(failed, [&failed[0]; 3].map(Vec::clone));
    }
}

#[test]
fn the_benchmarks_pass_on_distinct_cases() {
    let sandbox = Sandbox::default();
    let suite = shipped("test-expressions/benchmarks");
    let run = sandbox.run(&[&suite, "-o", "out", "--set", "device=host"]).expect_status(0);
    assert_eq!(run.cells().len(), 10);
    for cell in run.cells() {
        assert_eq!(cell["cases"]["on_device"], cell["cases"]["total"], "{cell}");
        assert_eq!(cell["cases"]["output_checked"], cell["cases"]["total"], "{cell}");
    }

    let files = contents(&sandbox.path("out"));
    let case_files = files.iter().filter(|(path, _)| path.ends_with("cases.jsonl"));
    let distinct = case_files.map(|(_, text)| text.split_inclusive(|&byte| byte == b'\n'));
    let counts: Vec<_> = distinct.map(|lines| lines.collect::<BTreeSet<_>>().len()).collect();
    assert_eq!(counts, [20_000; 8]);
}
