//! Finding, reading and expanding Test Expressions.

use crate::common::Sandbox;
use crate::support::*;

const RANKS: &str = "
machine: {cores_per_node: 64}
runtime:
  program: launch
  args: --last
  criterions:
    n_mpi: {option: '-n ', numeric: true}
    net: {option: NET=, type: environment, aliases: {ib: infiniband}}
criterion:
  n_mpi: {subtitle: n, values: [1, 2, 3, 4]}
  net: {values: [ib]}
group:
  SERIAL: {tag: [serial], run: {iterate: {n_mpi: {values: null}, net: {values: null}}}}
";

fn with_ranks(yaml: &str) -> Sandbox {
    let sandbox = suite(yaml);
    sandbox.write("ranks.yml", RANKS);
    sandbox
}

#[test]
fn criteria_are_intersected_removed_or_inherited() {
    let sandbox = with_ranks(
        "
.even: &even
  iterate: {n_mpi: {values: [{op: mul, from: 2, of: 2}]}, unknown: {values: [1]}}
ring: {build: {files: ring.c}, run: {<<: *even, program: ring}}
plain: {group: SERIAL, run: {cwd: .}}
only: {run: {iterate: {inherit: [n_mpi], n_mpi: {values: 3}}}}
bare: {attributes: {command_wrap: false}, run: {cwd: .}}
built: {build: {files: a.c}, run: {}}
",
    );
    let expected =
        ["ring_cc", "ring_n2_netib", "ring_n4_netib", "plain", "only_n3", "bare", "built"];
    assert_eq!(sandbox.plan(&["-p", "ranks.yml", "s"]), expected.map(|name| format!("s/{name}")));
}

#[test]
fn a_group_s_run_applies_where_there_is_a_program_to_run() {
    let sandbox = with_ranks(
        "
linked: {group: SERIAL, build: {files: a.c}}
object: {group: SERIAL, build: {files: a.c, sources: {cflags: -O2 -c}}}
warns: {group: SERIAL, build: {files: a.c}, validate: {match: {w: {expr: warning}}}}
made: {group: SERIAL, build: {make: {target: all}}}
",
    );
    let expected = ["s/linked_cc", "s/linked", "s/object", "s/warns", "s/made"];
    assert_eq!(sandbox.plan(&["-p", "ranks.yml", "s"]), expected);
}

#[test]
fn a_command_has_the_launcher_then_the_program_then_its_own_criteria() {
    let sandbox = with_ranks(
        "
a:
  run:
    program: /bin/prog
    iterate:
      n_mpi: {values: 2}
      program:
        size: {values: [8], option: k, position: before}
        args: {values: -x 1}
        depth: {values: 3, option: DEPTH=, type: environment, subtitle: d}
",
    );
    let plan = sandbox.plan(&["-p", "ranks.yml", "-v", "s"]);
    assert_eq!(plan[0], "s/a_args-x-1_d3_n2_netib_size8");
    let command = "export NET=infiniband DEPTH=3 && launch -n 2 --last /bin/prog 8k -x 1";
    assert!(plan[1].ends_with(command), "{}", plan[1]);
}

#[test]
fn an_expression_without_cells_is_skipped_and_proves_nothing() {
    let sandbox = with_ranks(
        "
big: {build: {files: big.c}, run: {iterate: {n_mpi: {values: [128]}}}}
after: {group: SERIAL, run: {program: /bin/true, depends_on: [big]}}
",
    );
    sandbox.write("s/big.c", HELLO_C);
    let run = sandbox.run(&["-p", "ranks.yml", "s"]).expect_status(2);
    assert_eq!(run.states(), ["big SKIPPED", "after SKIPPED"]);
    assert_has(run.text("s/big", "reason"), "`n_mpi` is among the profile's [1, 2, 3, 4]");
    assert_has(&run.printed, "proved nothing");
}

#[test]
fn every_file_name_is_found_and_build_folders_are_not_searched() {
    let sandbox = Sandbox::default();
    let test = "t: {run: {program: /bin/true}}";
    for file in ["pcvs.yml", "a/pcvs.yml.in", "b/pcvs.yaml", "b/c/gpubench.yml", ".pcvs/pcvs.yml"] {
        sandbox.write(&format!("s/{file}"), test);
    }
    sandbox.write("s/empty/pcvs.yml", "{}").write("s/blank/pcvs.yml", "# nothing\n");
    sandbox.script("s/d/pcvs.setup", "cp -r \"$pcvs_src/a\" \"$pcvs_testbuild/$1\"");
    for _ in 0..2 {
        let run = sandbox.run(&["-o", "s/out", "x:s"]).expect_status(0);
        assert_eq!(
            run.states(),
            ["x/a/t", "x/b/c/t", "x/b/t", "x/t"].map(|it| format!("{it} SUCCESS"))
        );
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let sandbox = suite("\u{feff}a:\r\n\r\n  run:\r\n    program: /bin/true");
    assert_eq!(sandbox.plan(&["s"]), ["s/a"]);
    sandbox.write("s/gpubench.yml", b"a: {}\n# caf\xe9\n");
    assert_has(&sandbox.refusal(&["s"]), "s/gpubench.yml:2: the text is not UTF-8");
}

#[test]
fn a_setup_script_sees_the_variables_of_every_pcvs_version() {
    let sandbox = with_ranks("{}");
    let compilers = "compiler: {cc: {program: gcc, variants: {openmp: {args: [-fopenmp]}}}, \
                     fc: {program: gfortran}}";
    sandbox.write("ranks.yml", format!("{RANKS}{compilers}")).script(
        "s/sub/pcvs.setup",
        r#"echo to stderr >&2; echo "t: {group: SERIAL, run: {program: echo $1 \
        $pcvs_compiler_commands_cc $pcvs_compiler_cc_program $PCVS_CMP_CC \
        $pcvs_compiler_variants_openmp_args $PCVS_CMP_CC_VAR_OPENMP_ARGS \
        $pcvs_compiler_commands_f77 $pcvs_criterion_iterators_n_mpi_values $PCVS_CRIT_N_MPI \
        $pcvs_runtime_program $pcvs_validation_pf_name @COMPILER_FC@}}""#,
    );
    let plan = sandbox.plan(&["-p", "ranks.yml", "-v", "s"]);
    let words: Vec<_> = plan[1].split_once("echo").unwrap().1.split_whitespace().collect();
    let expected =
        "sub gcc gcc gcc -fopenmp -fopenmp gfortran 1 2 3 4 1 2 3 4 launch ranks gfortran";
    assert_eq!(words.join(" "), expected);
}

#[test]
fn a_broken_setup_script_is_bad_input_and_the_rest_still_runs() {
    let sandbox = suite("a: {run: {program: /bin/true}}");
    sandbox.script("s/x/gpubench.setup", "echo no licence >&2; exit 7");
    sandbox.script("s/y/gpubench.setup", "echo 'b: {bild: {}}'");
    let run = sandbox.run(&["s"]).expect_status(2);
    let expected = ["x/gpubench.setup ERR_OTHER", "y/gpubench.setup ERR_OTHER", "a SUCCESS"];
    assert_eq!(run.states(), expected);
    assert_has(&run.printed, "s/x/gpubench.setup ended with status 7");
    assert_has(&run.printed, "no licence");
    assert_has(&run.printed, "gpubench.setup.yml:1:5: unknown key `bild`");
}

#[test]
fn the_flat_keys_of_the_first_suites_are_read() {
    let sandbox = suite(
        r#"
.common: &common {type: complete, files: '@SRCPATH@/a.c', openmp: true, n_omp: ~}
a: {herit: *common, bin: hi, cargs: -DWORD=\"old\", args: x, timeout: 20}
b: {type: run, bin: /bin/false, returns: 1, deps: [a]}
c: {type: build, files: a.c}
"#,
    );
    let run = sandbox.write("s/a.c", HELLO_C).run(&["s"]).expect_status(0);
    assert_eq!(run.states(), ["a_cc SUCCESS", "a_argsx SUCCESS", "b SUCCESS", "c SUCCESS"]);
    assert_eq!(run.text("s/a_argsx", "output"), "old\n");
    assert_has(run.text("s/a_cc", "command"), "-fopenmp");
}

#[test]
fn mistakes_are_named_with_their_place() {
    for (yaml, message) in [
        ("a:\n  biuld: {}", "s/gpubench.yml:2:3: unknown key `biuld`; did you mean `build`?"),
        (
            ".t: &t\n  progam: x\na:\n  run: *t",
            ":2:3: unknown key `progam`; did you mean `program`?",
        ),
        ("a:\n  validate: {expect_exit: x}", "s/gpubench.yml:2:27: expected a whole number"),
        ("a: {run: prog}", ":1:10: expected keys with values"),
        ("a: {run: {program: [x]}}", "expected a single value"),
        ("a:\n  validate: {time: {kill_after: -1}}", "not negative"),
        ("a: {}\na: {}", "s/gpubench.yml:2:1: duplicate"),
        ("a: [", "s/gpubench.yml:1:"),
        (
            "\na: {build: {files: '@SRCPAHT@'}}",
            ":2: unknown token @SRCPAHT@; did you mean `SRCPATH`?",
        ),
        ("first: {}\nb: {run: {depends_on: [frist]}}", ":2: s/b: it depends on `s/frist`, which"),
        (
            "a_cc: {run: {cwd: .}}\na: {build: {files: a.c}, run: {cwd: .}}",
            "two jobs are named s/a_cc",
        ),
        ("a: {run: {cwd: .}, validate: {audit: all}}", "`validate.audit` needs `run.cases`"),
        ("{}", "no Test Expressions"),
    ] {
        let printed = suite(yaml).refusal(&["s"]);
        assert_has(&printed, message);
        assert!(printed.lines().count() <= 4, "{printed}");
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let level =
        |n: usize| format!(".l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 30].join(","));
    let yaml = format!(".l0: &l0 [x]\n{}", (1..12).map(level).collect::<String>());
    assert_has(&suite(&yaml).refusal(&["s"]), "s/gpubench.yml");
}

#[test]
fn a_path_in_a_pattern_matches_only_itself() {
    let sandbox = Sandbox::default();
    let expression =
        "t: {run: {program: echo @SRCPATH@}, validate: {match: {m: {expr: '^@SRCPATH@$'}}}}";
    sandbox.write("c++ (new) [1]/gpubench.yml", expression);
    sandbox.run(&["suite:c++ (new) [1]"]).expect_status(0);
}

#[test]
fn names_and_folders_are_never_interpreted() {
    let sandbox = Sandbox::default();
    let folder = "it's a \"dir\": $(touch pwned) #1";
    sandbox.write(&format!("{folder}/a b.c"), "#include <word.h>\n".to_owned() + HELLO_C);
    sandbox.write(&format!("{folder}/word.h"), "#define WORD \"safe\"\n").write(
        &format!("{folder}/pcvs.yml"),
        r#"
"x/../../../../up; `touch pwned`":
  build:
    files: [a b.c]
    cflags: -I@SRCPATH@ "-I@SRCPATH@" '-I@SRCPATH@'
  run: {cwd: .}
  attributes: {copy_output: true}
  validate: {match: {word: {expr: safe}}}
"#,
    );
    let root = format!("$HOME; touch pwned:{folder}");
    let run = sandbox.run(&["-o", "out *", &root]).expect_status(0);
    assert_eq!(run.text("$HOME; touch pwned/x/../../../../up; `touch pwned`", "output"), "safe\n");
    let made = walkdir::WalkDir::new(sandbox.path("")).into_iter().flatten();
    assert!(made.into_iter().all(|entry| entry.file_name() != "pwned"));
    assert_eq!(
        std::fs::read_dir(sandbox.path("")).unwrap().count(),
        4,
        "home, suite, output, JSON"
    );
    for label in ["..", "../up"] {
        assert_has(&sandbox.refusal(&[&format!("{label}:{folder}")]), "cannot be a label");
    }
}
