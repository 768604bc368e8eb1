//! Races, kills, and banks that are shared or cannot be written.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use walkdir::WalkDir;

use crate::common::Sandbox;
use crate::fixture::*;

fn count_runs(sandbox: &Sandbox) -> usize {
    sandbox.json("bank log").as_array().unwrap().len()
}

#[test]
fn first_runs_that_commit_at_once_all_land() {
    let sandbox = Sandbox::default();
    sandbox.write("s/gpubench.yml", shell_test("a", "true"));
    let start = |number| sandbox.words(&format!("run -q s -o out{number}")).spawn().unwrap();
    for mut run in (0..12).map(start).collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(git(&sandbox.default_bank(), &["rev-list", "--count", "--all"]), "12\n");
    assert_sound(&sandbox.default_bank());
}

#[test]
fn commits_all_land_where_files_cannot_be_locked() {
    let sandbox = Sandbox::default();
    sandbox.bank(DEFAULT_BANK);
    fs::create_dir(sandbox.default_bank().join("gpubench.lock")).unwrap();
    std::thread::scope(|threads| {
        for writer in 0..6i64 {
            let sandbox = &sandbox;
            let commit =
                move |day: i64| sandbox.commit(&night(writer * 4 + day), &[passed("a", 1.0)]);
            threads.spawn(move || (0..4).map(commit).for_each(drop));
        }
    });
    assert_eq!(count_runs(&sandbox), 24);
    assert_sound(&sandbox.default_bank());
}

#[test]
fn a_kill_during_a_commit_leaves_earlier_runs_whole() {
    let sandbox = Sandbox::default();
    sandbox.write("s/gpubench.yml", shell_test("a", "seq 9000"));
    sandbox.printed("run -q s");
    let first = sandbox.json("bank show latest");
    let packs = sandbox.default_bank().join("objects/pack");
    let is_draft = |file: &fs::DirEntry| file.file_name().to_string_lossy().starts_with("tmp_pack");
    let drafts = || fs::read_dir(&packs).unwrap().flatten().filter(is_draft).count();
    for delay in 0..24 {
        let (before, mut run) = (drafts(), sandbox.words("run -q s").spawn().unwrap());
        while drafts() == before && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(50));
        }
        std::thread::sleep(Duration::from_micros(10 * delay * delay));
        run.kill().unwrap();
        run.wait().unwrap();
        assert_sound(&sandbox.default_bank());
    }
    let runs = count_runs(&sandbox);
    sandbox.printed("run -q s");
    assert_eq!(count_runs(&sandbox), runs + 1);
    assert_eq!(sandbox.json(&format!("bank show latest~{runs}")), first);
}

#[test]
fn a_lock_left_by_a_kill_is_broken() {
    let sandbox = Sandbox::default();
    sandbox.commit(&night(0), &[]);
    sandbox.write(&format!("{DEFAULT_BANK}/refs/heads/{SERIES}.lock"), "");
    sandbox.commit(&night(1), &[]);
    assert_eq!(count_runs(&sandbox), 2);
}

#[test]
fn a_bad_bank_is_noticed_before_the_first_test() {
    let sandbox = Sandbox::default();
    let touch = format!("touch {}", sandbox.path("ran").display());
    sandbox.write("s/gpubench.yml", shell_test("a", &touch)).write("folder/file", "");
    git(&sandbox.path(""), &["init", "-q", "sources"]);
    sandbox.bank("broken");
    // Permissions would not stop root.
    fs::remove_dir(sandbox.path("broken/objects/pack")).unwrap();
    sandbox.write("broken/objects/pack", "");
    for (bank, cause) in [
        ("./broken", "cannot write to the bank"),
        ("nightlyy", "there is no bank nightlyy"),
        ("unmounted/bank", "there is no folder"),
        ("./folder", "is not a bank"),
        ("./sources", "is not a bank"),
        ("./sources/.git", "is not a bank"),
    ] {
        sandbox.refuses(&format!("run s -b {bank}"), cause);
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_shared_bank_stays_open_to_its_group_under_any_umask() {
    let sandbox = Sandbox::default();
    sandbox.write("s/gpubench.yml", shell_test("a", "true")).commit(&night(0), &[]);
    let group = sandbox.path("s").metadata().unwrap().gid();
    let script = format!(
        "umask 077; $0 bank init team ./team --group {group} && $0 run s -b one@team \
         && $0 run s -b two@team && $0 bank pull default -b team"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_gpubench")]).current_dir(sandbox.path(""));
    succeed(shell.env("GPUBENCH_HOME", sandbox.path("home")).stdin(Stdio::null()));
    for entry in WalkDir::new(sandbox.path("team")) {
        let entry = entry.unwrap();
        let needed = if entry.file_type().is_dir() { 0o070 } else { 0o040 };
        assert_eq!(entry.path().metadata().unwrap().mode() & needed, needed, "{entry:?}");
    }
}

#[test]
fn many_packs_are_merged() {
    let sandbox = Sandbox::default();
    let bank = sandbox.bank(DEFAULT_BANK);
    for day in 0..101 {
        bank.commit(&night(day), &[passed("a", 1.0), passed("b", day as f64)]).unwrap();
    }
    assert!(fs::read_dir(sandbox.default_bank().join("objects/pack")).unwrap().count() < 10);
    bank.commit(&night(101), &[]).unwrap();
    assert_eq!(count_runs(&sandbox), 102);
    assert_sound(&sandbox.default_bank());
}
