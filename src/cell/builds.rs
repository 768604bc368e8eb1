//! The native builds and the translations of a subject.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::outcome::BadInput;
use super::{DeviceChoice, Outcome, Subject};
use crate::program::Program;
use crate::results::State;
use crate::translate::{Translation, translate};
use crate::{cache, harness, tool};

const NATIVE_FLAGS: &[&str] = &[
    "-O2",
    "-std=gnu17",
    // Newer compilers refuse old C that older ones accepted.
    "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
];

/// What the native compiler said of a program that it refused.
#[derive(Debug, thiserror::Error)]
#[error("{role} does not compile\n{printed:#}")]
struct CompileError {
    role: &'static str,
    printed: anyhow::Error,
}

pub struct Built {
    /// With its harness, if it needs one.
    program: Program,
    pub binary: PathBuf,
}

pub struct Builds {
    pub program: Built,
    pub reference: Option<Built>,
}

impl Builds {
    pub fn of(subject: &Subject) -> Result<Self> {
        let built = |program, role, file_name| -> Result<Built> {
            fs::create_dir_all(&subject.build_dir)?;
            let harness_dir = subject.build_dir.join(format!("{file_name}.harness"));
            let program =
                harness::wrap(program, subject.function.as_ref(), &subject.cases, &harness_dir)
                    .map_err(BadInput)?;
            let binary = subject.build_dir.join(file_name);
            place(&build_natively(&program, role)?, &binary)?;
            Ok(Built { program, binary })
        };
        let (program, reference) = rayon::join(
            || built(&subject.program, "the program", "program"),
            || {
                subject
                    .reference
                    .as_ref()
                    .map(|reference| built(reference, "the reference", "reference"))
            },
        );
        Ok(Builds { program: program?, reference: reference.transpose()? })
    }

    /// An error says why the cases cannot run on a device.
    pub fn translate(&self) -> Result<(Translation, Option<Translation>)> {
        let (program, reference) = std::thread::scope(|scope| {
            let reference =
                self.reference.as_ref().map(|built| scope.spawn(|| translate(&built.program)));
            let program =
                translate(&self.program.program).context("the program cannot be translated");
            (program, reference.map(|thread| thread.join().expect("translating does not panic")))
        });
        Ok((program?, reference.transpose().context("the reference cannot be translated")?))
    }
}

/// The job that a subject's cells depend on. They report a program that cannot be translated.
pub fn prepare(subject: &Subject, devices: &[DeviceChoice]) -> Outcome {
    match Builds::of(subject) {
        Ok(builds) => {
            if devices
                .iter()
                .any(|device| !matches!(device, DeviceChoice::Native | DeviceChoice::Auto))
            {
                let _ = builds.translate();
            }
            // A cache that cannot be trimmed is no reason to fail a test.
            let _ = cache::trim();
            Outcome::new(State::Success, "")
        }
        Err(error) if error.is::<CompileError>() => {
            Outcome { state: State::Failure, ..Outcome::of_error(&error) }
        }
        Err(error) => Outcome::of_error(&error),
    }
}

impl Subject {
    /// Changes with the definition, the sources, their headers and the cases.
    pub fn fingerprint(&self) -> Result<String> {
        let programs = std::iter::once(&self.program).chain(&self.reference);
        let read_headers = |program: &Program| {
            cache::entry("headers", &recipe(program)?, |folder| {
                let rules = tool::run(
                    compiler(program).args(["-M", "-w"]).args(&program.files),
                    Duration::MAX,
                )?;
                fs::write(folder.join("rules"), rules)?;
                Ok([
                    tool::dependencies(&folder.join("rules"), &program.dir)?,
                    program.files.clone(),
                ]
                .concat())
            })
        };
        let headers = programs.map(read_headers).collect::<Result<Vec<_>>>()?;
        cache::digest(&(self, headers, cache::fingerprints(&self.cases.inputs())))
    }
}

fn recipe(program: &Program) -> Result<impl serde::Serialize> {
    let path = which::which_in(&program.compiler, std::env::var_os("PATH"), &program.dir);
    let path =
        path.with_context(|| format!("the C compiler `{}` was not found", program.compiler))?;
    Ok((program.recipe(), cache::fingerprints(&[path]), NATIVE_FLAGS))
}

fn compiler(program: &Program) -> Command {
    let mut command = Command::new(&program.compiler);
    command.current_dir(&program.dir).args(NATIVE_FLAGS).args(&program.cflags);
    command
}

fn build_natively(program: &Program, role: &'static str) -> Result<PathBuf> {
    let run = |command: &mut Command| {
        tool::run(command, Duration::MAX).map_err(|printed| CompileError { role, printed })
    };
    let folder = cache::entry("native", &recipe(program)?, |folder| {
        let scratch = tempfile::tempdir_in(folder)?;
        let compiled = program.files.par_iter().enumerate().map(|(number, source)| {
            if matches!(
                source.extension().and_then(|extension| extension.to_str()),
                Some("o" | "a" | "so")
            ) {
                return Ok((source.clone(), Vec::new()));
            }
            let object = scratch.path().join(format!("{number}.o"));
            let rules = object.with_extension("d");
            // Plain assembly is not preprocessed, and gets no rules.
            fs::write(&rules, "")?;
            run(compiler(program)
                .args(["-c", "-MD", "-MF"])
                .arg(&rules)
                .arg(source)
                .arg("-o")
                .arg(&object))?;
            Ok((object, tool::dependencies(&rules, &program.dir)?))
        });
        let (objects, headers): (Vec<_>, Vec<_>) = compiled.collect::<Result<_>>()?;
        let link = |extra: &[&str]| {
            let mut command = compiler(program);
            // Libraries are often named among the compiler's flags, where they come too early.
            let libraries = program.cflags.iter().filter(|flag| flag.starts_with("-l"));
            command
                .args(&objects)
                .args(&program.ldflags)
                .args(libraries)
                .args(["-Wl,--as-needed", "-lm"]);
            run(command.args(extra).arg("-o").arg(folder.join("program")))
        };
        // A failed link is repeated without the trace, so that its message stands alone.
        let traced = link(&["-Wl,--trace"]).or_else(|_| link(&[]))?;
        let libraries = traced.lines().map(|line| program.dir.join(line));
        Ok(headers.concat().into_iter().chain(program.files.clone()).chain(libraries).collect())
    })?;
    Ok(folder.join("program"))
}

/// A copy, so that a case can be replayed whatever becomes of the cache.
fn place(binary: &Path, at: &Path) -> Result<()> {
    let content = fs::read(binary)?;
    if fs::read(at).is_ok_and(|placed| placed == content) {
        return Ok(());
    }
    let _ = fs::remove_file(at);
    let linked = fs::hard_link(binary, at);
    linked
        .or_else(|_| fs::copy(binary, at).map(drop))
        .with_context(|| format!("cannot write {}", at.display()))
}
