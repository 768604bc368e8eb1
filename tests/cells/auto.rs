//! Where `auto` runs cases, and that its moves lose none. PoCL stands in for a GPU.

use serde_json::Value;

use super::{Run, Sandbox, cell, counts, failed_ids, program, run_on, suite};

fn range(count: u64) -> String {
    format!("{{generate: {{args: [{{from: 1, to: {count}}}]}}}}")
}

/// A program that no cache has seen.
fn novel(body: &str) -> String {
    program(&format!("/* {} */ {body}", fastrand::u64(..)))
}

fn kind(run: &Run) -> &str {
    cell(run)["device"]["kind"].as_str().unwrap()
}

/// The cases that ran on each kind of device, as the note of a cell that moved gives them.
fn share(cell: &Value, kind: &str) -> u64 {
    let mut notes = cell["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let shares = notes.find_map(|note| note.strip_prefix("auto shared the cases: "));
    let mut shares = shares.unwrap_or_else(|| panic!("no move in {cell}")).split(", ");
    let share = shares.find_map(|share| share.strip_suffix(&format!(" on {kind}")));
    share.map_or(0, |count| count.parse().unwrap())
}

fn run_with_gpu(sandbox: &Sandbox, gpu: &str) -> Run {
    sandbox.run_with(&["suite", "--no-bank"], |command| {
        command.env("GPUBENCH_AUTO_GPU", gpu).env("RAYON_NUM_THREADS", "2");
    })
}

#[test]
fn cases_that_the_audit_would_cover_run_natively_unless_the_device_is_under_test() {
    for (count, validate, expected) in
        [(64, "", "native"), (300, "audit: all", "native"), (3, "strict_device: true", "host")]
    {
        let sandbox =
            suite(&program(""), &range(count), &format!("{{expect_exit: 0, {validate}}}"));
        run_on(&sandbox, "host").expect_status(0);
        assert_eq!(kind(&run_on(&sandbox, "auto").expect_status(0)), expected);
    }
}

#[test]
fn a_program_that_keeps_coming_back_is_translated() {
    let sandbox = suite(&novel(""), &range(400), "{expect_exit: 0, audit: 2}");
    let is_translated = || {
        let run = run_with_gpu(&sandbox, "gpu").expect_status(0);
        assert_eq!(counts(cell(&run), ["passed"]), [400]);
        kind(&run) == "host"
    };
    assert!((0..20).any(|_| is_translated()));
}

#[test]
fn a_case_that_times_out_natively_sends_the_rest_to_a_device() {
    let cases = "{generate: {args: [{from: 1, to: 300}]}, timeout: 0.5}";
    let sandbox = suite(&novel("while (n == 1); return n == 299;"), cases, "{expect_exit: 0}");
    let run = run_with_gpu(&sandbox, "gpu").expect_status(1);
    assert_eq!(["native", "host"].map(|kind| share(cell(&run), kind)), [8, 292]);
    assert_eq!(counts(cell(&run), ["passed", "on_native"]), [298, 9]);
    assert_eq!(failed_ids(cell(&run)), [1, 299]);
}

#[test]
fn builds_for_larger_arenas_do_not_make_host_look_slow() {
    let source = novel("volatile char room[9000 + n % 7]; room[0] = 0; return room[0];");
    let sandbox = suite(&source, &range(50_000), "{expect_exit: 0, audit: 2}");
    let run = run_with_gpu(&sandbox, "gpu").expect_status(0);
    assert_eq!(kind(&run), "host");
}

#[test]
fn moving_to_a_gpu_loses_no_case_and_no_position() {
    const COUNT: u64 = 2_000_000;
    let body = "unsigned x = n; for (int i = 0; i < 3000; i++) x = x * x + (x >> 3); \
        printf(\"%u\", x); return n % 500000 == 0;";
    let sandbox = suite(&program(body), &range(COUNT), "{expect_exit: 0, strict_device: true}");
    // A first run may end before the driver's build does.
    let mut runs = (0..4).map(|_| run_with_gpu(&sandbox, "opencl").expect_status(1));
    let run = runs.find(|run| run.printed.contains("on opencl")).expect("no run moved");
    let [on_host, on_opencl] = ["host", "opencl"].map(|kind| share(cell(&run), kind));
    assert!(on_host > 0 && on_opencl > 0 && on_host + on_opencl == COUNT, "{}", run.printed);
    assert_eq!(failed_ids(cell(&run)), [500_000, 1_000_000, 1_500_000, 2_000_000]);
    assert_eq!(counts(cell(&run), ["total", "passed"]), [COUNT, COUNT - 4]);
}

#[test]
fn a_gpu_that_is_no_opencl_device_is_refused() {
    let sandbox = suite(&program(""), &range(1), "{expect_exit: 0}");
    let run = run_with_gpu(&sandbox, "host").expect_status(2);
    assert!(run.printed.contains("GPUBENCH_AUTO_GPU: `host` is not gpu"), "{}", run.printed);
}

#[test]
fn what_cannot_be_translated_stays_native_and_says_why() {
    let body = r#"volatile long double x = n; printf("%.0Lf\n", x);"#;
    let sandbox = suite(&program(body), &range(1 << 32), "{expect_exit: 0}");
    let run = run_on(&sandbox, "auto").expect_status(1);
    let reason = cell(&run)["reason"].as_str().unwrap();
    assert!(reason.contains("the fall-back would take") && reason.contains("long double"));
}
