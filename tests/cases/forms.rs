//! Each form of stored cases: what it reads, and what it refuses.

use std::fs::File;

use gpubench::cases::{CasesSpec, limits};

use crate::common::Sandbox;
use crate::support::*;

#[test]
fn jsonl_has_every_key() {
    let text = r#"{"id": "a", "args": ["x y", 1.50, -7, 1e3, true, [3, 1]], "stdout": "7\r\n", "exit": 3.0}
        {"id": 9, "stdin": "é\u0000", "stdout": "", "ran_on": "gpu", "meta": {"k": [1]}}
        {"stdin_base64": "/w==", "stdout_base64": "/gA=", "args_base64": ["/Q=="], "exit": null}
        {}"#;
    assert_cases(
        read_file("c.jsonl", text),
        &[
            r"a [x y|1.50|-7|1e3|true|3 1] >7\r\n =3",
            r"9 [] <\xc3\xa9\x00 >",
            r"3 [\xfd] <\xff >\xfe\x00",
            "4 []",
        ],
    );
    assert_eq!(read_file("c.jsonl", text).unwrap()[1].meta.as_deref(), Some(r#"{"k": [1]}"#));
}

#[test]
fn tables_name_their_columns() {
    let rows = ["k [1|x] <in\\r\\nput >a\\nb =2", "2 [|a,\\\"b] >"];
    let text = "a,ID,stdin,b,Stdout,exit\n1,k,\"in\r\nput\",x,\"a\r\nb\r\n\",2\n,,,\"a,\"\"b\",,\n";
    assert_cases(read_file("c.csv", text), &rows);
    assert!(read_file("c.csv", text).unwrap()[0].expected.accepts_output(b"a\r\nb\n"));
    for (name, text) in [
        ("c.csv", "a,b,stdout\n1,2 2,3\n"),
        ("c.CSV", "a;b;STDOUT\n1;2 2;3\n"),
        ("c.csv", "a (m, s);b;stdout\n1;2 2;3\n"),
        ("c.csv", "sep=|\na|b|stdout\n1|2 2|3\n"),
        ("c.csv", "\"a\";\"b\";\"stdout\"\n\"1\";\"2 2\";\"3\"\n"),
        ("c.csv", "a, b, stdout\n1, \"2 2\", 3\n"),
        ("c.csv", "a,b,stdout,\n1,2 2,3,\n"),
        ("c.csv", "stdout,a,b\n3,1,2 2\n"),
        ("c.tsv", "a,x\tb\tstdout\n1\t2 2\t3\n"),
        ("c.tsv", "a,b,stdout\n1,2 2,3\n"),
    ] {
        assert_cases(read_file(name, text), &["1 [1|2 2] >3"]);
    }
    assert_cases(read_file("c.csv", "stdin,stdout\n,\n"), &["1 [] >"]);
}

#[test]
fn words_are_quoted_as_in_a_shell_and_never_expanded() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("inputs/a b", "\u{feff}x\r\n").write(
        "universe",
        " 1  2\t3 \n'a b'\"c\\\"\\n\"\\ d '' '<'\n$HOME * `id` a;b #f\n5 < 'a b' 6\n</dev/null\n",
    );
    assert_cases(
        cases(&spec(&sandbox, "{file: universe, cwd: inputs}")),
        &[
            "1 [1|2|3]",
            r#"2 [a bc\"\\n d||<]"#,
            "3 [$HOME|*|`id`|a;b|#f]",
            r"4 [5|6] <\xef\xbb\xbfx\r\n",
            "5 []",
        ],
    );
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for (name, clean) in [
        ("c.jsonl", "{\"args\": [1, 2], \"stdout\": \"3\"}\n{\"args\": [\"4\"], \"exit\": 1}\n"),
        ("c.csv", "id,a,stdout\nx,1,\"2\"\ny,3,4\n"),
        ("c.tsv", "stdout\ta\n1\t2\n3\t4\n"),
        ("c.txt", "1 2\n3 '4'\n"),
    ] {
        let expected = read_file(name, clean).unwrap();
        assert_eq!(expected.len(), 2);
        for saved in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            format!("\n \r\n{}", clean.replace('\n', "\n\n  \n")),
            clean.trim_end().to_owned(),
        ] {
            assert_eq!(read_file(name, &saved).unwrap(), expected, "{saved:?}");
        }
    }
}

#[test]
fn faults_name_the_line_and_cause() {
    for (name, text, message) in [
        ("c.jsonl", "{}\n\n{\"stdot\": \"\"}", "c.jsonl:3: column 8: unknown field `stdot`"),
        ("c.jsonl", "{\"exit\": 256}", ":1: `exit` is `256`"),
        ("c.jsonl", "{\"exit\": 1, \"exit\": 2}\n", "duplicate field `exit`"),
        ("c.jsonl", "{\"stdin\": \"\", \"stdin_base64\": \"\"}", "both `stdin` and"),
        ("c.jsonl", "{\"stdout_base64\": \"*\"}", "is not base64"),
        ("c.jsonl", "{\"args\": \"1 2\"}", "expected a sequence"),
        ("c.jsonl", "{\"args\": [\"\\u0000\"]}", "NUL"),
        ("c.jsonl", "{\"args\": [null]}", "null, expected a string"),
        ("c.jsonl", "{\n\"args\": []}", "must be on one line"),
        ("c.jsonl", "{} {}", "trailing characters"),
        ("c.jsonl", "[{}]", "one JSON object on each line"),
        ("c.jsonl", "\u{feff}\n \n", "c.jsonl has no cases"),
        ("c.csv", "a,stdout\n", "has no cases"),
        ("c.csv", "", "has no cases"),
        ("c.csv", "a,stdout\n\"1\n\",2\n3\n", "c.csv:4: the row has 1 cell"),
        ("c.csv", "a,stdout\n1,2,3\n", ":2: the row has 3 cells"),
        ("c.csv", "a,stdout\n1,\"2\n3,4\n", ":2: a quote is never closed"),
        ("c.csv", "a,stdout\n\"1\"x,2\n", ":2: text follows a closing quote"),
        ("c.csv", "1,2,3\n4,5,9\n", ":1: the first row must name the columns"),
        ("c.csv", "stdout,STDOUT\n1,2\n", "`STDOUT` twice"),
        ("c.csv", "a;b,c\n1;2,3\n", "has both ',' and ';'"),
        ("c.csv", "a,stdout\n1,2\n,\n", ":3: every cell is empty"),
        ("c.csv", "a,stdout\n1,2\na,stdout\n", ":3: the header is repeated"),
        ("c.csv", ",a,stdout\n0,1,2\n", ":2: a value in a column that has no name"),
        ("c.csv", "a,exit\n1,ok\n", ":2: `exit` is `ok`"),
        ("c.csv", "a,stdout\r1,2\r", ":1: a carriage return"),
        ("c.txt", "1\n'2\n3'\n", "c.txt:2: a ' quote is not closed"),
        ("c.txt", "1 \\\n2\n", ":1: the line ends in a backslash"),
        ("c.txt", "1 < missing\n", ":1: cannot read"),
        ("c.txt", "1 <\n", "needs the name of a file"),
        ("c.txt", "1 < /dev/zero\n", "not a regular file"),
        ("c.txt", "1 > out\n", "cannot be redirected"),
        ("c.txt", "# sums\n1 2\n", "looks like a comment"),
        ("c.txt", "1\r2\r", "a carriage return"),
    ] {
        assert_refused(read_file(name, text), message);
    }
    assert_refused(read_file("c.txt", b"\xff\xfe1\0"), "UTF-16");
    assert_refused(read_file("c.jsonl", b"{\"stdin\": \"\xff\"}      \n"), "not UTF-8");
}

#[test]
fn limits_are_refused() {
    assert_eq!(read_file("c.txt", "x".repeat(limits::ARG_BYTES)).unwrap().len(), 1);
    assert_refused(read_file("c.txt", "x".repeat(limits::ARG_BYTES + 1)), ":1: argument 1 is over");
    assert_refused(read_file("c.txt", "x ".repeat(limits::ARG_COUNT + 1)), "100000 arguments");
    let sandbox = Sandbox::with_empty_cache();
    File::create(sandbox.path("huge")).unwrap().set_len(10 << 30).unwrap();
    assert_refused(spec(&sandbox, "file: huge").check(true), "huge:1: the line is over the limit");
    assert_refused(spec(sandbox.write("c", "< huge"), "file: c").check(true), "limit of 64 MiB");
}

#[test]
fn a_folder_pairs_its_files() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("d/10.in", "b\r\n").write("d/10.out", "\u{feff}x\r\ny\r\n").write("d/notes", "");
    sandbox.write("d/2.in", "").write("d/2.out", "\n\n");
    sandbox.write("d/more/a.b.in", "c").write("d/more/a.b.out", "");
    let folder = spec(&sandbox, "dir: d");
    assert_cases(cases(&folder), &[r"2 [] >\n", r"10 [] <b\r\n >x\ny", "more/a.b [] <c >"]);
    assert_eq!((folder.cwd(), folder.inputs().len()), (&*sandbox.path("d"), 6));
    sandbox.write("d/3.out", "");
    assert_refused(folder.check(true), "3.out has no 3.in");
}

#[test]
fn an_expectation_never_vanishes() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("c.csv", "a,expected\n1,2\n");
    for (yaml, place) in [
        (
            "list: [{exit: 0}, {stdout: ''}, {args: [1]}]",
            "case 3 of `cases.list`: the case expects nothing",
        ),
        ("file: c.csv", "c.csv:2: the case expects nothing"),
        ("generate: {args: [1]}", "generated cases expect nothing"),
    ] {
        assert_refused(spec(&sandbox, yaml).check(false), place);
        spec(&sandbox, yaml).check(true).unwrap();
    }
}

#[test]
fn a_spec_has_one_sound_source() {
    let sandbox = Sandbox::with_empty_cache();
    let listed =
        spec(&sandbox, "list: [{id: 7, args: [0x1, 2.50, true], stdout: \"3\\n\", meta: {a: 1}}]");
    assert_cases(cases(&listed), &[r"7 [0x1|2.50|true] >3\n"]);
    for (yaml, message) in [
        ("{}", "needs one of"),
        ("{list: []}", "has no cases"),
        ("{file: a, dir: b}", "both `file` and `dir`"),
        ("{file: missing}", "cannot read"),
        ("{list: [{}], timeout: 0}", "`cases.timeout`"),
        ("{list: [{}], cwd: missing}", "not a folder"),
        ("{list: [{}], files: [missing]}", "`cases.files` lists missing"),
    ] {
        assert_refused(spec(&sandbox, yaml).check(true), message);
    }
    for (yaml, message) in
        [("flie: x", "flie"), ("list: [{args: [[1]]}]", "an array is one string")]
    {
        assert_refused(serde_saphyr::from_str::<CasesSpec>(yaml).map_err(Into::into), message);
    }
}

#[test]
fn partecl_fields_take_their_places_in_argv() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("piece", "from a file\n").write(
        "config",
        "input: int n 2\r\ninput: const char* s 1\n\ninput: int v[n]\nstdin: char c\nresult: int r variable: r",
    );
    sandbox.write("tests.txt", "7 2 \"a \\\"b\\n\" 5 6 <\"x y\" < piece\r\n\n8 0 'c");
    let partecl = spec(&sandbox, "partecl: {config: config, tests: tests.txt}");
    assert_cases(cases(&partecl), &[r#"7 [a \"b\\n|2|5|6] <x y\nfrom a file\n"#, r"8 [\'c|0]"]);
    for (name, text, message) in [
        ("tests.txt", "1 3 s 5", "tests.txt:1: too few fields for `v`"),
        ("tests.txt", "x 0 s", "starts with its number"),
        ("tests.txt", "1 0 \"s\"\r2 0 t", "tests.txt:1: a carriage return"),
        ("config", "input: int a 1\rinput: int b 2", "config:1: a carriage return"),
        ("config", "input: int a 1\nimput: int b 2", "config:2: unknown directive `imput:`"),
        ("config", "input: int a", "config:1: expected the input's place in argv"),
        ("config", "result: int r function: f", "expected `RET` or `ARG`"),
    ] {
        sandbox.write(name, text);
        assert_refused(partecl.check(true), message);
    }
}

#[test]
fn rows_with_line_breaks_survive_being_split_among_cores() {
    // The quoted lines look like rows, so a task that starts among them guesses wrongly.
    let stdin = |number: usize| format!("{number},0\n").repeat(number % 50);
    let rows = (0..12_000).map(|number| format!("\"{}\",{number}\n", stdin(number)));
    let text: String = ["stdin,a\n".to_owned()].into_iter().chain(rows).collect();
    let read = read_file("c.csv", &text).unwrap();
    assert_eq!(read.len(), 12_000);
    for (number, case) in read.iter().enumerate() {
        assert_eq!(
            (&case.id, &case.stdin),
            (&(number + 1).to_string(), &stdin(number).into_bytes())
        );
    }
    let place = format!("c.csv:{}: the row has", text.lines().count() + 1);
    assert_refused(read_file("c.csv", text + "1\n"), &place);
}

#[test]
fn lines_longer_than_a_block_keep_their_order() {
    let sizes = [3, 1_500_000, 0, 524_288, 524_270, 9];
    let lines = sizes.map(|size| format!("{{\"stdin\": \"{}\"}}\n", "x".repeat(size)));
    let read = read_file("c.jsonl", lines.concat()).unwrap();
    assert_eq!(read.iter().map(|case| case.stdin.len()).collect::<Vec<_>>(), sizes);
}

#[test]
fn short_lines_that_bring_large_files_make_bounded_blocks() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("input", vec![b'x'; 1 << 20]).write("c", "a < input\n".repeat(60));
    let blocks = blocks(&spec(&sandbox, "file: c"), WITH_ORACLE).unwrap();
    assert_eq!(blocks.iter().map(|block| block.len()).sum::<usize>(), 60);
    assert!(blocks.iter().all(|block| block.size() < 10 << 20));
}
