//! Inputs that a program or a function is likely to take.

use std::fs;

use anyhow::Result;
use regex::bytes::Regex;

use crate::cases::Case;
use crate::harness::{Signature, Takes};
use crate::program::Program;

pub const SAMPLES: usize = 3;
const MOST_ARGS: usize = 64;

/// What the cases of a first test consist of.
#[derive(Default)]
pub struct Shape {
    pub args: Vec<Takes>,
    pub reads_stdin: bool,
}

impl Shape {
    pub fn of_function(signature: &Signature) -> Self {
        Shape {
            args: signature.parameters.iter().map(|&(_, takes)| takes).collect(),
            reads_stdin: false,
        }
    }

    /// A guess from the text: the last `argv[N]` that it names, and its calls that read input.
    pub fn of_program(program: &Program, main: &Signature) -> Result<Self> {
        let text = program.files.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat();
        let reads =
            Regex::new(r"\b(stdin|STDIN_FILENO|(v?scanf|getchar\w*|gets)\s*\(|read\s*\(\s*0\b)")?;
        let mut count = 0;
        if let Some((argv, _)) = main.parameters.get(1) {
            let uses =
                Regex::new(&format!(r"\b{}\b(?:\s*\[\s*([0-9]+)\s*\])?", regex::escape(argv)))?;
            // The first use declares it, and one without a number may mean any argument.
            let place = |found: regex::bytes::Captures<'_>| match found.get(1) {
                Some(number) => str::from_utf8(number.as_bytes()).ok()?.parse().ok(),
                None => None,
            };
            let places: Vec<Option<usize>> = uses.captures_iter(&text).skip(1).map(place).collect();
            let last = places.iter().flatten().max().filter(|&&last| last > 0);
            count = last.copied().unwrap_or(if places.contains(&None) { 2 } else { 0 });
        }
        Ok(Shape {
            args: vec![Takes::Integer; count.min(MOST_ARGS)],
            reads_stdin: reads.is_match(&text),
        })
    }

    /// Numbers are small, so that one that is a length stays within the sample arrays.
    pub fn sample(&self, round: usize) -> Case {
        let arg = |(at, takes): (usize, &Takes)| {
            let choices: [&str; SAMPLES] = match takes {
                Takes::Integer => ["1", "2", "3"],
                Takes::Real => ["0.5", "2.25", "10"],
                Takes::Character => ["a", "l", "Z"],
                Takes::Text => ["hello", "two words", "abc123"],
                Takes::Numbers => ["3 1 2", "1 2 3", "5 5 4"],
            };
            choices[(round + at) % SAMPLES].into()
        };
        let stdin = ["1 2\n", "3\n5 4 6\n", "2 words\n"][round % SAMPLES];
        Case {
            args: self.args.iter().enumerate().map(arg).collect(),
            stdin: if self.reads_stdin { stdin.into() } else { Vec::new() },
            ..Case::default()
        }
    }
}
