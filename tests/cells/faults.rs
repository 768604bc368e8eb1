//! A fault planted in an example fails the same cases in every cell as it does natively.

use std::fs;

use super::common::{Sandbox, shipped};
use super::failed_ids;

fn check_planted(example: &str, file: &str, correct: &str, faulty: &str) {
    let sandbox = Sandbox::default();
    for entry in fs::read_dir(shipped(&format!("examples/{example}"))).unwrap().map(Result::unwrap)
    {
        let (name, mut text) =
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        if name == file {
            assert!(text.contains(correct));
            text = text.replacen(correct, faulty, 1);
        } else if name == "gpubench.yml" {
            text = text
                .replace("count: 10000000", "count: 600")
                .replace("  validate:\n", "  validate:\n    max_failures: all\n");
        }
        sandbox.write(&format!("suite/{name}"), text);
    }
    let run = sandbox
        .run(&["suite", "--set", "device=native,host,opencl", "--set", "batch=50,4096"])
        .expect_status(1);
    let failing: Vec<_> = run
        .cells()
        .into_iter()
        .filter(|cell| cell["cases"]["total"] == 600)
        .map(failed_ids)
        .collect();
    assert_eq!(failing.len(), 5, "{}", run.printed);
    assert!((1..300).contains(&failing[0].len()), "{:?}", failing[0]);
    assert!(failing.iter().all(|ids| *ids == failing[0]), "{failing:?}");
}

#[test]
fn in_the_decision_logic() {
    check_planted(
        "altitude",
        "advisory.c",
        "#define MINIMUM_QUALITY 15",
        "#define MINIMUM_QUALITY 20",
    );
}

#[test]
fn in_the_driver_of_jsmn() {
    check_planted("jsmn", "summary.c", "if (depth > deepest)", "if (depth > deepest && depth < 4)");
}
