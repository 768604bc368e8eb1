//! The five rules: the native build is the arbiter.

use std::process::Command;

use super::{cell, counts, failed_ids, program, run_on, suite};

const THOUSAND: &str = "{generate: {args: [{from: 1, to: 1000}]}}";
pub const ECHO: &str = r#"printf("%ld\n", n);"#;
const WRONG_ON_TENS: &str = r#"printf("%ld\n", n + (n % 10 == 0));"#;

pub fn against_echo(body: &str, cases: &str, more: &str) -> super::Sandbox {
    let sandbox = suite(&program(body), cases, &format!("{{reference: {{files: [r.c]}}, {more}}}"));
    sandbox.write("suite/r.c", program(ECHO));
    sandbox
}

#[test]
fn failures_past_the_limit_are_counted_alike_for_every_size() {
    let sandbox = against_echo(WRONG_ON_TENS, THOUSAND, "max_failures: 3");
    let sizes = ["--set", "work_group=1,8", "--set", "batch=7,auto"];
    let run = sandbox
        .run(&[&["suite", "--set", "device=host,opencl"][..], &sizes].concat())
        .expect_status(1);
    assert_eq!(run.cells().len(), 6);
    for cell in run.cells() {
        let names = [
            "total",
            "passed",
            "failed",
            "unconfirmed",
            "on_device",
            "on_native",
            "audited",
            "output_checked",
        ];
        assert_eq!(counts(cell, names), [1000, 900, 3, 97, 997, 3, 64, 1000]);
        assert_eq!(failed_ids(cell), [10, 20, 30]);
    }
}

#[test]
fn sorting_a_large_batch_loses_no_case_and_no_position() {
    let cases = "{generate: {args: [{from: 1, to: 20000}, [a, b, c, d]]}}";
    let sandbox = against_echo(&format!("n += n == 12345 && *argv[2] == 'c'; {ECHO}"), cases, "");
    let run =
        sandbox.run(&["suite", "--set", "device=opencl", "--set", "batch=65536"]).expect_status(1);
    assert_eq!((failed_ids(cell(&run)), counts(cell(&run), ["passed"])), (vec![49379], [79999]));
}

#[test]
fn a_batch_that_is_sent_in_several_loads_arrives_whole() {
    let source = program(
        r#"long sum = 0; for (int c; (c = getchar()) >= 0;) sum += c - '0'; printf("%ld", sum + n);"#,
    );
    let sandbox = suite(&source, "{file: cases.csv}", "{strict_device: true, audit: 0}");
    let row = |n: usize| {
        let size = if n % 4000 == 3999 { 18_000_000 } else { n % 3000 };
        let digit = n % 10;
        format!("{n},{},{}\n", digit.to_string().repeat(size), digit * size + n)
    };
    let rows: String = (0..9000).map(row).collect();
    sandbox.write("suite/cases.csv", format!("n,stdin,stdout\n{rows}"));
    let run = run_on(&sandbox, "opencl").expect_status(0);
    assert_eq!(counts(cell(&run), ["passed", "on_device"]), [9000, 9000]);
}

#[test]
fn a_failure_shows_its_case_and_can_be_replayed() {
    let sandbox = suite(
        &program(WRONG_ON_TENS),
        r#"{list: [{id: ten, args: ["10", "it's $HOME"], stdout: "10\n"}]}"#,
        "{}",
    );
    let run = run_on(&sandbox, "host").expect_status(1);
    let failure = &cell(&run)["cases"]["failures"][0];
    assert_eq!(
        (&failure["expected"]["stdout"], &failure["actual"]["stdout"]),
        (&"10\n".into(), &"11\n".into())
    );
    let replay = failure["replay"].as_str().unwrap();
    assert!(run.printed.contains(replay), "{}", run.printed);
    assert_eq!(Command::new("bash").args(["-c", replay]).output().unwrap().stdout, b"11\n");
}

#[test]
fn a_device_does_not_get_to_accuse_unless_it_is_under_test() {
    let wrong_under_clang = "#ifdef __clang__\nn += n == 500;\n#endif\n".to_owned() + ECHO;
    let run = run_on(&against_echo(&wrong_under_clang, THOUSAND, ""), "host").expect_status(0);
    assert_eq!(counts(cell(&run), ["passed", "diverged", "on_native"]), [1000, 1, 1]);
    assert!(run.printed.contains("diverged"), "{}", run.printed);

    let strict = run_on(&against_echo(&wrong_under_clang, THOUSAND, "strict_device: true"), "host");
    assert_eq!(cell(&strict.expect_status(1))["state"], "FAILURE");
}

#[test]
fn the_audit_always_has_the_first_and_the_last_case() {
    let wrong_natively = "#ifndef __clang__\nn += n == 1 || n == 1000;\n#endif\n".to_owned() + ECHO;
    let sandbox = against_echo(&wrong_natively, THOUSAND, "audit: 4");
    let runs = [run_on(&sandbox, "host"), run_on(&sandbox, "host")].map(|run| run.expect_status(1));
    for run in &runs {
        assert_eq!(failed_ids(cell(run)), [1, 1000]);
        assert_eq!(counts(cell(run), ["audited", "passed", "failed"]), [4, 998, 2]);
    }
    assert_ne!(counts(cell(&runs[0]), ["audit_seed"]), counts(cell(&runs[1]), ["audit_seed"]));
}

#[test]
fn auditing_all_finds_any_disagreement() {
    let wrong_natively = "#ifndef __clang__\nn += n == 123;\n#endif\n".to_owned() + ECHO;
    let sandbox =
        against_echo(&wrong_natively, "{generate: {args: [{from: 1, to: 300}]}}", "audit: all");
    let run = run_on(&sandbox, "host").expect_status(1);
    assert_eq!((failed_ids(cell(&run)), counts(cell(&run), ["audited"])), (vec![123], [300]));
}

#[test]
fn an_arena_grows_and_then_the_case_runs_natively() {
    let body = r#"volatile char *p = calloc(n, 1); p[n - 1] = 1; printf("%ld\n", n + p[0]);"#;
    let sandbox = against_echo(body, "{generate: {args: [[10, 100000, 70000000, 300000000]]}}", "");
    for cell in run_on(&sandbox, "host,opencl").expect_status(0).cells() {
        assert_eq!(counts(cell, ["passed", "on_device", "on_native"]), [4, 3, 1]);
    }
}

#[test]
fn long_outputs_and_long_loops_stay_on_the_device() {
    let source =
        program("for (volatile long i = 0; i < n; i++) if (i % 1000 == 0) putchar('a' + i % 26);");
    let sandbox =
        suite(&source, "{generate: {args: [[1, 90000, 5000000]]}}", "{reference: {files: [p.c]}}");
    for cell in run_on(&sandbox, "host,opencl").expect_status(0).cells() {
        assert_eq!(counts(cell, ["passed", "on_device"]), [3, 3]);
    }
}

#[test]
fn a_rare_long_case_goes_to_the_native_build_unless_the_device_is_under_test() {
    let body = format!("for (volatile long i = 0; i < (n == 30) * 9000000; i++); {ECHO}");
    for (more, on_native) in [("", 1), ("strict_device: true", 0)] {
        let run = run_on(&against_echo(&body, THOUSAND, more), "host").expect_status(0);
        assert_eq!(counts(cell(&run), ["passed", "on_native"]), [1000, on_native]);
    }
}

#[test]
fn a_steady_cell_gives_every_case_all_its_fuel_and_keeps_its_verdicts() {
    let long = "for (volatile long i = 0; i < (n == 30) * 9000000 || n == 4500; i++);";
    let large = "volatile char *p = calloc(n == 7 ? 100000 : 1, 1); n += *p + (n == 4999);";
    let cases = "{generate: {args: [{from: 1, to: 5000}]}, steady: true, timeout: 0.5}";
    let sandbox = against_echo(&format!("{long} {large} {ECHO}"), cases, "");
    let sizes = ["suite", "--set", "device=host,opencl", "--set", "batch=4200,auto"];
    let run = sandbox.run(&sizes).expect_status(1);
    assert_eq!(run.cells().len(), 4);
    for cell in run.cells() {
        assert_eq!((failed_ids(cell), counts(cell, ["on_native"])), (vec![4500, 4999], [2]));
    }
}

#[test]
fn a_declared_heap_saves_the_build_for_a_larger_arena() {
    let source = program("volatile char *p = calloc(n, 1); return p[n - 1];");
    let builds = [0, 10_000].map(|heap| {
        let cases = format!("{{list: [{{args: ['9000'], exit: 0}}], heap: {heap}}}");
        let sandbox = suite(&source, &cases, "{strict_device: true}");
        let own_cache = |command: &mut Command| {
            command.env("POCL_CACHE_DIR", sandbox.path("pocl"));
        };
        sandbox.run_with(&["suite", "--set", "device=opencl"], own_cache).expect_status(0);
        let cached = walkdir::WalkDir::new(sandbox.path("pocl")).into_iter().flatten();
        cached.filter(|entry| entry.file_name() == "program.bc").count()
    });
    assert_eq!(builds, [2, 1]);
}

#[test]
fn a_trap_that_follows_from_running_out_of_fuel_is_not_the_program_s() {
    let body = format!("volatile long i = 0; while (i < n) i++; if (i != n) abort(); {ECHO}");
    let run = run_on(&against_echo(&body, "{generate: {args: [[1, 100000]]}}", ""), "opencl");
    assert_eq!(counts(cell(&run), ["passed", "on_device", "undefined"]), [2, 2, 0]);
}

#[test]
fn an_endless_case_fails_by_its_native_time_out() {
    let sandbox = against_echo(
        &format!("while (n == 2); {ECHO}"),
        "{generate: {args: [[1, 2]]}, timeout: 0.3}",
        "",
    );
    let run = run_on(&sandbox, "host").expect_status(1);
    assert_eq!(cell(&run)["cases"]["failures"][0]["note"], "did not end within 0.3 s");
}

#[test]
fn what_cannot_be_translated_runs_natively_and_says_why() {
    let body = r#"volatile long double x = n; printf("%.0Lf\n", x);"#;
    let run =
        run_on(&against_echo(body, "{generate: {args: [[1, 2]]}}", ""), "opencl").expect_status(0);
    assert_eq!(cell(&run)["device"]["kind"], "native");
    assert!(run.printed.contains("uses long double"), "{}", run.printed);

    run_on(&against_echo(body, "{generate: {args: [[1, 2]]}}", "strict_device: true"), "host")
        .expect_status(1);

    let endless =
        run_on(&against_echo(body, "{generate: {args: [{from: 0, to: 4294967295}]}}", ""), "host");
    assert_eq!(cell(&endless)["state"], "ERR_OTHER");
    assert!(endless.printed.contains("the fall-back would take"), "{}", endless.printed);
}

#[test]
fn a_reference_that_crashes_ends_the_cell() {
    let sandbox = against_echo(ECHO, THOUSAND, "");
    sandbox.write("suite/r.c", program(&format!("if (n == 77) abort(); {ECHO}")));
    let run = run_on(&sandbox, "host").expect_status(1);
    assert_eq!(cell(&run)["state"], "ERR_OTHER");
    assert_eq!(cell(&run)["reason"], "the reference died of SIGABRT on case 77");
}

#[test]
fn no_case_sees_what_an_earlier_one_left() {
    let body = r#"
        static int calls, table[300] = {5};
        volatile char stack[200], *heap = malloc(500);
        long seen = calls++ + table[0]++ - 5 + table[n % 299 + 1]++;
        #ifdef __clang__
        seen += stack[n % 200] + heap[n % 500];
        #endif
        for (int i = 0; i < 500; i++) stack[i % 200] = heap[i] = 1;
        printf("%ld\n", n + seen);"#;
    let sandbox = against_echo(body, THOUSAND, "strict_device: true");
    assert_eq!(run_on(&sandbox, "host,opencl").expect_status(0).cells().len(), 2);
}

#[test]
fn devices_and_the_native_build_agree_on_loose_newlines() {
    let outputs = ["a", "a\n", "a\r\n", "a\n\n", "a\r", "a\r\r\n", "a\r\nb", "a\nb\r\n", ""];
    let expected = ["a\n", "a\n\n", "a\r\nb", "a\r\r\n"];
    let source =
        "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }";
    let sandbox = suite(source, "{dir: cases}", "{strict_device: true, audit: all}");
    for (number, (output, expected)) in
        expected.iter().flat_map(|e| outputs.map(|o| (o, e))).enumerate()
    {
        sandbox.write(&format!("suite/cases/{}.in", number + 100), output);
        sandbox.write(&format!("suite/cases/{}.out", number + 100), expected);
    }
    for cell in run_on(&sandbox, "host,native").cells() {
        assert_eq!(counts(cell, ["passed", "diverged"]), [8, 0]);
        assert_eq!(cell["reason"], "28 of 36 cases failed");
    }
}

#[test]
fn a_bad_line_deep_in_a_file_is_bad_input() {
    let sandbox = suite(&program(ECHO), "{file: cases.jsonl}", "{}");
    let line = "{\"args\": [\"1\"], \"stdout\": \"1\\n\"}\n";
    sandbox.write("suite/cases.jsonl", line.repeat(200_000) + "{\"arg\": []}\n");
    let run = run_on(&sandbox, "host").expect_status(2);
    assert!(run.printed.contains("cases.jsonl:200001"), "{}", run.printed);
}
