//! Push, pull, export and import.

use gpubench::results::RunInfo;
use serde_json::json;

use crate::common::Sandbox;
use crate::fixture::*;

fn grow(sandbox: &Sandbox, bank: &str, days: &[i64]) {
    for &day in days {
        let run = RunInfo { message: day.to_string(), ..night_on(bank, day) };
        sandbox.bank(bank).commit(&run, &[passed("a", 1.0)]).unwrap();
    }
}

fn days(sandbox: &Sandbox, bank: &str) -> String {
    assert_sound(&sandbox.path(bank));
    column(&sandbox.json(&format!("bank log -b {bank}")), "message").join(" ")
}

#[test]
fn series_that_grew_apart_merge_through_a_plain_git_remote() {
    let sandbox = Sandbox::default();
    git(&sandbox.path(""), &["init", "-q", "--bare", "hub"]);
    let hub = format!("file://{}", sandbox.path("hub").display());
    grow(&sandbox, "one", &[0]);
    sandbox.printed(&format!("bank push {hub} -b one"));
    sandbox.printed(&format!("bank pull {hub} -b ./two"));
    grow(&sandbox, "one", &[1, 3]);
    grow(&sandbox, "two", &[2, 4]);

    assert_eq!(sandbox.json(&format!("bank push {hub} -b one")), json!({SERIES: 2}));
    assert_eq!(sandbox.json(&format!("bank push {hub} -b two")), json!({SERIES: 2}));
    git(&sandbox.path("one"), &["remote", "add", "origin", &hub]);
    assert_eq!(sandbox.json("bank pull -b one"), json!({SERIES: 2}));
    assert_eq!(sandbox.printed("bank pull -b one"), "No new runs.\n");
    for bank in ["one", "two", "hub"] {
        assert_eq!(days(&sandbox, bank), "4 3 2 1 0");
    }
    assert_eq!(sandbox.json("bank show p~1 -b one")["run"]["message"], "3");
    assert_eq!(sandbox.json("bank diff -b one")["before"]["message"], "2", "the same machine's");
    grow(&sandbox, "one", &[5]);
    assert_eq!(days(&sandbox, "one"), "5 4 3 2 1 0");
}

#[test]
fn pushes_at_once_all_land() {
    let sandbox = Sandbox::default();
    git(&sandbox.path(""), &["init", "-q", "--bare", "plain"]);
    sandbox.printed("bank init ./bank");
    (0..4).for_each(|day| grow(&sandbox, &format!("from{day}"), &[day]));
    for hub in ["bank", "plain"] {
        let push = |day| sandbox.words(&format!("bank push {hub} -b from{day}"));
        std::thread::scope(|threads| {
            (0..4).for_each(|day| drop(threads.spawn(move || succeed(&mut push(day)))));
        });
        assert_eq!(days(&sandbox, hub), "3 2 1 0");
    }
}

/// Git fails when a reference that it has listed vanishes, so one transfer would break another.
#[test]
fn a_pull_makes_no_reference_but_its_series() {
    let sandbox = Sandbox::default();
    grow(&sandbox, "near", &[0]);
    grow(&sandbox, "far", &[1]);
    let near = sandbox.path("near");
    git(&near, &["remote", "add", "origin", sandbox.path("far").to_str().unwrap()]);
    assert_eq!(sandbox.json("bank pull -b near"), json!({SERIES: 1}));
    // A deleted reference leaves its folders behind.
    let kinds = std::fs::read_dir(near.join("refs")).unwrap().map(|kind| kind.unwrap().file_name());
    assert_eq!(kinds.filter(|kind| kind != "tags").collect::<Vec<_>>(), ["heads"]);
}

#[test]
fn an_export_carries_runs_to_another_bank() {
    let sandbox = Sandbox::default();
    grow(&sandbox, "near", &[0, 2]);
    grow(&sandbox, "far", &[1]);
    sandbox.printed("bank export all -b near");
    sandbox.refuses("bank export all -b near", "--force");
    assert_eq!(sandbox.json("bank import all -b far"), json!({SERIES: 2}));
    assert_eq!(sandbox.json("bank import all -b far"), json!({SERIES: 0}));

    grow(&sandbox, "near", &[3]);
    sandbox.printed("bank export recent -b near --since 2026-01-04");
    sandbox.printed("bank import recent -b far");
    assert_eq!(days(&sandbox, "far"), "3 2 1 0");
    sandbox.refuses("bank import recent -b ./empty", "prerequisite");
}

#[test]
fn a_bad_source_changes_nothing() {
    let sandbox = Sandbox::default();
    grow(&sandbox, "near", &[0]);
    grow(&sandbox, "far", &[1]);
    sandbox.printed("bank export whole -b near");
    let whole = std::fs::read(sandbox.path("whole")).unwrap();
    sandbox.write("cut", &whole[..whole.len() - 30]).write("notes", "hello");
    sandbox.refuses("bank import cut -b far", "cannot import cut");
    sandbox.refuses("bank import notes -b far", "neither an export");
    sandbox.refuses("bank pull nowhere -b far", "there is no bank, folder or git remote nowhere");
    sandbox.refuses("bank pull near -b q@far", "near has no project q");
    sandbox.refuses("bank push -b far", "git remote origin");
    assert_eq!(days(&sandbox, "far"), "1");
}
