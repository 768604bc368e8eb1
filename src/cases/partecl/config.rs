//! ParTeCL's config file: what a test's fields stand for, and what its results are.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::cases::forms::{Step, first_line, refuse_carriage_return};
use crate::cases::limits::ARG_COUNT;
use crate::cases::split::TextFile;

#[derive(Debug, Default, PartialEq)]
pub struct Config {
    pub inputs: Vec<Input>,
    pub results: Vec<Outcome>,
}

/// `TYPE NAME` or `TYPE NAME[SIZE]`.
#[derive(Debug, PartialEq)]
pub struct Declared {
    /// Without `const` and `*`.
    pub base_type: String,
    pub is_pointer: bool,
    pub name: String,
    /// A number, or the name of an input or result.
    pub size: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Input {
    pub declared: Declared,
    /// The place in `argv` of a scalar. An array has none, and fills the variable of its name.
    pub argv_index: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub declared: Declared,
    pub probe: Probe,
}

/// Where a result is taken from.
#[derive(Debug, PartialEq)]
pub enum Probe {
    /// As it is at the end of `main`.
    Variable(String),
    Returned {
        function: String,
    },
    /// After the call. The position counts from 1.
    Argument {
        function: String,
        position: usize,
    },
    /// What is passed to `fputc`.
    Characters,
}

type Words<'a> = std::iter::Peekable<std::str::SplitWhitespace<'a>>;

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let mut config = Config::default();
        TextFile::open(path)?.read_one(|text| {
            let (line, size) = first_line(text);
            line.trim_ascii().iter().copied().try_for_each(refuse_carriage_return)?;
            config.add(&String::from_utf8_lossy(line).replace('*', " * "))?;
            Ok(Step::blank(size))
        })?;
        Ok(config)
    }

    /// The last place in `argv` that a scalar takes. The elements of arrays follow it.
    pub fn last_scalar_index(&self) -> usize {
        self.inputs.iter().filter_map(|input| input.argv_index).max().unwrap_or(0)
    }

    /// The place in `argv` of the scalar input with this name.
    pub fn argv_index_of(&self, name: &str) -> Option<usize> {
        self.inputs.iter().find(|input| input.declared.name == name)?.argv_index
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let words = &mut line.split_whitespace().peekable();
        match words.next() {
            Some("input:") => self.add_input(words)?,
            Some("result:" | "output:") => {
                self.results.push(Outcome { declared: declared(words)?, probe: probe(words)? });
            }
            // The program reads its standard input itself, and includes its own headers.
            Some("stdin:") => drop(declared(words)?),
            Some("include:") | None => {}
            Some(comment) if comment.starts_with('#') || comment.starts_with("//") => {}
            Some(other) => {
                bail!(
                    "unknown directive `{other}`; use `input:`, `stdin:`, `result:` or `include:`"
                )
            }
        }
        Ok(())
    }

    fn add_input(&mut self, words: &mut Words<'_>) -> Result<()> {
        let declared = declared(words)?;
        let argv_index = match &declared.size {
            Some(size) => {
                ensure!(
                    size.parse::<usize>().is_ok() || self.argv_index_of(size).is_some(),
                    "the size `{size}` is neither a number nor an earlier input"
                );
                None
            }
            None => {
                let index = position(words, "the input's place in argv")?;
                let is_taken = self.inputs.iter().any(|input| input.argv_index == Some(index));
                ensure!(!is_taken, "two inputs stand for argv[{index}]");
                Some(index)
            }
        };
        self.inputs.push(Input { declared, argv_index });
        Ok(())
    }
}

fn declared(words: &mut Words<'_>) -> Result<Declared> {
    words.next_if_eq(&"const");
    let mut base_type = identifier(words.next(), "a type")?;
    while let Some(word) = words.next_if(|word| ["char", "short", "int", "long"].contains(word)) {
        base_type = format!("{base_type} {word}");
    }
    let is_pointer = words.next_if_eq(&"*").is_some();
    let word = words.next().context("expected a name after the type")?;
    let (name, size) = match word.strip_suffix(']').and_then(|word| word.split_once('[')) {
        Some((name, size)) if size.parse::<u32>().is_ok() => (name, Some(size.to_owned())),
        Some((name, size)) => (name, Some(identifier(Some(size), "a size")?)),
        None => (word, None),
    };
    Ok(Declared { base_type, is_pointer, name: identifier(Some(name), "a name")?, size })
}

fn probe(words: &mut Words<'_>) -> Result<Probe> {
    match words.next() {
        Some("variable:") => return Ok(Probe::Variable(identifier(words.next(), "a variable")?)),
        Some("function:") => {}
        _ => bail!("expected `variable:` or `function:` after the result's name"),
    }
    let function = identifier(words.next(), "a function")?;
    match words.next() {
        _ if function == "fputc" => Ok(Probe::Characters),
        Some("RET") => Ok(Probe::Returned { function }),
        Some("ARG") => {
            Ok(Probe::Argument { function, position: position(words, "an argument's position")? })
        }
        _ => bail!("expected `RET` or `ARG` after `{function}`"),
    }
}

fn identifier(word: Option<&str>, what: &str) -> Result<String> {
    let word = word.with_context(|| format!("expected {what} before the end of the line"))?;
    ensure!(is_identifier(word), "expected {what}, found `{word}`");
    Ok(word.to_owned())
}

/// Whether C takes the word as a name.
pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn position(words: &mut Words<'_>, what: &str) -> Result<usize> {
    let number = words.next().and_then(|word| word.parse().ok());
    number
        .filter(|n| (1..=ARG_COUNT).contains(n))
        .with_context(|| format!("expected {what}, from 1"))
}
