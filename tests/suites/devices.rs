//! The matrix of a Test Expression with cases.

use serde_json::json;

use crate::common::Sandbox;
use crate::support::*;

/// `more` goes into `run`.
fn with_cases(more: &str) -> Sandbox {
    let sandbox = suite(&format!(
        "a:\n  build: {{files: a.c}}\n  run:\n    cases: {{list: [{{stdout: \"hello\\n\"}}]}}\n    {more}"
    ));
    sandbox.write("s/a.c", HELLO_C);
    sandbox
}

#[test]
fn a_profile_that_omits_the_axes_gives_auto() {
    let run = with_cases("").run(&["--dry-run", "-p", "mpi", "s"]).expect_status(0);
    assert_eq!(run.printed, "s/a_cc\ns/a\n");
    let auto = json!({"device": "auto", "work_group": "auto", "batch": "auto"});
    assert_eq!(run.json["jobs"][1]["criteria"], auto);
}

#[test]
fn an_axis_that_means_nothing_on_a_device_makes_no_cells() {
    let sandbox = with_cases(
        "iterate: {device: {values: [gpu, host, native]}, batch: {values: [65536]}, \
         work_group: {values: [{op: mul, from: 32, to: 64, of: 2}]}}",
    );
    let gpu = ["s/a_batch65536_devicegpu_work_group32", "s/a_batch65536_devicegpu_work_group64"];
    let host = "s/a_batch65536_devicehost";
    assert_eq!(sandbox.plan(&["s"])[1..], [gpu[0], gpu[1], host, "s/a_devicenative"]);
    assert_eq!(sandbox.plan(&["-p", "h100", "s"])[1..], [gpu[0], gpu[1], host]);
    let set =
        sandbox.plan(&["-p", "h100", "--set", "device=opencl", "--set", "work_group=auto", "s"]);
    assert_eq!(set[1..], ["s/a_batch65536_deviceopencl_work_groupauto"]);
}

#[test]
fn the_card_profiles_sweep_the_gpu_with_host_as_baseline() {
    for profile in ["k40", "h100"] {
        let plan = with_cases("").plan(&["-p", profile, "s"]);
        let count = |device| plan.iter().filter(|name| name.contains(device)).count();
        assert_eq!((count("devicegpu"), count("devicehost")), (18, 3));
    }
    let odd_group = with_cases("iterate: {work_group: {values: 48}, batch: {values: 65536}}");
    assert_eq!(odd_group.plan(&["-p", "h100", "s"])[1..], ["s/a_batch65536_devicehost"]);
}

#[test]
fn criteria_cross_over_only_when_named() {
    let named = with_cases("iterate: {n_mpi: {values: 1}}");
    assert_eq!(named.plan(&["-p", "mpi", "s"])[1..], ["s/a_n1"]);
    let commands = suite("a: {run: {cwd: .}}\nb: {run: {iterate: {device: {values: host}}}}");
    assert_eq!(commands.plan(&["-p", "h100", "s"]), ["s/a", "s/b_devicehost"]);
}

#[test]
fn a_failed_case_is_shown_and_can_be_replayed() {
    let sandbox = suite("a: {build: {files: a.c}, run: {cases: {file: '@SRCPATH@/it''s.jsonl'}}}");
    let cases = r#"{"id": "greeting", "args": ["a b"], "stdout": "hullo\n"}"#;
    sandbox.write("s/a.c", HELLO_C).write("s/it's.jsonl", cases);
    std::fs::rename(sandbox.path("s"), sandbox.path("my $uite")).unwrap();
    let run = sandbox.run(&["--set", "device=native", "s:my $uite"]).expect_status(1);
    let shown =
        ["case greeting", "'a b'", r#"expected: "hullo\n", exit 0"#, r#"actual:   "hello\n""#];
    shown.into_iter().for_each(|text| assert_has(&run.printed, text));
    let replayed = sandbox.gpubench(&["exec", "s/a_devicenative"]).output().unwrap();
    assert_eq!(replayed.stdout, b"hello\n");
}

#[test]
fn resume_runs_a_cell_again_when_its_cases_or_headers_change() {
    let sandbox = suite("a: {build: {files: a.c}, run: {cases: {file: cases.jsonl}}}");
    sandbox.write("s/a.c", "#include \"word.h\"\n".to_owned() + HELLO_C).write("s/word.h", "");
    let resume = |sandbox: &Sandbox| sandbox.run(&["--resume", "--set", "device=native", "s"]);
    resume(sandbox.write("s/cases.jsonl", r#"{"stdout": "hello\n"}"#)).expect_status(0);
    assert_has(&resume(&sandbox).expect_status(0).printed, "devicenative [kept]");
    resume(sandbox.write("s/cases.jsonl", r#"{"stdout": "hi\n"}"#)).expect_status(1);
    resume(sandbox.write("s/word.h", "#define WORD \"hi\"\n")).expect_status(0);
}

#[test]
fn files_may_be_wildcards_and_cases_may_come_from_a_dependency() {
    let sandbox = suite(
        r#"
write: {run: {program: "echo '{\"exit\": 7}' >cases.jsonl"}}
a:
  build: {files: 'src/*.c'}
  run: {cases: {file: '@BUILDPATH@/cases.jsonl'}, depends_on: write}
"#,
    );
    sandbox.write("s/src/main.c", "extern int status;\nint main(void) { return status; }");
    let run =
        sandbox.write("s/src/status.c", "int status = 7;").run(&["--set", "device=native", "s"]);
    assert_eq!(run.expect_status(0).result("s/a_devicenative")["cases"]["passed"], 1);
}

#[test]
fn the_cpu_profile_runs_both_devices_and_records_both_compilers() {
    let run = with_cases("").run(&["-p", "cpu", "s"]).expect_status(0);
    assert_eq!(run.states(), ["a_cc SUCCESS", "a_devicehost SUCCESS", "a_devicenative SUCCESS"]);
    let compilers = &run.json["run"]["compilers"];
    assert_has(compilers["translator"].as_str().unwrap(), "clang version");
    assert!(compilers["cc"].is_string());
}

#[test]
fn what_cannot_apply_to_cases_is_refused() {
    for (more, message) in [
        ("iterate: {devise: {values: gpu}}", "unknown criterion `devise`; did you mean `device`?"),
        ("iterate: {device: {values: cuda}}", "s/gpubench.yml:1: s/a: criterion `device`: unknown"),
        ("iterate: {batch: {values: 0}}", "criterion `batch`"),
        ("program: x", "`run.program` cannot stand beside"),
        ("\n  validate: {match: {m: {expr: x}}}", "`validate.match` cannot stand beside"),
        ("\n  validate: {script: {path: x}}", "`validate.script` cannot stand beside"),
        ("\n  validate: {expect_exit: 300}", "from 0 to 255"),
    ] {
        assert_has(&with_cases(more).refusal(&["-p", "h100", "s"]), message);
    }
    assert_has(&with_cases("").refusal(&["--set", "device=cuda", "s"]), "unknown device `cuda`");
}
