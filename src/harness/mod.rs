//! Gives a program the `main` that its cases need: one that calls `run.function`, or one that
//! prints the results of a ParTeCL config. The user's files are included or copied, never edited.

mod call;
mod function;
mod keep;
mod partecl;
mod spec;
mod syntax;
mod types;
mod values;
mod wrapped;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cases::CasesSpec;
use crate::cases::partecl::Config;
use crate::program::Program;
pub use function::{Signature, Takes, signatures};
pub use spec::FunctionSpec;

/// The program to build in place of `program`. Generated files go to `out_dir`.
pub fn wrap(
    program: &Program,
    function: Option<&FunctionSpec>,
    cases: &CasesSpec,
    out_dir: &Path,
) -> Result<Program> {
    match (function, &cases.partecl) {
        (None, None) => Ok(program.clone()),
        (Some(function), None) => function::wrap(program, function, out_dir)
            .with_context(|| format!("`run.function` {}", function.name)),
        (None, Some(spec)) => partecl::wrap(program, &Config::read(&spec.config)?, out_dir)
            .with_context(|| spec.config.display().to_string()),
        (Some(_), Some(_)) => {
            bail!("`run.function` and `cases.partecl` both say what to test; keep one")
        }
    }
}
