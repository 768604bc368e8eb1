//! Models, mixes and calibration.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::support::*;

/// `mc` has every kernel that runs on devices. The others differ only in what is around them.
const MODELS: [&str; 5] = [
    "mc",
    "seq --lines 150 --mix B11603=50,B12701=50",
    "seqf --lines 150 --mix B12202=50,B13101=50",
    "ac --lines 150 --mix B12402=50,B13601=50",
    "rex --lines 220 --mix B21001=50,B12501=50 --memory 4K",
];

fn generate_every_model(sandbox: &Sandbox) {
    for (index, model) in MODELS.iter().enumerate() {
        generate(sandbox, &format!("kernels --model {model} --cases 2 -o models/m{index}"));
    }
}

#[test]
fn every_model_is_clean_and_passes() {
    let sandbox = Sandbox::default();
    generate_every_model(&sandbox);
    (0..MODELS.len()).for_each(|i| assert_clean_and_right(&sandbox.path(&format!("models/m{i}"))));
}

#[test]
fn every_model_agrees_on_every_device() {
    let sandbox = Sandbox::default();
    generate_every_model(&sandbox);
    assert_devices_agree(&sandbox, "models", "workload", MODELS.len());
}

#[test]
fn a_seed_always_gives_the_same_bytes() {
    let sandbox = Sandbox::default();
    generate_every_model(&sandbox);
    let bytes = contents(&sandbox.path("models")).into_values().collect::<Vec<_>>().concat();
    assert_eq!(&blake3::hash(&bytes).to_hex()[..16], "dd5b73dcf57dd632");
    generate(&sandbox, "kernels --model mc --seed 2 -o other");
    assert_ne!(sandbox.read("other/workload.c"), sandbox.read("models/m0/workload.c"));
}

#[test]
fn the_size_and_the_mix_are_as_asked_and_as_reported() {
    let sandbox = Sandbox::default();
    let shares = [("B11601", 0.5), ("B13501", 0.1), ("B13502", 0.1), ("B12701", 0.3)];
    for model in ["seq", "seqf", "ac", "rex"] {
        for lines in [5000, 40_000] {
            let arguments = format!("kernels --model {model} --lines {lines} --force -o w");
            generate(&sandbox, &arguments);
            assert_size(&sandbox.path("w"), lines);
            let report = generate(&sandbox, &format!("{arguments} --mix B11601=50,135=20,B127=30"));
            assert_size(&sandbox.path("w"), lines);

            let source = sandbox.read("w/workload.c");
            let count = |code| source.matches(&format!("REPEAT({code}")).count() as f64;
            let differences = shares.map(|(code, share)| (count(code) / count("") - share).abs());
            let error = 50.0 * differences.iter().sum::<f64>();
            assert!(differences.iter().all(|difference| difference * count("") < 1.0), "{report}");
            assert!((figure(&report, "Mix error:") - error).abs() < 0.006, "{report}");
        }
    }
}

#[test]
fn mc_selects_at_run_time_what_it_reports() {
    let sandbox = Sandbox::default();
    let report = generate(&sandbox, "kernels --model mc --mix B11601=7,B12202=60,B13601=33 -o w");
    let traced =
        sandbox.read("w/kernel.h").replace("kernel_code = code;", "puts(kernel_code = code);");
    sandbox.write("w/kernel.h", traced);
    let trace = printed(Command::new(build(&sandbox.path("w"), "gcc -O1")).output().unwrap());
    assert_eq!(["B11601", "B12202", "B13601"].map(|code| trace.matches(code).count()), [7, 60, 33]);
    assert_eq!(figure(&report, "Mix error:"), 0.0);
}

#[test]
fn rates_give_each_kernel_an_equal_share_of_the_time() {
    let sandbox = Sandbox::default();
    let rates = json!({
        "conditions": {"device": "host", "cases": 10, "memory": 1 << 20},
        "cycles_per_s": {"B11601": 1e6, "B21101": 4e4},
    });
    sandbox.write("rates.json", format!("\u{feff}{rates}"));
    let arguments = "kernels --model mc --mix B11601=50,B21101=50 --rates rates.json --force -o w";
    let report = generate(&sandbox, &format!("{arguments} --seconds 4"));
    assert_eq!(figure(&report, "Expected run time on host:"), 4.0);
    assert!(report.contains("--trial measures it"), "{report}");
    let sizes = sandbox.read("w/sizes.h");
    assert_eq!((figure(&sizes, "_B11601 ="), figure(&sizes, "_B21101 =")), (250.0, 10.0));
    assert_eq!(sandbox.read("w/cases.csv").lines().count(), 1 + 16 * 10);
    assert!(sizes.contains("MEMORY_WORDS 262144u"), "{sizes}");
    assert!(sandbox.run(&["w", "--dry-run"]).expect_status(0).printed.contains("devicehost"));

    let too_long = arguments.replace("mc", "seq --lines 100000");
    assert_refused(&sandbox, &format!("{too_long} --seconds 0.01"), "cannot share 0.01 s");
    let other_mix = arguments.replace("B11601", "B11602");
    assert_refused(&sandbox, &format!("{other_mix} --seconds 4"), "the rates lack B11602");
    assert_eq!(sandbox.read("w/sizes.h"), sizes);
}

#[test]
fn cycles_too_long_for_many_batches_get_few() {
    let sandbox = Sandbox::default();
    let conditions = json!({"device": "gpu", "cases": 10, "memory": 1024});
    let rates = json!({"conditions": conditions, "cycles_per_s": {"B22001": 500}});
    sandbox.write("rates.json", rates.to_string());
    generate(&sandbox, "kernels --model mc --mix B22001=100 --rates rates.json --seconds 4 -o w");
    assert_eq!(figure(&sandbox.read("w/sizes.h"), "_B22001 ="), 1.0);
    assert_eq!(sandbox.read("w/cases.csv").lines().count(), 1 + 2 * 10);
    assert!(sandbox.read("w/gpubench.yml").contains("steady: true, heap: 6144"));
}

#[test]
fn a_trial_corrects_the_rates_and_its_workload_can_be_made_again() {
    let sandbox = Sandbox::default();
    for device in ["native", "host"] {
        // A thousandth of what a core does, and a slowdown that belongs to another workload.
        let conditions = json!({"device": device, "cases": 1, "memory": 1024});
        let rates =
            json!({"conditions": conditions, "cycles_per_s": {"B11601": 300}, "slowdown": 9});
        sandbox.write("rates.json", rates.to_string());
        let arguments = "kernels --model mc --mix B11601=100 --seconds 2 --force --rates";
        generate(&sandbox, &format!("{arguments} rates.json --trial -o tried"));
        let tried: Value = serde_json::from_str(&sandbox.read("tried/rates.json")).unwrap();
        assert_eq!(tried["cycles_per_s"]["B11601"], 300.0);
        let slowdown = tried["slowdown"].as_f64().unwrap();
        assert!(slowdown < 0.5, "{slowdown}");

        let batches = sandbox.read("tried/cases.csv").lines().count() as f64 - 1.0;
        let cycles = batches * 100.0 * figure(&sandbox.read("tried/sizes.h"), "_B11601 =");
        assert!((cycles * slowdown / 300.0 - 2.0).abs() <= 0.2, "{cycles} at {slowdown}");
        generate(&sandbox, &format!("{arguments} tried/rates.json -o again"));
        assert_eq!(contents(&sandbox.path("again")), contents(&sandbox.path("tried")));
    }
}

#[test]
fn the_cycles_are_no_part_of_what_a_driver_builds() {
    let sandbox = Sandbox::default();
    let conditions = json!({"device": "gpu", "cases": 1, "memory": 1024});
    let rates = json!({"conditions": conditions, "cycles_per_s": {"B11601": 4e5, "B12202": 6400}});
    sandbox.write("rates.json", rates.to_string());
    let [short, long] = [0.25, 4.0].map(|seconds| {
        let mix = "--model seq --lines 150 --mix B11601=50,B12202=50 --rates rates.json";
        generate(&sandbox, &format!("kernels {mix} --seconds {seconds} --force -o w"));
        let arguments = ["translate", "w/workload.c", "-o", &seconds.to_string()];
        printed(sandbox.gpubench(&arguments).output().unwrap());
        (sandbox.read(&format!("{seconds}/kernel.cl")), sandbox.read("w/sizes.h"))
    });
    assert!(short.0 == long.0 && short.1 != long.1);
}

#[test]
fn calibration_banks_the_rates_that_it_uses() {
    let sandbox = Sandbox::default();
    for (device, code) in [("host", "B12202"), ("native", "B44101")] {
        let arguments =
            format!("--mix {code}=100 --seconds 0.2 --device {device} -b ./{device}.git");
        generate(&sandbox, &format!("kernels --model mc {arguments} -o {device}"));
        let rates: Value =
            serde_json::from_str(&sandbox.read(&format!("{device}/rates.json"))).unwrap();

        let git = |arguments: &[&str]| {
            let bank = sandbox.path(&format!("{device}.git"));
            printed(Command::new("git").current_dir(bank).args(arguments).output().unwrap())
        };
        let series = git(&["for-each-ref", "--format=%(refname)", "refs/heads/kernels"]);
        let file =
            format!("{}:kernels/{code}_cases1_device{device}_memory16384.json", series.trim());
        let banked: Value = serde_json::from_str(&git(&["show", &file])).unwrap();
        let metric = banked["metrics"]["cycles_per_s"]["values"][0].as_str().unwrap();
        assert_eq!(metric.parse().ok(), rates["cycles_per_s"][code].as_f64());
        sandbox.run(&[device, "-k", "workload"]).expect_status(0);
    }
}

#[test]
fn bad_requests_are_refused_and_write_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write("rates.json", "{\n\"condition\": 1}");
    sandbox.write("wrong/B50001.c", "void kernel(void) { CHECK(random_word() == 1); }");
    for (arguments, message) in [
        ("--model seq", "--lines"),
        ("--model tree --lines 500", "seq, seqf, mc, ac, rex"),
        ("--lines 1000000001", "100..=1000000000"),
        ("--lines 500 --mix B99999=100", "`B99999`"),
        ("--lines 500 --mix numerical=60,memory=60", "add up to 120"),
        ("--lines 500 --memory 2G", "from 1K to 1G"),
        ("--lines 500 --seconds 1 --trial", "--rates"),
        ("--lines 500 --seconds nan", "from 0.01 to 1800"),
        ("--lines 500 --seconds 1 --rates rates.json", "at line 2"),
        ("--lines 500 --seconds 1 --mix disk=100 --device host", "B31101 runs only natively"),
        (
            "--lines 500 --seconds 1 --mix user=100 --kernels wrong",
            "kernel B50001 failed its check",
        ),
    ] {
        assert_refused(&sandbox, &format!("kernels {arguments} -o out"), message);
        assert!(!sandbox.path("out").exists());
    }
}
