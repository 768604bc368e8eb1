//! `--resume` keeps what still stands.

use crate::common::Sandbox;
use crate::support::*;

fn run_again(sandbox: &Sandbox) -> Vec<String> {
    let printed = sandbox.run(&["--resume", "s"]).printed;
    let ran =
        printed.lines().filter(|line| line.starts_with("SUCCESS") && !line.contains("[kept]"));
    let mut names: Vec<_> =
        ran.map(|line| line.split_whitespace().nth(1).unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn a_changed_definition_source_header_or_script_is_run_again() {
    let yaml = "
a: {build: {files: a.c, cflags: -I@SRCPATH@/inc}, run: {cwd: .}}
b: {build: {files: b.c, cflags: -O1}, run: {cwd: .}}
c: {run: {program: c.sh}}
m: {build: {files: m/Makefile, make: {}}}
";
    let sandbox = suite(yaml);
    sandbox.write("s/a.c", "#include <one.h>\n".to_owned() + HELLO_C).write("s/b.c", HELLO_C);
    sandbox.write("s/inc/one.h", "#include \"two.h\"\n").write("s/inc/two.h", "");
    sandbox.write("s/m/Makefile", "all:\n\ttouch product\n").script("s/c.sh", "true");
    assert_eq!(run_again(&sandbox).len(), 6);
    assert_eq!(run_again(&sandbox), [""; 0]);
    assert_eq!(run_again(sandbox.write("s/inc/two.h", "// new")), ["s/a", "s/a_cc"]);
    assert_eq!(
        run_again(sandbox.write("s/gpubench.yml", yaml.replace("O1", "O2"))),
        ["s/b", "s/b_cc"]
    );
    assert_eq!(run_again(sandbox.script("s/c.sh", ":").write("s/m/x.c", "")), ["s/c", "s/m"]);
    sandbox.write("s/b.c", "int main(void) {}").run(&["--resume", "-k", "b_cc", "s"]);
    assert_eq!(run_again(&sandbox), ["s/b"]);
}

#[test]
fn bad_input_and_a_torn_line_lose_nothing() {
    let yaml = "a: {run: {program: echo kept}}";
    let sandbox = suite(yaml);
    sandbox.run(&["s"]).expect_status(0);
    sandbox.write("s/gpubench.yml", "a: {run: {depends_on: a}}").refusal(&["s"]);
    let journal = ".gpubench-build/journal.jsonl";
    sandbox.write(journal, sandbox.read(journal) + "{\"result\":{\"na");
    sandbox.write("s/gpubench.yml", format!("{yaml}\nb: {{run: {{program: 'true'}}}}"));
    assert_eq!(run_again(&sandbox), ["s/b"]);
    assert_eq!(run_again(&sandbox), [""; 0]);
}
