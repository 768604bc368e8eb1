//! Writes the first Test Expressions, with comments on what to change next.

use std::collections::HashSet;

use anyhow::{Context, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value, context};

use super::trial::FirstTest;
use crate::cases::Case;
use crate::harness::Takes;
use crate::program::Program;

const TEMPLATE: &str = include_str!("../../../templates/harness/init.yml.j2");

pub fn suite(program: &Program, tests: &[FirstTest]) -> Result<String> {
    let files = program.files.iter().map(|file| {
        let path = file.strip_prefix(&program.dir).unwrap_or(file);
        path.to_str()
            .map(scalar)
            .with_context(|| format!("the path {} is not UTF-8", path.display()))
    });
    let files = files.collect::<Result<Vec<_>>>()?.join(", ");
    let cflags = shlex::try_join(program.cflags.iter().map(String::as_str))?;
    let cflags = (!cflags.is_empty()).then(|| quoted(&cflags));
    // Two files may each have a static function of one name.
    let mut names = HashSet::new();
    let tests: Vec<_> =
        tests.iter().filter(|test| names.insert(&test.name)).map(describe).collect();
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).build()?);
    Ok(environment.render_str(TEMPLATE, context! { files, cflags, tests })?)
}

fn describe(test: &FirstTest) -> Value {
    let is_usual = |c: char| c.is_alphanumeric() || c == '-';
    let mut cases: Vec<_> = test.cases.iter().map(case).collect();
    if cases.is_empty() {
        cases.push(case(&test.shape.sample(0)));
    }
    let fields: Vec<_> = test.shape.args.iter().map(|&takes| field(takes)).collect();
    context! {
        name => scalar(&test.name.replace(|c| !is_usual(c), "_")),
        function => test.function.as_ref().map(|function| scalar(&function.name)),
        reads_stdin => test.shape.reads_stdin,
        cases,
        fields,
    }
}

fn case(case: &Case) -> String {
    let text = |bytes: &Vec<u8>| quoted(&String::from_utf8_lossy(bytes));
    let mut entries =
        vec![format!("args: [{}]", case.args.iter().map(text).collect::<Vec<_>>().join(", "))];
    entries.extend((!case.stdin.is_empty()).then(|| format!("stdin: {}", text(&case.stdin))));
    entries.extend(case.expected.stdout.iter().map(|stdout| format!("stdout: {}", text(stdout))));
    entries.push(format!("exit: {}", case.expected.exit.unwrap_or(0)));
    format!("{{{}}}", entries.join(", "))
}

fn field(takes: Takes) -> &'static str {
    match takes {
        Takes::Integer => "{from: 1, to: 1000}",
        Takes::Real => "{from: -10, to: 10, step: 0.001}",
        Takes::Character => "{alphabet: a-z, length: 1}",
        Takes::Text => "{alphabet: a-z0-9, length: {from: 0, to: 20}}",
        Takes::Numbers => "{join: [{join: [{from: 0, to: 99}, \" \"], repeat: 8}]}",
    }
}

/// Without quotes where YAML needs none.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c))
        && !["null", "true", "false"].contains(&&*text.to_lowercase());
    if is_plain { text.to_owned() } else { quoted(text) }
}

/// `@` is escaped because it would start a token.
fn quoted(text: &str) -> String {
    let spell = |c: char| match c {
        '"' | '\\' | '\n' | '\t' | '\r' => c.escape_default().to_string(),
        '@' => "\\x40".to_owned(),
        _ if c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric() => c.to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}
