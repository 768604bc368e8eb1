//! Generating, building and running.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use walkdir::WalkDir;

use crate::common::Sandbox;

/// `gpubench generate ARGUMENTS`, which must succeed. Returns what it printed.
#[track_caller]
pub fn generate(sandbox: &Sandbox, arguments: &str) -> String {
    printed(attempt(sandbox, arguments))
}

#[track_caller]
pub fn assert_refused(sandbox: &Sandbox, arguments: &str, message: &str) {
    let output = attempt(sandbox, arguments);
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{arguments}: {error}");
    assert!(error.contains(message), "{arguments}: {error}");
}

fn attempt(sandbox: &Sandbox, arguments: &str) -> Output {
    sandbox.gpubench(&["generate"]).args(arguments.split_whitespace()).output().unwrap()
}

#[track_caller]
pub fn printed(output: Output) -> String {
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// The number that follows `label`.
#[track_caller]
pub fn figure(report: &str, label: &str) -> f64 {
    let (_, rest) = report.split_once(label).unwrap_or_else(|| panic!("no {label} in {report}"));
    rest.trim_start().split([' ', ',', ';', '%', '\n']).next().unwrap().parse().unwrap()
}

/// Every file below a folder, by its relative path.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| (path.strip_prefix(folder).unwrap().into(), fs::read(path).unwrap());
    entries.filter(|path| path.is_file()).map(read).collect()
}

pub fn files_ending(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_wanted =
        |path: &PathBuf| extensions.iter().any(|e| path.extension() == Some(e.as_ref()));
    paths.filter(is_wanted).collect()
}

#[track_caller]
pub fn assert_size(folder: &Path, asked: usize) {
    let lines_of = |path| fs::read_to_string(path).unwrap().lines().count();
    let lines: usize = files_ending(folder, &["c", "h", "cpp"]).iter().map(lines_of).sum();
    assert!(lines.abs_diff(asked) * 50 <= asked, "{lines} lines in {folder:?}, not {asked}");
}

/// Builds a folder's program with a command such as `gcc -O2`, and allows no warning.
#[track_caller]
pub fn build(folder: &Path, compiler: &str) -> PathBuf {
    let (binary, mut words) = (folder.join("program"), compiler.split(' '));
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(["-Wall", "-Werror", "-o"]).arg(&binary);
    printed(command.args(files_ending(folder, &["c", "cpp"])).arg("-lm").output().unwrap());
    binary
}

/// Two compilers, with and without optimisation and sanitisers, must print what `cases.csv` says.
#[track_caller]
pub fn assert_clean_and_right(folder: &Path) {
    let cases = fs::read_to_string(folder.join("cases.csv")).unwrap();
    let sanitised =
        "gcc -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
    for compiler in ["gcc -O2", &format!("{} -O1", crate::common::clang()), sanitised] {
        let binary = build(folder, compiler);
        for (seed, expected) in cases.lines().skip(1).filter_map(|line| line.split_once(',')) {
            let output = printed(Command::new(&binary).arg(seed).output().unwrap());
            assert_eq!(output.trim_end(), expected, "{compiler}, {folder:?}, case {seed}");
        }
    }
}

/// Runs the cases of a folder's programs on three devices, none of which may pass any on.
#[track_caller]
pub fn assert_devices_agree(sandbox: &Sandbox, folder: &str, pattern: &str, programs: usize) {
    let run = sandbox.run(&[folder, "-k", pattern, "--set", "device=native,host,opencl"]);
    let run = run.expect_status(0);
    assert_eq!(run.cells().len(), 3 * programs, "{}", run.printed);
    for cell in run.cells() {
        let (cases, is_native) = (&cell["cases"], cell["criteria"]["device"] == "native");
        assert_eq!(cases["output_checked"], cases["total"], "{cell}");
        assert_eq!(
            cases[if is_native { "on_native" } else { "on_device" }],
            cases["total"],
            "{cell}"
        );
    }
}
