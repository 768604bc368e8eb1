//! Runs a program on sample cases, to learn what its first tests can expect.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tempfile::TempDir;

use super::samples::{SAMPLES, Shape};
use crate::cases::{Case, CasesSpec};
use crate::harness::{self, FunctionSpec};
use crate::native::{Finished, Native};
use crate::program::Program;

const SAMPLE_TIMEOUT_S: f64 = 2.0;
/// Longer output would bury the Test Expression.
const LONGEST_OUTPUT: usize = 2000;
const MOST_FUNCTIONS: usize = 20;

pub struct FirstTest {
    pub name: String,
    pub function: Option<FunctionSpec>,
    pub shape: Shape,
    pub ldflags: Vec<String>,
    /// The samples that the program came through, each expecting what it did.
    pub cases: Vec<Case>,
}

pub fn first_tests(program: &Program, function: Option<&str>) -> Result<Vec<FirstTest>> {
    let signatures = harness::signatures(program)?;
    let new_test = |name: &str, function, shape| FirstTest {
        name: name.into(),
        function,
        shape,
        ldflags: Vec::new(),
        cases: Vec::new(),
    };
    let named = |name: &str| Some(FunctionSpec { name: name.into(), ..FunctionSpec::default() });
    let find = |name| signatures.iter().find(|signature| signature.name == name);
    let mut tests = match (function, find("main")) {
        // If the function cannot be called, the build says why.
        (Some(name), _) => vec![new_test(
            name,
            named(name),
            find(name).map(Shape::of_function).unwrap_or_default(),
        )],
        (None, Some(main)) => {
            let name = main.file.file_stem().unwrap_or_default().to_string_lossy();
            vec![new_test(&name, None, Shape::of_program(program, main)?)]
        }
        (None, None) => (signatures.iter().take(MOST_FUNCTIONS))
            .map(|one| new_test(&one.name, named(&one.name), Shape::of_function(one)))
            .collect(),
    };
    if tests.is_empty() {
        // A mistake in the C is the likeliest cause, and the compiler words it best.
        compile(program, &["-fsyntax-only".as_ref()])?;
    }
    ensure!(
        !tests.is_empty(),
        "the files have no `main`, and no function that takes numbers, strings or arrays"
    );
    tests.par_iter_mut().try_for_each(|test| test.try_samples(program))?;
    if tests.iter().any(|test| !test.cases.is_empty()) {
        tests.retain(|test| !test.cases.is_empty());
    }
    Ok(tests)
}

impl FirstTest {
    fn try_samples(&mut self, program: &Program) -> Result<()> {
        let scratch = TempDir::new()?;
        let spec = CasesSpec {
            cwd: Some(program.dir.clone()),
            timeout: Some(SAMPLE_TIMEOUT_S),
            ..CasesSpec::default()
        };
        let mut program = harness::wrap(program, self.function.as_ref(), &spec, scratch.path())?;
        let binary = scratch.path().join("program");
        let output = ["-o".as_ref(), binary.as_path()];
        if compile(&program, &output).is_err() {
            program.ldflags.push("-lm".into());
            compile(&program, &output)?;
        }
        self.ldflags = program.ldflags;
        let native = Native::new(&binary, &spec)?;
        let mut samples: Vec<_> = (0..SAMPLES).map(|round| self.shape.sample(round)).collect();
        samples.dedup();
        let observed = samples.into_par_iter().map(|sample| observe(&native, sample));
        self.cases = observed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok(())
    }
}

/// Expects only what two runs agree on.
fn observe(native: &Native, mut case: Case) -> Result<Option<Case>> {
    let came_through = |run: &Finished| !run.crashed && !run.timed_out && !run.output_cut;
    let Some(first) = Some(native.run(&case)?).filter(came_through) else { return Ok(None) };
    let second = native.run(&case)?;
    let is_fit = first.stdout.len() <= LONGEST_OUTPUT && str::from_utf8(&first.stdout).is_ok();
    case.expected.exit = Some(first.exit);
    case.expected.stdout = (is_fit && first.stdout == second.stdout).then_some(first.stdout);
    Ok((first.exit == second.exit).then_some(case))
}

fn compile(program: &Program, more: &[&Path]) -> Result<()> {
    let mut compiler = Command::new(&program.compiler);
    compiler
        .args(["-O2", "-std=gnu17"])
        .args(&program.cflags)
        .args(&program.files)
        .args(&program.ldflags);
    let output = compiler.args(more).output().context("cannot run `cc`; install a C compiler")?;
    ensure!(
        output.status.success(),
        "the program does not build:\n{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(())
}
