use gpubench::generate::blend::{Component, Operations, solve};

use crate::common::Sandbox;
use crate::support::*;

#[test]
fn two_components_get_the_known_weights() {
    let sandbox = Sandbox::default();
    for (second, error) in [("0.2,0.35,0.25,0.2", 6.25), ("20,35,30,15", 3.75)] {
        let arguments = format!("mix --target 0.25,0.3,0.3,0.15 B1=0.4,0.3,0.2,0.1 B2={second}");
        let report = generate(&sandbox, &arguments);
        assert_eq!((figure(&report, "W(B1) ="), figure(&report, "E =")), (0.25, error), "{report}");
    }
}

#[test]
fn no_weights_on_a_grid_do_better() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = || {
        let counts: Vec<f64> = (0..5).map(|_| random.f64()).collect();
        Operations(counts.iter().map(|count| count / counts.iter().sum::<f64>()).collect())
    };
    for _ in 0..20 {
        let target = draw();
        let parts = ["a", "b", "c"].map(|name| Component { name: name.into(), operations: draw() });
        let error_of = |weights: &[f64]| -> f64 {
            let blended = |k| (0..3).map(|i| weights[i] * parts[i].operations.0[k]).sum::<f64>();
            (0..5).map(|k: usize| (target.0[k] - blended(k)).abs() / 2.0).sum()
        };
        let blend = solve(&target, &parts).unwrap();
        assert!((blend.error - error_of(&blend.weights)).abs() < 1e-6);
        for (a, b) in (0..=20).flat_map(|a| (0..=20 - a).map(move |b| (a, b))) {
            let weights = [a, b, 20 - a - b].map(|twentieths| f64::from(twentieths) / 20.0);
            assert!(blend.error <= error_of(&weights) + 1e-6);
        }
    }
}

#[test]
fn mixes_that_do_not_fit_are_refused() {
    let sandbox = Sandbox::default();
    assert_refused(&sandbox, "mix --target 50,40 a=50,50", "add up to 90");
    assert_refused(&sandbox, "mix --target 50,50 a=20,30,50", "`a` has 3 kinds");
    assert_refused(&sandbox, "mix --target 50,50 a=20,80 a=1,0", "given twice");
}
