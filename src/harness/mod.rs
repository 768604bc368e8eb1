//! Gives a main to a program that is tested by function.

mod spec;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::cases::CasesSpec;
use crate::program::Program;
pub use spec::FunctionSpec;

/// The program to build in place of `program`. Generated files go to `out_dir`.
pub fn wrap(
    program: &Program,
    function: Option<&FunctionSpec>,
    cases: &CasesSpec,
    _out_dir: &Path,
) -> Result<Program> {
    ensure!(function.is_none() && cases.partecl.is_none(), "this build runs only whole programs");
    Ok(program.clone())
}
