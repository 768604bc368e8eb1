//! Lays out programs: `main.c`, `state.h`, the parts with the functions, and the cases.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::build::Builder;
use super::evaluate::State;
use super::measure::measure_text;
use super::model::Model;
use super::print;
use super::shape::Shape;
use crate::generate::MAX_LINES;
use crate::generate::random::Random;
use crate::generate::source::{Source, write_cases};

const STEPS: &str = include_str!("../../../templates/generate/steps.h");
const MAIN: &str = include_str!("../../../templates/generate/main.c");
const LINES_PER_FILE: u64 = 5000;
const FEWEST_LINES_PER_FILE: u64 = 100;
const MOST_FILES_UNASKED: u64 = 256;
/// Each case is evaluated on every line, so by default a larger order gets fewer cases.
const LINES_EVALUATED: u64 = 400_000;
const MIDDLING_LINES: Range<u64> = 5000..100_000;
const ATTEMPTS: u64 = 16;
const CLOSE_ENOUGH: f64 = 0.025;

pub struct Options {
    pub model: Model,
    /// Of each program, all its files together.
    pub lines: u64,
    pub seed: u64,
    pub programs: u64,
    pub files: Option<u64>,
    pub cases: Option<u64>,
}

/// Of all the programs together.
#[derive(Default)]
pub struct Summary {
    pub lines: u64,
    pub shape: Shape,
}

/// What some of a program's parts add up to.
struct Parts {
    summary: Summary,
    checksums: Vec<u32>,
}

impl Options {
    pub fn files(&self) -> u64 {
        self.files.unwrap_or(self.lines.div_ceil(LINES_PER_FILE).min(MOST_FILES_UNASKED))
    }

    pub fn cases(&self) -> u64 {
        self.cases.unwrap_or((LINES_EVALUATED / (self.lines * self.programs)).clamp(2, 64))
    }
}

/// Program k of several is the program of seed + k.
pub fn generate(options: &Options, folder: &Path) -> Result<Summary> {
    let Options { lines, programs, seed, .. } = *options;
    ensure!(
        lines * programs <= MAX_LINES,
        "{programs} programs of {lines} lines are over the limit of {MAX_LINES} lines in all"
    );
    let files = options.files();
    ensure!(
        files * FEWEST_LINES_PER_FILE <= lines,
        "{lines} lines are too few for {files} files, which need {FEWEST_LINES_PER_FILE} each"
    );
    let mut main_shape = Shape::default();
    measure_text([STEPS, MAIN].concat().as_bytes(), &mut main_shape)?;

    let one = |index: u64| {
        let seed = seed.wrapping_add(index);
        let folder = folder.join(if programs == 1 { String::new() } else { format!("seed{seed}") });
        fs::create_dir_all(&folder)?;
        closest_attempt(options, |attempt| {
            let mut summary = write_program(options, Random::new(seed).branch(attempt), &folder)?;
            summary.shape.add(&main_shape);
            Ok(summary)
        })
    };
    (0..programs).into_par_iter().map(one).try_reduce(Summary::default, |a, b| Ok(a.plus(&b)))
}

/// A few very large blocks, drawn early or cut short, can skew a program of middling size.
fn closest_attempt(options: &Options, write: impl Fn(u64) -> Result<Summary>) -> Result<Summary> {
    let mut closest = (f64::INFINITY, 0);
    for attempt in 0..ATTEMPTS {
        let summary = write(attempt)?;
        let breadth = options.model.breadths.difference(&summary.shape.breadths());
        let difference = breadth.max(options.model.depths.difference(&summary.shape.depths()));
        if difference <= CLOSE_ENOUGH || !MIDDLING_LINES.contains(&options.lines) {
            return Ok(summary);
        }
        if difference < closest.0 {
            closest = (difference, attempt);
        }
    }
    write(closest.1)
}

fn write_program(options: &Options, random: Random, folder: &Path) -> Result<Summary> {
    let files = options.files();
    let names: Vec<_> = (0..files).map(|index| format!("part{index}")).collect();
    let fixed_lines = Source::write(&folder.join("state.h"), &options.model.header())?
        + Source::write(&folder.join("main.c"), &main_text(&names))?;

    let spread = options.lines.saturating_sub(fixed_lines);
    let part = |index: u64| {
        let builder = Builder::new(&options.model, random.branch(index), true);
        let states = (1..=options.cases()).map(|case| State::new((case + index) as u32)).collect();
        write_part(folder, &names[index as usize], (spread + index) / files, builder, states)
    };
    let parts = (0..files).into_par_iter().map(part).try_reduce_with(|a, b| Ok(a.plus(&b)));
    let Parts { mut summary, checksums } = parts.expect("a program has a file")?;

    write_cases(folder, checksums.iter().map(|checksum| format!("{checksum:08x}")))?;
    Source::write(&folder.join("gpubench.yml"), &expressions(&names))?;
    summary.lines += fixed_lines;
    Ok(summary)
}

fn write_part(
    folder: &Path,
    name: &str,
    lines: u64,
    mut builder: Builder,
    mut states: Vec<State>,
) -> Result<Parts> {
    let mut out = Source::create(&folder.join(format!("{name}.c")))?;
    out.end("#include \"state.h\"");
    loop {
        let left = lines.saturating_sub(out.lines() + print::lines_of_steps(builder.functions()));
        if left < 3 && builder.functions() > 0 {
            break;
        }
        let function = builder.function(left);
        print::function(&mut out, &function, |_, _, _| {});
        states.iter_mut().for_each(|state| state.step(&function, |_| {}));
        out.flush_if_full()?;
    }
    print::steps(&mut out, name, builder.functions())?;
    Ok(Parts {
        summary: Summary { lines: out.finish()?, shape: builder.shape },
        checksums: states.iter().map(State::checksum).collect(),
    })
}

fn main_text(parts: &[String]) -> String {
    format!(
        "/* Prints a checksum of its argument. */\n\
         #include <stdio.h>\n#include <stdlib.h>\n\n#include \"state.h\"\n\n\
         extern const step {}[];\nstatic const step *const parts[] = {{{}, 0}};\n\n{STEPS}\n{MAIN}",
        parts.join("[], "),
        parts.join(", ")
    )
}

fn expressions(parts: &[String]) -> String {
    let template = include_str!("../../../templates/generate/rex.yml");
    template.replace("FILES", &format!("main.c, {}.c", parts.join(".c, ")))
}

impl Summary {
    fn plus(mut self, other: &Summary) -> Self {
        self.lines += other.lines;
        self.shape.add(&other.shape);
        self
    }
}

impl Parts {
    fn plus(self, other: &Parts) -> Self {
        let sums = self.checksums.iter().zip(&other.checksums).map(|(a, b)| a.wrapping_add(*b));
        Parts { checksums: sums.collect(), summary: self.summary.plus(&other.summary) }
    }
}
