//! What starts when.

use crate::common::Sandbox;
use crate::support::*;

/// Runs jobs that log `+WEIGHT` as they start and `-WEIGHT` as they end.
fn log_of(machine: &str, yaml: &str, args: &[&str]) -> Vec<i32> {
    let sandbox: Sandbox = suite(yaml);
    sandbox.write("p.yml", format!("machine: {machine}"));
    sandbox.script("s/job", "echo +$1 >>log; sleep 0.05; echo -$1 >>log");
    sandbox.run(&[&["-p", "p.yml", "s"], args].concat()).expect_status(0);
    sandbox.read(".gpubench-build/test_suite/s/log").lines().map(|it| it.parse().unwrap()).collect()
}

fn peak(log: &[i32]) -> i32 {
    (1..=log.len()).map(|end| log[..end].iter().sum()).max().unwrap()
}

fn jobs(count: usize, key: &str, amount: usize) -> String {
    format!(
        "{key}{amount}: {{run: {{program: job {amount}, {key}: {amount}, \
         iterate: {{program: {{i: {{values: {{from: 1, to: {count}}}}}}}}}}}}}\n"
    )
}

#[test]
fn the_largest_start_first_and_cores_are_never_exceeded() {
    let yaml = [jobs(6, "cores", 1), jobs(3, "cores", 3), jobs(1, "cores", 4)].concat();
    let log = log_of("{cores_per_node: 4}", &yaml, &["-j", "16"]);
    assert_eq!((log[0], peak(&log), log.len()), (4, 4, 20));
}

#[test]
fn gpus_and_the_job_limit_are_never_exceeded() {
    let machine = "{cores_per_node: 8, gpus_per_node: 2}";
    assert!(peak(&log_of(machine, &jobs(6, "gpus", 1), &[])) <= 2);
    assert_eq!(peak(&log_of(machine, &jobs(3, "cores", 1), &["-j1"])), 1);
}

#[test]
fn jobs_that_fit_run_at_the_same_time_each_on_its_own_gpu() {
    let sandbox = suite(
        "a: {run: {program: meet, gpus: 1, iterate: {program: {i: {values: [1, 2]}}}}}\n\
         b: {run: {program: 'true', gpus: 3}}",
    );
    sandbox.write("p.yml", "machine: {cores_per_node: 2, gpus_per_node: 2}");
    sandbox.script(
        "s/meet",
        "touch $CUDA_VISIBLE_DEVICES; until [[ -e 5 && -e 7 ]]; do sleep 0.01; done",
    );
    let args = ["-p", "p.yml", "--timeout", "60", "s"];
    let run = sandbox.run_with(&args, |it| _ = it.env("CUDA_VISIBLE_DEVICES", "5,7"));
    assert_eq!(run.states(), ["a_i1 SUCCESS", "a_i2 SUCCESS", "b SKIPPED"]);
    assert_has(run.text("s/b", "reason"), "it needs 3 GPUs and has 2");
}

#[test]
fn a_job_waits_for_every_cell_that_it_depends_on() {
    let yaml = "last: {run: {program: '@SRCPATH@/job 9', depends_on: cores1}}\n".to_owned();
    let log = log_of("{cores_per_node: 4}", &(yaml + &jobs(3, "cores", 1)), &[]);
    assert_eq!(log[6..], [9, -9]);
}
