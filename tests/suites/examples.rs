//! The shipped suites of commands.

use crate::common::{Sandbox, shipped};
use crate::support::*;

#[test]
fn the_mpi_matrix_runs_at_each_count_that_fits() {
    let (sandbox, example) = (Sandbox::default(), shipped("examples/mpi-openmp"));
    let mpi = std::fs::read_to_string(shipped("profiles/mpi.yml")).unwrap();
    sandbox.write("two.yml", mpi + "machine: {cores_per_node: 2}");
    let run = sandbox.run(&["-p", "two.yml", &example]).expect_status(0);
    assert_eq!(run.results().len(), 1 + 6 + 1 + 2);
    assert_has(run.text("mpi-openmp/pi_n2_o1_steps100000", "output"), "2 ranks of 1 threads");
    assert_has(run.text("mpi-openmp/pi_n1_o2_steps100000", "output"), "1 ranks of 2 threads");
    assert_eq!(run.text("mpi-openmp/ranks_n2", "state"), "SUCCESS");
    assert!(sandbox.plan(&[&example]).iter().all(|line| line.contains("SKIPPED: it requires")));
}

#[test]
fn the_make_build_and_the_generated_suite_pass() {
    let roots = [shipped("examples/make"), shipped("examples/generated")];
    let run = Sandbox::default().run(&[&roots[0], &roots[1]]).expect_status(0);
    assert_eq!(run.results().len(), 4 + 16);
    assert_eq!(run.text("make/year_1994", "output"), "MCMXCIV\n");
    assert_eq!(run.text("generated/wraps_char_O2", "output"), "unsigned char wraps after 255\n");
}
