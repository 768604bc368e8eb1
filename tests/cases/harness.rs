//! `run.function` and ParTeCL's results, built natively.

use std::fs;

use anyhow::Result;
use gpubench::cases::{Case, CasesSpec};
use gpubench::harness::{FunctionSpec, wrap};
use gpubench::native::Native;
use gpubench::program::Program;

use crate::common::Sandbox;
use crate::support::*;

fn outputs(
    program: &Program,
    function: Option<&str>,
    spec: &CasesSpec,
    cases: &[Case],
) -> Result<Vec<String>> {
    let function: Option<FunctionSpec> = function.map(serde_saphyr::from_str).transpose()?;
    let wrapped = wrap(program, function.as_ref(), spec, &program.dir.join("out"))?;
    let native = Native::new(&build(&wrapped), spec)?;
    let shown = |case| {
        let finished = native.run(case)?;
        let status =
            if finished.exit == 0 { String::new() } else { format!("exit {}", finished.exit) };
        Ok(String::from_utf8(finished.stdout)? + &status)
    };
    cases.iter().map(shown).collect()
}

/// Calls a function of functions.c once for each list of arguments.
fn call(function: &str, calls: &[&[&str]]) -> Result<Vec<String>> {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("f.c", include_str!("functions.c"));
    let cflags = ["-O0", "-Wall", "-Wextra", "-pedantic", "-Werror"].map(String::from).into();
    let cases: Vec<_> = calls.iter().map(|args| case(args, "")).collect();
    outputs(
        &Program { cflags, ..program(&sandbox, &["f.c"]) },
        Some(function),
        &spec(&sandbox, "{}"),
        &cases,
    )
}

#[track_caller]
fn assert_calls(function: &str, calls: &[(&[&str], &str)]) {
    let (args, expected): (Vec<_>, Vec<_>) = calls.iter().copied().unzip();
    assert_eq!(call(function, &args).unwrap(), expected, "{function}");
}

#[test]
fn scalars_have_their_types_from_the_source() {
    assert_calls("gcd", &[(&["012", "0x12"], "6\n"), (&["-2147483648", "0"], "-2147483648\n")]);
    assert_calls("widest", &[(&["18446744073709551615", "-1", "2"], "18446744073709551614\n")]);
    assert_calls("half", &[(&["0.2"], "0.100000001\n")]);
    assert_calls("ratio", &[(&["1", "3"], "0.33333333333333331\n"), (&["0", "0"], "nan\n")]);
    assert_calls("is_green", &[(&["1", "false"], "1\n"), (&["1", "1"], "0\n")]);
    assert_calls("next", &[(&["a"], "b\n"), (&[" "], "!\n"), (&["65"], "B\n")]);
}

#[test]
fn strings_arrays_and_structs_go_in_and_out() {
    assert_calls("find", &[(&["a, b", ","], ", b\n"), (&["", "x"], "(null)\n")]);
    assert_calls("twice", &[(&["a b"], "a ba b\n")]);
    assert_calls(
        "sum",
        &[(&["1 2 -7", "3"], "-4\n"), (&["[1, 2]", "2"], "3\n"), (&["", "0"], "0\n")],
    );
    assert_calls("negate", &[(&["1 -2 3", "2"], "-1 2 3\n")]);
    assert_calls("transpose", &[(&["1 2 3 4"], "1 3 2 4\n")]);
    assert_calls("corner", &[(&["2", "1 2 3 4"], "3\n")]);
    assert_calls("heavier", &[(&["1 0.5 ab", "2 1.5 cd"], "2 1.5 cd\n")]);
    assert_calls("last_length", &[(&["a bcd", "2"], "3\n")]);
    assert_calls("first", &[(&["7 8"], "7\n")]);
    assert_calls("{name: first, text: bytes}", &[(&["7 8"], "55\n")]);
}

#[test]
fn outputs_and_globals_are_results() {
    assert_calls(
        "{name: divide, result: [return, rest]}",
        &[(&["7", "2"], "3\n1\n"), (&["0", "7", "2"], "3\n1\n")],
    );
    assert_calls("{name: evens, result: 'out[return]'}", &[(&["5"], "0 2 4\n"), (&["0"], "\n")]);
    assert_calls("{name: negate, result: 'values[count + 1]'}", &[(&["1 2", "3"], "-1 -2 0 0\n")]);
    assert_calls(
        "{name: note, inputs: [calls, label], result: [calls, history]}",
        &[(&["5", "1", "a b"], "noted a b\n2\n0 5 0\n")],
    );
}

#[test]
fn an_argument_that_does_not_fit_never_passes() {
    let bad: [&[&str]; 6] = [
        &["1"],
        &["1", "x"],
        &["1", ""],
        &["1", "2 3"],
        &["1", "4294967296"],
        &["1", "99999999999999999999"],
    ];
    for output in call("gcd", &bad).unwrap() {
        assert!(output.starts_with("gpubench: ") && output.ends_with("exit 134"), "{output}");
    }
}

#[test]
fn an_array_is_not_taken_for_one_element() {
    let advice = "gpubench: out is an array; write its result as out[LENGTH]\nexit 134";
    assert_calls("{name: evens, result: out}", &[(&["5"], advice)]);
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
        ("{name: gcd, reslut: a}", "unknown field"),
    ] {
        assert_refused(call(function, &[]), message);
    }
}

#[test]
fn old_c_in_several_files_is_called_and_left_as_it_is() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("a dir/main.c", "main(argc, argv) char **argv; { return getline(); }\n");
    sandbox.write("a dir/old.h", "typedef int bool;\nchar *malloc();\n").write(
        "a dir/old.c",
        "\u{feff}#include \"old.h\"\r\ngetline() { return 2; }\nstatic scale(text, by, more)\nchar *text; float by;\n\
         { bool first = *text; return first * by + more + OFFSET; }",
    );
    let cflags = vec!["-std=c89".into(), "-DOFFSET=1000".into()];
    let program = Program { cflags, ..program(&sandbox, &["a dir/main.c", "a dir/old.c"]) };
    let run = || {
        outputs(&program, Some("scale"), &spec(&sandbox, "{}"), &[case(&["d", "0.5", "3"], "")])
            .unwrap()
    };
    let written =
        || fs::metadata(sandbox.path("out/gpubench-1-old.c")).unwrap().modified().unwrap();
    let (first, first_time) = (run(), written());
    assert_eq!(first, ["1053\n"]);
    assert_eq!((run(), written()), (first, first_time));
}

fn partecl(source: &str, config: &str, tests: &str) -> Result<Vec<String>> {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("src/p.c", source).write("src/p.h", "#include <stdio.h>\n#include <stdlib.h>\n");
    let spec = spec(
        sandbox.write("config", config).write("tests", tests),
        "partecl: {config: config, tests: tests}",
    );
    outputs(&program(&sandbox, &["src/p.c"]), None, &spec, &cases(&spec)?)
}

const COUNTER: &str = r#"#include "p.h"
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
        partecl(COUNTER, config, tests).unwrap(),
        [
            "6\n8\nab\nc\n5\n7 8\n0.5\nac\n",
            "4\n6\nd\ne\n4\n4\n0.5\nde\nexit 2",
            "0\n0\n\nx\n\n\n\n\nexit 1"
        ]
    );
}

#[test]
fn a_partecl_config_without_results_keeps_the_programs_output() {
    assert_eq!(partecl(COUNTER, "input: int n 1", "1 1 <\"a b\"").unwrap(), ["prompt 4\nabexit 2"]);
    assert_refused(partecl(COUNTER, "result: int r function: sub RET", "1"), "never calls `sub`");
    assert_refused(partecl(COUNTER, "result: int r function: add ARG 3", "1"), "no argument 3");
}
