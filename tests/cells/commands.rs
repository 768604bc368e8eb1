//! `record`, `translate`, `devices` and `cache`.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

use super::{Sandbox, cell, counts, program, run_on, suite};

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

fn record(sandbox: &Sandbox, more: &[&str]) -> Output {
    let words = ["record", "suite/p.c", "--cases", "suite/inputs.txt", "-o", "suite/cases.jsonl"];
    sandbox.gpubench(&words).args(more).output().unwrap()
}

#[test]
fn every_device_records_the_same_cases_file() {
    let body = r#"if (n == 3) abort(); for (long i = 0; i < n; i++) putchar(MARK); return n % 7;"#;
    let sandbox = suite(&program(body), "{}", "{}");
    sandbox.write("suite/inputs.txt", "2\n3\n500\n");
    for device in ["native", "host", "opencl"] {
        let output = record(&sandbox, &["--force", "--cflags=-DMARK=120", "--device", device]);
        assert!(output.status.success(), "{}", printed(&output));
        let lines: Vec<Value> = sandbox
            .read("suite/cases.jsonl")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let behaviours: Vec<_> = lines
            .iter()
            .map(|line| json!([line["stdout"], line["exit"], line["ran_on"]]))
            .collect();
        assert_eq!(
            behaviours,
            [
                json!(["xx", 2, device]),
                json!(["", 134, "native"]),
                json!(["x".repeat(500), 3, device])
            ]
        );
    }
    sandbox.write(
        "suite/gpubench.yml",
        "t: {build: {files: [p.c], cflags: -DMARK=120}, run: {cases: {file: cases.jsonl}}}",
    );
    let run = run_on(&sandbox, "host").expect_status(0);
    assert_eq!(counts(cell(&run), ["passed", "undefined"]), [3, 0]);
}

#[test]
fn record_replaces_a_file_only_when_forced() {
    let sandbox = suite(&program(""), "{}", "{}");
    sandbox.write("suite/inputs.txt", "1\n").write("suite/cases.jsonl", "precious");
    let output = record(&sandbox, &[]);
    assert_eq!(
        (output.status.code(), sandbox.read("suite/cases.jsonl")),
        (Some(2), "precious".to_owned())
    );
    assert!(printed(&output).contains("--force"));
}

#[test]
fn record_gives_a_case_the_time_that_is_asked() {
    let sandbox = suite(&program("for (volatile int ever = 1; ever;);"), "{}", "{}");
    sandbox.write("suite/inputs.txt", "1\n");
    let output = record(&sandbox, &["--timeout", "0.2"]);
    assert!(printed(&output).contains("case 1 did not end within 0.2 s"), "{}", printed(&output));
}

#[test]
fn record_writes_through_a_link_and_to_a_stream() {
    let sandbox = suite(&program("return n;"), "{}", "{}");
    sandbox.write("suite/inputs.txt", "7\n").write("real.jsonl", "old");
    std::os::unix::fs::symlink("../real.jsonl", sandbox.path("suite/cases.jsonl")).unwrap();
    assert!(record(&sandbox, &["--force"]).status.success());
    assert!(sandbox.read("real.jsonl").contains("\"exit\":7"));

    let words = ["record", "suite/p.c", "--cases", "suite/inputs.txt", "-o", "/dev/fd/1"];
    let output = sandbox.gpubench(&words).output().unwrap();
    assert_eq!(output.stdout, sandbox.read("real.jsonl").as_bytes(), "{}", printed(&output));
}

#[test]
fn record_succeeds_when_nobody_reads_its_messages() {
    let sandbox = suite(&program(""), "{}", "{}");
    sandbox.write("suite/inputs.txt", "1\n");
    let (_, closed) = std::io::pipe().unwrap();
    let words = ["record", "suite/p.c", "--cases", "suite/inputs.txt", "-o", "cases.jsonl"];
    assert!(sandbox.gpubench(&words).stderr(closed).status().unwrap().success());
}

#[test]
fn a_disagreement_records_nothing() {
    let sandbox = suite(&program("#ifdef __clang__\nif (n == 2) return 1;\n#endif"), "{}", "{}");
    sandbox.write("suite/inputs.txt", "1\n2\n");
    let output = record(&sandbox, &["--device", "host"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(printed(&output).contains("disagree on case 2"), "{}", printed(&output));
    assert_eq!(fs::read_dir(sandbox.path("suite")).unwrap().count(), 3);
}

#[test]
fn translate_writes_a_kernel_that_compiles() {
    let sandbox = suite(&program(r#"printf("%ld\n", n);"#), "{}", "{}");
    let output = sandbox.gpubench(&["translate", "suite/p.c", "-o", "out"]).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    let checked = Command::new(super::common::clang())
        .args(["-cl-std=CL1.2", "-fsyntax-only"])
        .arg(sandbox.path("out/kernel.cl"))
        .output()
        .unwrap();
    assert!(checked.status.success(), "{}", printed(&checked));
}

#[test]
fn translate_names_what_it_lacks() {
    let sandbox = suite(&program("extern int fork(void); return fork();"), "{}", "{}");
    let output = sandbox.gpubench(&["translate", "suite/p.c", "-o", "out"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(printed(&output).contains("it needs fork"), "{}", printed(&output));
}

#[test]
fn devices_lists_pocl() {
    let listed = printed(&Sandbox::default().gpubench(&["devices"]).output().unwrap());
    let is_pocl =
        |line: &str| line.contains("usable") && line.contains("Portable Computing Language");
    assert!(listed.lines().any(is_pocl), "{listed}");
}

#[test]
fn the_first_translation_is_kept_though_the_library_was_built_during_it() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"a\"); }");
    for folder in ["first", "second"] {
        assert!(
            sandbox
                .gpubench(&["translate", "a.c", "-o", folder])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let entries = std::fs::read_dir(sandbox.path("home/cache/builds")).unwrap().flatten();
    assert_eq!(entries.filter(|it| it.path().join("program.wasm").exists()).count(), 1);
}

#[test]
fn the_cache_can_be_cleared() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("suite/p.c", program("")).write("suite/inputs.txt", "1\n");
    assert!(record(&sandbox, &[]).status.success());
    let size = |args: &[&str]| printed(&sandbox.gpubench(args).output().unwrap());
    assert!(size(&["cache"]).contains("KiB of 2.00 GiB"));
    assert!(size(&["cache", "--clear"]).contains(": 0 B of"));
}
