//! Importing what PCVS stored.

use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::fixture::*;

fn job(name: &str, state: u32, output: Value) -> Value {
    json!({
        "id": {"fq_name": format!("s/{name}"), "label": "s", "subtree": ".", "te_name": name, "comb": {"n_mpi": 2}},
        "exec": "./program ",
        "result": {"rc": 0, "state": state, "time": 0.5, "output": output},
        "data": {"tags": ["mpi"], "metrics": {"bw": {"key": "x", "values": ["12.5"]}}, "artifacts": {}},
    })
}

/// A bank with one run, of a job in each of `states`.
fn pcvs_bank(sandbox: &Sandbox, branch: &str, states: &[u32], counts: Value) {
    let work = sandbox.path("work");
    sandbox.write("work/README", "A bank");
    git(&work, &["init", "-q", "-b", "master"]);
    git(&work, &["add", "."]);
    git(&work, &["commit", "-qm", "INIT"]);
    git(&work, &["checkout", "-qb", branch]);
    git(&work, &["rm", "-q", "README"]);
    sandbox.write("work/.pcvs-cache/conf.json", "{}");
    for state in states {
        let job = job(&format!("t{state}"), *state, json!({"raw": "aGkK"}));
        sandbox.write(&format!("work/s/t{state}"), job.to_string());
    }
    git(&work, &["add", "."]);
    git(&work, &["commit", "-qm", &format!("New run\n\n{}", json!({"cnt": counts}))]);
    git(&work, &["clone", "-q", "--bare", ".", "../pcvs"]);
}

fn imported_states(branch: &str, states: &[u32], counts: Value) -> String {
    let sandbox = Sandbox::default();
    pcvs_bank(&sandbox, branch, states, counts);
    sandbox.printed("bank import pcvs");
    column(&sandbox.json("bank show mpich")["results"], "state").join(" ")
}

#[test]
fn state_numbers_are_read_by_the_version_s_numbering() {
    let old = json!({"SUCCESS": 1, "FAILURE": 1, "ERR_DEP": 1, "ERR_OTHER": 1});
    assert_eq!(
        imported_states("mpich/194dc6e6a7", &[2, 3, 4, 5], old),
        "SUCCESS FAILURE ERR_DEP ERR_OTHER"
    );
    let new =
        json!({"SUCCESS": 1, "FAILURE": 1, "SOFT_TIMEOUT": 1, "HARD_TIMEOUT": 1, "ERR_DEP": 1});
    assert_eq!(
        imported_states("mpich", &[3, 4, 5, 6, 7], new),
        "SUCCESS FAILURE TIMEOUT TIMEOUT ERR_DEP"
    );
    assert_eq!(imported_states("mpich/194dc6e6a7", &[3], json!({"FAILURE": 1})), "FAILURE");
    assert_eq!(imported_states("mpich/194dc6e6a7", &[3], json!({"SUCCESS": 1})), "SUCCESS");
}

#[test]
fn a_bank_is_imported_once_and_never_written_to() {
    let sandbox = Sandbox::default();
    pcvs_bank(&sandbox, "mpich/194dc6e6a7", &[2], json!({"SUCCESS": 1}));
    assert_eq!(sandbox.json("bank import pcvs"), json!({"mpich/pcvs-194dc6e6": 1}));
    assert_eq!(sandbox.json("bank import pcvs"), json!({"mpich/pcvs-194dc6e6": 0}));
    let result = &sandbox.json("bank show s/t2")["result"];
    assert_eq!(result["output"], "hi\n");
    assert_eq!(result["criteria"], json!({"n_mpi": 2}));
    assert_eq!(result["metrics"]["bw"]["values"], json!(["12.5"]));
    sandbox.refuses("bank show -b pcvs", "`gpubench bank import` converts");
    assert_sound(&sandbox.default_bank());
}

fn archive(sandbox: &Sandbox, day: u32) -> String {
    let mut outputs = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    outputs.write_all(b"PCVS-START-RAW-OUTPUTYQ==PCVS-START-RAW-OUTPUTaGkK").unwrap();
    let job = job("t", 3, json!({"file": "jobs-0.bz2", "offset": 25, "length": 25}));
    sandbox
        .write(
            "pcvsrun/conf.yml",
            format!("validation: {{datetime: 2026-01-0{day} 02:00:00.5, target_bank: x@y}}"),
        )
        .write("pcvsrun/rawdata/jobs-0.json", json!({"id": job}).to_string())
        .write("pcvsrun/rawdata/jobs-0.bz2", outputs.finish().unwrap())
        .write(
            "pcvsrun/rawdata/views.json",
            r#"{"status": {"SUCCESS": ["id"], "HARD_TIMEOUT": []}}"#,
        );
    let name = format!("day{day}.tar.gz");
    succeed(Command::new("tar").args(["czf", &name, "pcvsrun"]).current_dir(sandbox.path("")));
    name
}

#[test]
fn archives_take_their_places_by_date() {
    let sandbox = Sandbox::default();
    let archives = [2, 3, 1, 3].map(|day| archive(&sandbox, day)).join(" ");
    assert_eq!(
        sandbox.json(&format!("bank import -b mpich@default {archives}")),
        json!({"mpich/pcvs-imported": 3})
    );
    let shown = sandbox.json("bank show s/t");
    assert_eq!(shown["result"]["output"], "hi\n");
    assert_eq!(column(&shown["history"], "state"), ["SUCCESS"; 3]);
    let started = [3, 2, 1].map(|day| format!("2026-01-0{day}T02:00:00Z"));
    assert_eq!(column(&shown["history"], "started"), started);
    assert_eq!(sandbox.json("bank import day1.tar.gz"), json!({"x/pcvs-imported": 1}));
}
