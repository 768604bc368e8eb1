//! From C sources to one WebAssembly module.
//!
//! Each source becomes unoptimised LLVM IR, which [`link`] edits before clang optimises it.

mod clclibc;
mod comparisons;
mod flags;
mod formats;
mod ir;
mod link;
mod toolchain;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;

use self::clclibc::Clclibc;
use self::ir::Unit;
pub use self::toolchain::Toolchain;
use super::layout::CONSTANTS_BASE;
use crate::program::Program;
use crate::tool;

/// Writes the module, and returns the files that went into it.
pub fn compile(toolchain: &Toolchain, program: &Program, module: &Path) -> Result<Vec<PathBuf>> {
    let user_flags = flags::portable(&program.cflags)?;
    let libc = Clclibc::build(toolchain)?;
    let scratch = tempfile::tempdir_in(module.parent().unwrap_or(module))?;
    let front = Front { toolchain, libc: &libc, scratch: scratch.path() };

    let parsed = program.files.par_iter().enumerate().map(|(number, source)| {
        front.parse(source, &number.to_string(), &user_flags, &program.dir)
    });
    let (mut units, inputs): (Vec<_>, Vec<_>) = parsed.collect::<Result<_>>()?;
    link::separate_names(&mut units, &libc.symbols)?;
    let glue = front.glue(&mut units)?;
    units.push(glue);
    link::match_calls(&mut units, &libc.symbols);

    let objects =
        units.into_par_iter().enumerate().map(|(number, unit)| front.optimise(unit, number));
    front.link(&objects.collect::<Result<Vec<_>>>()?, module)?;
    Ok(inputs.concat())
}

struct Front<'a> {
    toolchain: &'a Toolchain,
    libc: &'a Clclibc,
    scratch: &'a Path,
}

impl Front<'_> {
    fn parse(
        &self,
        source: &Path,
        stem: &str,
        user_flags: &[String],
        dir: &Path,
    ) -> Result<(Unit, Vec<PathBuf>)> {
        if source.extension().is_none_or(|extension| extension != "c") {
            bail!("{} is not a C source", source.display());
        }
        let text = self.scratch.join(stem).with_extension("ll");
        let rules = text.with_extension("d");
        let mut clang = self.toolchain.clang(&self.libc.include_dir());
        clang.current_dir(dir).args(flags::PROGRAM).args(user_flags);
        clang
            .args(["-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-MD", "-MF"])
            .arg(&rules);
        match step(clang.arg(source).arg("-o").arg(&text)) {
            Err(complaint) if complaint.to_string().contains("'main'") => {
                step(clang.args(flags::ODD_MAIN))
            }
            outcome => outcome,
        }?;
        let unit = Unit::parse(&fs::read_to_string(text)?);
        if unit.uses_long_double() {
            bail!("{} uses long double", source.display());
        }
        Ok((unit, tool::dependencies(&rules, dir)?))
    }

    /// The unit that joins the program to clclibc: the call of `main`, and what stands for
    /// calls with literals.
    fn glue(&self, units: &mut [Unit]) -> Result<Unit> {
        let mut text = link::MAIN_GLUE.to_owned();
        formats::split_constant_formats(units, &mut text);
        comparisons::spell_out_comparisons(units, &mut text);
        let source = self.scratch.join("glue.c");
        fs::write(&source, text)?;
        let flags = [format!("-I{}", self.libc.source_dir().display())];
        Ok(self.parse(&source, "glue", &flags, self.scratch)?.0)
    }

    fn optimise(&self, mut unit: Unit, number: usize) -> Result<PathBuf> {
        // clclibc is linked in and inlined, so LLVM's own knowledge of the C library is turned off.
        unit.add_attribute(r#""no-builtins""#);
        unit.protect_constants();
        let text = self.scratch.join(format!("linked{number}.ll"));
        fs::write(&text, unit.text())?;
        let object = text.with_extension("o");
        let mut clang = self.toolchain.clang(&self.libc.include_dir());
        step(clang.args(["-flto", "-c"]).arg(text).arg("-o").arg(&object))?;
        Ok(object)
    }

    fn link(&self, objects: &[PathBuf], module: &Path) -> Result<()> {
        let mut linker = Command::new(&self.toolchain.linker);
        linker.args(flags::LINK).arg(format!("--global-base={CONSTANTS_BASE}"));
        step(linker.args(self.libc.objects()).args(objects).arg("-o").arg(module))
    }
}

/// Runs a tool. Its first complaint, in a line, is why the program stays off the devices.
fn step(command: &mut Command) -> Result<()> {
    let Err(error) = tool::run(command, tool::build_limit()?) else { return Ok(()) };
    let printed = format!("{error:#}");
    let missing = printed.lines().filter_map(|line| Some(line.split_once("undefined symbol: ")?.1));
    let missing: indexmap::IndexSet<_> = missing.collect();
    if !missing.is_empty() {
        bail!("it needs {}, which clclibc lacks", Vec::from_iter(missing).join(", "));
    }
    let complaint = printed.lines().find(|line| line.contains("error: ")).unwrap_or(&printed);
    Err(anyhow!("{complaint}"))
}
