//! `run.function` and ParTeCL's results.

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

/// The arguments of a call, and its output.
type Call<'a> = (&'a [&'a str], &'a str);

fn run(sandbox: &Sandbox, suite: &str, devices: &str) -> Run {
    sandbox.write("t/gpubench.yml", suite).run(&[
        "t",
        "--no-bank",
        "--set",
        &format!("device={devices}"),
    ])
}

/// Calls functions of functions.c, and expects each call to end with `exit`.
fn call(functions: &[(&str, &[Call<'_>])], exit: u8, devices: &str) -> Run {
    let sandbox = Sandbox::default();
    sandbox.write("t/f.c", include_str!("functions.c"));
    let test = |(number, (function, calls)): (usize, &(&str, &[Call<'_>]))| {
        let case =
            |(args, stdout): &Call<'_>| json!({"args": args, "stdout": stdout, "exit": exit});
        let list: Value = calls.iter().map(case).collect();
        format!(
            "f{number}:\n  build: {{files: [f.c], cflags: -O0 -Wall -Wextra -pedantic -Werror}}\n  \
             run: {{function: {function}, cases: {{list: {list}}}}}\n  validate: {{strict_device: true}}\n"
        )
    };
    run(&sandbox, &functions.iter().enumerate().map(test).collect::<String>(), devices)
}

#[track_caller]
fn assert_calls(functions: &[(&str, &[Call<'_>])]) {
    assert_eq!(call(functions, 0, "native").expect_status(0).cells().len(), functions.len());
}

#[test]
fn scalars_have_their_types_from_the_source() {
    assert_calls(&[
        ("gcd", &[(&["012", "0x12"], "6\n"), (&["-2147483648", "0"], "-2147483648\n")]),
        ("widest", &[(&["18446744073709551615", "-1", "2"], "18446744073709551614\n")]),
        ("half", &[(&["0.2"], "0.100000001\n")]),
        ("ratio", &[(&["1", "3"], "0.33333333333333331\n"), (&["0", "0"], "nan\n")]),
        ("is_green", &[(&["1", "false"], "1\n"), (&["1", "1"], "0\n")]),
        ("next", &[(&["a"], "b\n"), (&[" "], "!\n"), (&["65"], "B\n")]),
    ]);
}

#[test]
fn strings_arrays_and_structs_go_in_and_out() {
    assert_calls(&[
        ("find", &[(&["a, b", ","], ", b\n"), (&["", "x"], "(null)\n")]),
        ("twice", &[(&["a b"], "a ba b\n")]),
        ("sum", &[(&["1 2 -7", "3"], "-4\n"), (&["[1, 2]", "2"], "3\n"), (&["", "0"], "0\n")]),
        ("negate", &[(&["1 -2 3", "2"], "-1 2 3\n")]),
        ("transpose", &[(&["1 2 3 4"], "1 3 2 4\n")]),
        ("corner", &[(&["2", "1 2 3 4"], "3\n")]),
        ("heavier", &[(&["1 0.5 ab", "2 1.5 cd"], "2 1.5 cd\n")]),
        ("last_length", &[(&["a bcd", "2"], "3\n")]),
        ("first", &[(&["7 8"], "7\n")]),
        ("{name: first, text: bytes}", &[(&["7 8"], "55\n")]),
    ]);
}

#[test]
fn outputs_and_globals_are_results() {
    assert_calls(&[
        (
            "{name: divide, result: [return, rest]}",
            &[(&["7", "2"], "3\n1\n"), (&["0", "7", "2"], "3\n1\n")],
        ),
        ("{name: evens, result: 'out[return]'}", &[(&["5"], "0 2 4\n"), (&["0"], "\n")]),
        ("{name: negate, result: 'values[count + 1]'}", &[(&["1 2", "3"], "-1 -2 0 0\n")]),
        (
            "{name: note, inputs: [calls, label], result: [calls, history]}",
            &[(&["5", "1", "a b"], "noted a b\n2\n0 5 0\n")],
        ),
    ]);
}

#[test]
fn a_named_constant_gives_an_output_its_room() {
    let sandbox = Sandbox::default();
    let source =
        "#define N 400000\nvoid fill(int *out) { for (int i = 0; i < N; i++) out[i] = 1; }";
    let suite = "f:\n  build: {files: [f.c]}\n  \
                 run: {function: {name: fill, result: 'out[N]'}, cases: {list: [{exit: 0}]}}";
    run(sandbox.write("t/f.c", source), suite, "native").expect_status(0);
}

#[test]
fn calls_run_on_devices() {
    let calls: &[Call<'_>] = &[(&["1 0.5 ab", "0x2 1.5 cd"], "2 1.5 cd\n")];
    let run = call(&[("heavier", calls)], 0, "host,opencl").expect_status(0);
    let on_device: Vec<_> = run.cells().iter().map(|cell| &cell["cases"]["on_device"]).collect();
    assert_eq!(on_device, [1, 1]);
}

#[test]
fn an_argument_that_does_not_fit_aborts_the_case() {
    let found =
        |text| format!("gpubench: expected an integer that fits its type, found \"{text}\"\n");
    let bad: &[Call<'_>] = &[
        (&["1"], "gpubench: the number of arguments is 1, not 2\n"),
        (&["1", "2 3"], "gpubench: expected nothing more in the argument, found \"3\"\n"),
        (&["1", ""], &found("")),
        (&["1", "1x"], &found("1x")),
        (&["1", "4294967296"], &found("4294967296")),
        (&["1", "18446744073709551617"], &found("18446744073709551617")),
    ];
    let array: &[Call<'_>] =
        &[(&["5"], "gpubench: out is an array; write its result as out[LENGTH]\n")];
    let long: &[Call<'_>] =
        &[(&["5", "123456789"], "gpubench: expected nothing more in the argument, found \"9\"\n")];
    let functions = [
        ("gcd", bad),
        ("{name: evens, result: out}", array),
        ("{name: note, inputs: label}", long),
    ];
    call(&functions, 134, "native").expect_status(0);
}

#[track_caller]
fn assert_bad_input(run: Run, message: &str) {
    let printed = run.expect_status(2).printed;
    assert!(printed.contains(message), "{printed}");
}

#[test]
fn what_cannot_be_called_is_explained() {
    for (function, message) in [
        ("transpos", "did you mean `transpose`?"),
        ("apply", "parameter `function`: no text stands for a function"),
        ("length", "parameter `list`: no text stands for the pointer in it"),
        ("{name: gcd, result: missing}", "result `missing`: it is neither"),
        ("{name: gcd, result: 'a[2]'}", "not an array"),
        ("{name: gcd, result: 'a b'}", "is not NAME or NAME[LENGTH]"),
        ("{name: note, result: return}", "it is void"),
        ("{name: gcd, reslut: a}", "did you mean `result`?"),
    ] {
        assert_bad_input(call(&[(function, &[(&[], "")])], 0, "native"), message);
    }
}

#[test]
fn old_c_in_several_files_is_called_and_its_changes_are_seen() {
    let sandbox = Sandbox::default();
    sandbox.write("t/a dir/main.c", "main(argc, argv) char **argv; { return getline(); }\n");
    sandbox.write("t/a dir/old.h", "typedef float bool;\nchar *malloc();\n").write(
        "t/a dir/old.c",
        "\u{feff}#include \"old.h\"\r\ngetline() { return 2; }\nstatic scale(text, by, more)\n\
         char *text; bool by;\n{ return *text * by + more + OFFSET; }",
    );
    let suite = "old:\n  build: {files: [a dir/main.c, a dir/old.c], cflags: -std=c89 -DOFFSET=1000}\n  \
                 run: {function: scale, cases: {list: [{args: [d, 0.5, 3], stdout: \"1053\\n\"}]}}";
    run(&sandbox, suite, "native").expect_status(0);
    for (header, message) in
        [("typedef int bool;", "expected an integer"), ("#error gone", "does not compile")]
    {
        let printed =
            run(sandbox.write("t/a dir/old.h", header), suite, "native").expect_status(1).printed;
        assert!(printed.contains(message), "{printed}");
    }
}

/// Fails every case, so that the results have its output.
const SHOW_OUTPUT: &str = "expect_exit: 99";

fn partecl(config: &str, tests: &str, devices: &str, validate: &str) -> Run {
    let sandbox = Sandbox::default();
    sandbox
        .write("t/src/p.c", COUNTER)
        .write("t/src/p.h", "#include <stdio.h>\n#include <stdlib.h>\n");
    sandbox.write("t/config", config).write("t/tests", tests);
    let suite = "p:\n  build: {files: [src/p.c]}\n  run: {cases: {partecl: {config: config, tests: tests}}}\n  \
                 validate:\n    strict_device: true\n    ";
    run(&sandbox, &[suite, validate].concat(), devices)
}

fn outputs(cell: &Value) -> Vec<(&str, u64)> {
    let failures = cell["cases"]["failures"].as_array().unwrap().iter().map(|case| &case["actual"]);
    failures
        .map(|actual| (actual["stdout"].as_str().unwrap(), actual["exit"].as_u64().unwrap()))
        .collect()
}

pub const COUNTER: &str = r#"#include "p.h"
int table[3], total;
static int add(int a, int b) { total += a + b; return a + b; }
void fill(int *out, int n, double *mean) { while (n--) out[n] = table[n]; *mean = 0.5; }
main(argc, argv) char **argv; {
    int n = atoi(argv[1]), sum, copy[3];
    double mean;
    char word[9], letter = 'x';
    if (n < 0) return 1;
    printf("prompt %d\n", sum = add(add(n, 1), 2));
    scanf("%8s %c", word, &letter);
    fill(copy, n, &mean);fputc(word[0], stdout);fputc(letter, stdout);
    if (n == 1) exit(2); else sum++;
}"#;

#[test]
fn partecl_results_of_every_kind_are_the_output() {
    let config = "input: int n 1\ninput: int table[3]\nstdin: char* word\nstdin: char letter\n\
        result: int sum variable: sum\nresult: int total variable: total\n\
        result: char* word variable: word\nresult: char letter variable: letter\n\
        result: int added function: add RET\nresult: int copy[n] function: fill ARG 1\n\
        result: double mean function: fill ARG 3\nresult: char out[500] function: fputc ARG 1\n";
    let tests = "1 2 7 8 9 <\"ab\" <\"c\"\n2 1 4 5 6 <\"d\" <\"e\"\n3 -1 0 0 0\n";
    assert_eq!(
        outputs(partecl(config, tests, "native", SHOW_OUTPUT).cells()[0]),
        [
            ("6\n8\nab\nc\n5\n7 8\n0.5\nac\n", 0),
            ("4\n6\nd\ne\n4\n4\n0.5\nde\n", 2),
            ("0\n0\n\nx\n\n\n\n\n", 1)
        ]
    );
    let against_itself = "reference: {files: [src/p.c]}";
    let run = partecl(config, tests, "host", against_itself).expect_status(0);
    assert_eq!(run.cells()[0]["cases"]["on_device"], 3);
}

#[test]
fn each_file_of_a_partecl_program_gets_its_own_headers() {
    let sandbox = Sandbox::default();
    let main = "#include \"own.h\"\n#define MORE \"more.h\"\n#include MORE\n#include \"given.h\"\n\
        int other(void);\nint main(void) { int sum = OWN + ONE + GIVEN + other(); return 0; }";
    sandbox
        .write("t/a/main.c", main)
        .write("t/a/own.h", "#define OWN 1000")
        .write("t/a/more.h", "#define ONE 1")
        .write("t/b/other.c", "  # include \"own.h\"\nint other(void) { return OWN; }")
        .write("t/b/own.h", "#define OWN 200")
        .write("t/b/given.h", "#define GIVEN 90")
        .write("t/include/given.h", "#define GIVEN 30")
        .write("t/config", "result: int sum variable: sum")
        .write("t/tests", "1\n");
    let suite = format!(
        "p:\n  build: {{files: [a/main.c, b/other.c], sources: {{cflags: -I@SRCPATH@/include}}}}\n  \
         run: {{cases: {{partecl: {{config: config, tests: tests}}}}}}\n  validate: {{{SHOW_OUTPUT}}}"
    );
    for cell in run(&sandbox, &suite, "native,host").cells() {
        assert_eq!((outputs(cell), &cell["notes"]), (vec![("1231\n", 0)], &Value::Null));
    }
}

#[test]
fn a_partecl_config_without_results_keeps_the_programs_output() {
    let run = partecl("input: int n 1", "1 1 <\"a b\"", "native", SHOW_OUTPUT);
    assert_eq!(outputs(run.cells()[0]), [("prompt 4\nab", 2)]);
    assert_bad_input(
        partecl("result: int r function: sub RET", "1", "native", SHOW_OUTPUT),
        "never calls `sub`",
    );
    assert_bad_input(
        partecl("result: int r function: add ARG 3", "1", "native", SHOW_OUTPUT),
        "no argument 3",
    );
}
