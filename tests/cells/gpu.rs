//! What only a GPU gets: interleaved arenas, help with long cases, and less fuel. PoCL runs it all,
//! under a loader that calls it a GPU.

use std::process::Command;

use super::verdicts::{ECHO, against_echo};
use super::{Run, Sandbox, cell, counts, failed_ids};

fn run_as_gpu(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.write("as_gpu.c", include_str!("as_gpu.c"));
    let mut gcc = Command::new("gcc");
    gcc.args(["-Wall", "-Werror", "-shared", "-fPIC", "as_gpu.c", "-o", "as_gpu.so"]);
    gcc.args(["-Wl,--no-as-needed", "-l:libOpenCL.so.1"]).current_dir(sandbox.path(""));
    assert!(gcc.status().unwrap().success());
    let run = sandbox.run_with(&[&["suite", "--set", "device=gpu"], more].concat(), |command| {
        command.env("OPENCL_DYLIB_PATH", sandbox.path("as_gpu.so"));
    });
    assert_eq!(cell(&run)["device"]["kind"], "gpu", "{}", run.printed);
    run
}

/// Loops `trips` times, and is wrong when `is_wrong` holds.
fn looping(trips: &str, is_wrong: &str) -> String {
    format!("for (volatile long i = 0; i < ({trips}); i++); n += {is_wrong}; {ECHO}")
}

#[test]
fn a_few_long_cases_go_to_the_host_and_are_still_judged() {
    let body = looping("n % 2000 == 0 ? 100000 : 1", "n == 6000");
    let sandbox = against_echo(&body, "{generate: {args: [{from: 1, to: 8192}]}}", "");
    let run = run_as_gpu(&sandbox, &["--set", "batch=4096"]).expect_status(1);
    assert_eq!((failed_ids(cell(&run)), counts(cell(&run), ["on_device"])), (vec![6000], [8191]));
    assert!(run.printed.contains("3 of the longest cases ran on host"), "{}", run.printed);
}

#[test]
fn more_long_cases_are_run_again_with_their_threads_apart() {
    let body = looping("n % 20 == 0 ? 100000 : 1", "n == 20 || n == 580");
    let sandbox = against_echo(&body, "{generate: {args: [{from: 1, to: 600}]}}", "");
    let run = run_as_gpu(&sandbox, &[]).expect_status(1);
    assert_eq!((failed_ids(cell(&run)), counts(cell(&run), ["on_device"])), (vec![20, 580], [598]));
    assert!(!run.printed.contains("ran on host"), "{}", run.printed);
}

#[test]
fn interleaved_arenas_keep_their_cases_apart() {
    let body = format!(
        "volatile unsigned char *p = malloc(20000); long sum = 0;
         for (int i = 0; i < 20000; i++) p[i] = n + i;
         for (int i = 0; i < 20000; i++) sum += (unsigned char)(p[i] - i);
         n += sum != 20000 * (n % 256) || n == 77; {ECHO}"
    );
    let cases = "{generate: {args: [{from: 1, to: 300}]}, grade: general}";
    let run = run_as_gpu(&against_echo(&body, cases, ""), &[]).expect_status(1);
    assert_eq!((failed_ids(cell(&run)), counts(cell(&run), ["on_device"])), (vec![77], [299]));
}

#[test]
fn a_case_passes_the_limit_on_fuel_only_when_the_suite_asks() {
    let body = looping("n", "0");
    for (keys, validate, on_device) in
        [("timeout: 30", "", 0), ("timeout: 30", "strict_device: true", 1), ("steady: true", "", 1)]
    {
        let cases = format!("{{generate: {{args: [[9000000]]}}, grade: general, {keys}}}");
        let run = run_as_gpu(&against_echo(&body, &cases, validate), &[]).expect_status(0);
        assert_eq!(counts(cell(&run), ["on_device"]), [on_device], "{keys} {validate}");
    }
}
