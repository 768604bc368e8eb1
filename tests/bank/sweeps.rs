//! `gpubench run --fail-on regression`, as cron runs it.

use std::process::Command;

use crate::common::{Sandbox, shipped};
use crate::fixture::*;

/// The job of the example crontab, as cron would start it for a user whose home is the sandbox.
fn cron_job(sandbox: &Sandbox) -> Command {
    let crontab = std::fs::read_to_string(shipped("examples/cron/crontab")).unwrap();
    let line = crontab.lines().find(|line| line.starts_with(|c: char| c.is_ascii_digit())).unwrap();
    assert!(!line.contains('%'), "cron would read % as a newline");
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line.splitn(6, ' ').last().unwrap()]).current_dir(sandbox.path(""));
    shell.env_clear().env("HOME", sandbox.path("")).env("PATH", "/usr/bin:/bin");
    shell
}

fn home_with_gpubench() -> Sandbox {
    let sandbox = Sandbox::default();
    std::fs::create_dir_all(sandbox.path(".cargo/bin")).unwrap();
    let installed = sandbox.path(".cargo/bin/gpubench");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_gpubench"), installed).unwrap();
    sandbox
}

/// The exit status, and the mail that cron would send.
fn sweep(sandbox: &Sandbox, tests: &[(&str, &str)]) -> (i32, String) {
    let suite: String = tests.iter().map(|(name, command)| shell_test(name, command)).collect();
    let output = cron_job(sandbox.write("suite/gpubench.yml", suite)).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn the_cron_job_speaks_only_when_something_breaks_or_slows() {
    let sandbox = home_with_gpubench();
    let silence = (0, String::new());
    assert_eq!(sweep(&sandbox, &[("a", "true"), ("b", "true")]), silence);

    let (status, mail) = sweep(&sandbox, &[("a", "true"), ("b", "false")]);
    assert!(status == 1 && mail.contains("newly failing: suite/b: FAILURE, was SUCCESS"), "{mail}");
    assert_eq!(sweep(&sandbox, &[("a", "true"), ("b", "false")]), silence);

    let (status, mail) = sweep(&sandbox, &[("a", "sleep 0.7"), ("b", "false")]);
    assert!(status == 1 && mail.contains("slower: suite/a") && !mail.contains("suite/b"), "{mail}");
    assert_eq!(sweep(&sandbox, &[("a", "sleep 0.6"), ("b", "false")]), silence);
}

#[test]
fn a_test_that_is_slow_once_raises_no_alarm() {
    let sandbox = home_with_gpubench();
    let hiccup = r#"if rm "$HOME/busy"; then sleep 1.5; else sleep 0.3; fi"#;
    assert_eq!(sweep(&sandbox, &[("a", hiccup)]).0, 0);
    assert_eq!(sweep(sandbox.write("busy", ""), &[("a", hiccup)]), (0, String::new()));
}

#[test]
fn overlapping_sweeps_do_no_harm() {
    let sandbox = home_with_gpubench();
    sandbox.write("suite/gpubench.yml", shell_test("a", "sleep 0.5"));
    let statuses =
        [(); 3].map(|()| cron_job(&sandbox).spawn().unwrap()).map(|mut job| job.wait().unwrap());
    assert!(statuses.iter().all(|status| status.success()));
    let bank = ".local/share/gpubench/banks/default";
    assert_sound(&sandbox.path(bank));
    let runs = sandbox.json(&format!("bank log -b {bank}"));
    assert_eq!(runs.as_array().unwrap().len(), 3);
    assert!(runs.as_array().unwrap().iter().all(|run| run["counts"]["SUCCESS"] == 1));
}

#[test]
fn the_environment_is_not_recorded() {
    let sandbox = Sandbox::default();
    sandbox.write("s/gpubench.yml", shell_test("a", "true"));
    succeed(sandbox.words("run s").env("API_TOKEN", "hunter2"));
    let stored = git(&sandbox.default_bank(), &["log", "--patch"]);
    assert!(
        stored.contains("hostname") && !stored.contains("hunter2") && !stored.contains("API_TOKEN")
    );
}
