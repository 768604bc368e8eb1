//! What a device must leave to the native build.

use std::fs;

use serde_json::{Value, json};

use crate::DEVICES;
use crate::common::{Run, Sandbox, shipped};

/// Runs a program, without an audit, on cases that all expect `stdout`.
fn run(source: &str, arguments: &[&str], stdout: &str) -> Run {
    let cases: Vec<Value> = arguments
        .iter()
        .map(|word| json!({"id": word, "args": [word], "stdout": stdout}))
        .collect();
    let expression = json!({"program": {
        "build": {"files": ["program.c"], "sources": {"ldflags": "-lm -pthread"}},
        "run": {"cases": {"list": cases, "timeout": 1}, "iterate": {"device": {"values": DEVICES}}},
        "validate": {"audit": 0},
    }});
    let sandbox = Sandbox::default();
    sandbox.write("suite/program.c", source).write("suite/gpubench.yml", expression.to_string());
    let run = sandbox.run(&["suite", "--no-bank"]);
    assert_eq!(run.cells().len(), DEVICES.len(), "{}", run.printed);
    run
}

/// One case for each `WAY("...")` of the program, and a last one that takes none of them.
fn run_every_way(program: &str, stdout: &str) -> (Run, usize) {
    let source = fs::read_to_string(shipped(&format!("tests/libc/programs/{program}"))).unwrap();
    let ways = source.split("WAY(\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let arguments: Vec<&str> = ways.chain(["none"]).collect();
    (run(&source, &arguments, stdout), arguments.len() - 1)
}

#[test]
fn what_kills_the_native_build_never_passes_on_a_device() {
    let (run, ways) = run_every_way("fatal.c", "survived\n");
    for cell in run.expect_status(1).cells() {
        assert_eq!(cell["cases"]["failed"], ways, "{cell}");
        assert_eq!(cell["cases"]["on_device"], 1, "{cell}");
    }
}

#[test]
fn a_case_that_asks_what_a_device_cannot_know_gets_the_native_answer() {
    let (run, ways) = run_every_way("unknowable.c", "yes\n");
    for cell in run.expect_status(0).cells() {
        assert_eq!(cell["cases"]["on_native"], ways, "{cell}");
        assert_eq!(cell["cases"]["on_device"], 1, "{cell}");
        assert_eq!(cell["cases"]["diverged"], 0, "{cell}");
    }
}

#[test]
fn a_program_beyond_clclibc_runs_natively() {
    let programs = [
        ("setjmp.h", "jmp_buf back; if (!setjmp(back)) longjmp(back, 1);"),
        ("pthread.h", "pthread_mutex_t lock; pthread_mutex_init(&lock, NULL);"),
        ("sys/socket.h", "if (argc > 9) socket(AF_UNIX, SOCK_STREAM, 0);"),
        ("complex.h", "if (cabs(csqrt(-argc)) < 1) return 1;"),
        ("float.h", "volatile long double sum = 1; if (sum + LDBL_EPSILON / 4 != 1) return 1;"),
    ];
    for (header, body) in programs {
        let source = format!(
            "#include <{header}>\n#include <stdio.h>\n\
             int main(int argc, char **argv) {{ {body} puts(\"yes\"); }}\n"
        );
        for cell in run(&source, &["only"], "yes\n").expect_status(0).cells() {
            assert_eq!(cell["device"]["kind"], "native", "{header}: {cell}");
        }
    }
}
