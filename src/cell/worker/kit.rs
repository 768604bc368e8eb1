//! What a compute node needs to run a cell without any compiler.
//!
//! The submitting machine puts a program's translation in a folder beside its native build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cell::builds::Builds;
use crate::cell::{Cell, DeviceChoice};
use crate::device::{HostRunner, Task};
use crate::translate::Translation;

/// Set for a worker that takes builds from the build folder, and makes none.
pub const KIT_VARIABLE: &str = "GPUBENCH_PREBUILT";
const REFUSAL: &str = "refusal.txt";

pub fn is_in_use() -> bool {
    std::env::var_os(KIT_VARIABLE).is_some()
}

pub(super) fn pack(cell: &Cell) -> Result<()> {
    let builds = Builds::of(&cell.subject)?;
    if cell.device == DeviceChoice::Native {
        return Ok(());
    }
    let (program, reference) = match builds.sources.translate() {
        Ok(translations) => translations,
        Err(refusal) => {
            let folder = emptied_folder(&builds.program)?;
            return Ok(fs::write(folder.join(REFUSAL), format!("{refusal:#}"))?);
        }
    };
    let reference = reference.zip(builds.reference).map(|(it, binary)| write(it, &binary));
    let task = Task {
        program: write(program, &builds.program)?,
        reference: reference.transpose()?,
        recording: false,
        loose_newlines: cell.subject.cases.loose_newlines(),
        // These are no part of a build.
        default_exit: 0,
        shared_files: Vec::new(),
        case_size: 0,
        grade: None,
    };
    // A node that cannot build for `host` either says so in the cell's result.
    let _ = HostRunner::pack(&task);
    Ok(())
}

/// As the submitting machine made them, for the native builds at these paths.
pub fn translations(
    program: &Path,
    reference: Option<&Path>,
) -> Result<(Translation, Option<Translation>)> {
    if let Ok(refusal) = fs::read_to_string(folder(program).join(REFUSAL)) {
        bail!(refusal);
    }
    Ok((read(program)?, reference.map(read).transpose()?))
}

fn write(translation: Translation, beside: &Path) -> Result<Translation> {
    let folder = emptied_folder(beside)?;
    translation.copy_to(&folder)?;
    Translation::read(folder)
}

fn read(beside: &Path) -> Result<Translation> {
    Translation::read(folder(beside))
}

fn folder(beside: &Path) -> PathBuf {
    beside.with_extension("translation")
}

fn emptied_folder(beside: &Path) -> Result<PathBuf> {
    let folder = folder(beside);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder)?;
    Ok(folder)
}
