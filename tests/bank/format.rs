//! What is stored, as plain git and later releases see it.

use std::collections::BTreeMap;

use gpubench::results::{State, TestResult};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::common::{Sandbox, shipped};
use crate::fixture::*;

/// Every result in a clone of the default bank, by its path.
fn cloned(sandbox: &Sandbox) -> BTreeMap<String, TestResult> {
    git(&sandbox.path(""), &["clone", "-q", DEFAULT_BANK, "clone"]);
    let clone = sandbox.path("clone");
    let files = WalkDir::new(&clone).into_iter();
    let files = files.filter_entry(|e| e.file_name() != ".git" && e.file_name() != ".gpubench");
    let read = |file: walkdir::DirEntry| {
        let path = file.path().strip_prefix(&clone).unwrap().to_str().unwrap().to_owned();
        (path, serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap())
    };
    files.map(Result::unwrap).filter(|file| file.file_type().is_file()).map(read).collect()
}

/// Commits a change to the latest run's JSON with plain git, as another release might have.
fn amend(sandbox: &Sandbox, file: &str, change: impl Fn(&mut Value)) {
    if !sandbox.path("clone").exists() {
        cloned(sandbox);
    }
    let file = format!("clone/{file}");
    let mut json = serde_json::from_str(&sandbox.read(&file)).unwrap();
    change(&mut json);
    sandbox.write(&file, json.to_string());
    git(&sandbox.path("clone"), &["commit", "-qa", "--amend", "--no-edit"]);
    git(&sandbox.path("clone"), &["push", "-qf"]);
}

#[test]
fn plain_git_reads_each_result_at_its_name() {
    let sandbox = Sandbox::default();
    let mut random = fastrand::Rng::with_seed(1);
    let mut varied = |number| TestResult {
        output: (0..2usize.pow(random.u32(0..18)) - 1).map(|_| random.alphabetic()).collect(),
        tags: vec!["tag".into(); random.usize(0..7)],
        exit: random.bool().then_some(1),
        ..passed(&format!("s/d{}/t{number}", number % 7), random.f64())
    };
    let results: Vec<TestResult> = (0..600).map(&mut varied).collect();
    sandbox.commit(&night(0), &results);

    assert_sound(&sandbox.default_bank());
    assert_eq!(git(&sandbox.default_bank(), &["branch"]), format!("* {SERIES}\n"));
    let expected = results.into_iter().map(|result| (format!("{}.json", result.name), result));
    assert!(cloned(&sandbox) == expected.collect());
}

#[test]
fn names_that_git_cannot_hold_are_kept() {
    let sandbox = Sandbox::default();
    let long = "é".repeat(400);
    let mut names = vec![
        "a",
        "a/b",
        "a.json",
        "a.json/b",
        "a-b",
        "a0",
        "a//b",
        "a/",
        "/a",
        "..",
        "../x",
        "%2E./x",
        ".git/config",
        ".GIT/x",
        "git~1/x",
        ".g\u{200c}it/x",
        "\u{200c}.git/x",
        "a\\.git/x",
        ".gitmodules/x",
        ".gpubench/run",
        "nul\0",
        AWKWARD,
        &long,
    ];
    let results: Vec<_> = names.iter().map(|name| passed(name, 1.0)).collect();
    sandbox.commit(&night(0), &results);
    names.sort();

    assert_sound(&sandbox.default_bank());
    let mut checked_out: Vec<String> = cloned(&sandbox).into_values().map(|r| r.name).collect();
    checked_out.sort();
    assert_eq!(checked_out, names);
    assert_eq!(column(&sandbox.json("bank show latest")["results"], "name"), names);
}

#[test]
fn two_results_with_one_name_are_refused() {
    let twins = [passed("a", 1.0), passed("a", 2.0)];
    let refusal = Sandbox::default().bank("bank").commit(&night(0), &twins).err().unwrap();
    assert_eq!(refusal.to_string(), "two results are named a");
}

#[test]
fn unknown_fields_are_tolerated_and_passed_on() {
    let sandbox = Sandbox::default();
    sandbox.commit(&night(0), &[passed("a", 1.0)]);
    amend(&sandbox, "a.json", |result| result["joules"] = json!(5));
    amend(&sandbox, ".gpubench/run.json", |record| record["run"]["rack"] = json!([1]));
    amend(&sandbox, ".gpubench/tests.json", |tests| tests[0]["owner"] = json!("x"));
    amend(&sandbox, ".gpubench/outcomes.json", |outcomes| outcomes["joules"] = json!([5]));
    sandbox.commit(&night(1), &[result("a", State::Failure)]);

    assert_eq!(column(&sandbox.json("bank diff")["newly_failing"], "name"), ["a"]);
    assert_eq!(sandbox.json("bank query --state success")["joules"], 5);
}

#[test]
fn a_newer_format_is_refused() {
    let sandbox = Sandbox::default();
    sandbox.commit(&night(0), &[passed("a", 1.0)]);
    amend(&sandbox, ".gpubench/run.json", |record| *record = json!({"format": 2}));
    sandbox.write("s/gpubench.yml", shell_test("a", "true"));
    for command in ["bank show", "bank log", "report", "run s", "bank pull default -b ./other"] {
        sandbox.refuses(command, "format version 2 is newer");
    }
    assert_eq!(git(&sandbox.path("other"), &["for-each-ref"]), "");

    git(&sandbox.path("other"), &["config", "gpubench.format", "3"]);
    sandbox.refuses("bank show -b ./other", "format version 3 is newer");
}

#[test]
fn the_sample_of_version_1_opens() {
    let sandbox = Sandbox::default();
    succeed(
        std::process::Command::new("cp").arg("-r").arg(shipped("banks/v1")).arg(sandbox.path("v1")),
    );
    assert_sound(&sandbox.path("v1"));
    assert_eq!(column(&sandbox.json("bank show -b v1")["projects"], "name"), ["clang", "gcc"]);
    assert_eq!(sandbox.json("bank log gcc -b v1").as_array().unwrap().len(), 20);

    let diff = sandbox.json("bank diff gcc -b v1");
    assert_eq!(
        column(&diff["newly_failing"], "name"),
        ["kernels/isqrt_devicegpu", "mpi/scatter_n8"]
    );
    assert_eq!(column(&diff["slower"], "name"), ["mpi/allreduce_n8"]);
    assert_eq!(column(&diff["metric_worse"], "name"), ["mpi/bandwidth"]);
    assert_eq!(column(&diff["fixed"], "name"), ["openmp/tasks_t8"]);
    assert_eq!(column(&diff["environment"], "what"), ["compiler cc"]);

    let cell = &sandbox.json("bank show gcc kernels/isqrt_devicegpu -b v1")["result"];
    assert_eq!(cell["cases"]["failures"][0]["actual"]["stdout"], "root 65536\nremainder 0\n");
    assert_eq!(sandbox.json("bank show gcc io/.hidden -b v1")["result"]["state"], "SUCCESS");
    sandbox.bank("v1").commit(&night(0), &[passed("a", 1.0)]).unwrap();
    sandbox.printed("report -b v1");
}
