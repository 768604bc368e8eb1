//! A folder of `NAME.in` and `NAME.out` pairs.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::draft::Draft;
use super::files::append_file;
use super::forms::BOM;

pub struct Pair {
    name: PathBuf,
    pub input: PathBuf,
    pub output: PathBuf,
}

impl Pair {
    pub fn fill(&self, draft: &mut Draft) -> Result<()> {
        draft.id.extend(self.name.as_os_str().as_bytes());
        append_file(&self.input, &mut draft.stdin)?;
        append_file(&self.output, &mut draft.stdout)?;
        // An editor adds the mark to the output alone; a program may copy it from its input.
        if draft.stdout.starts_with(BOM) && !draft.stdin.starts_with(BOM) {
            draft.stdout.drain(..BOM.len());
        }
        draft.has_stdout = true;
        Ok(())
    }
}

/// The pairs in `dir` and its subfolders, with `2` before `10`.
pub fn pairs(dir: &Path) -> Result<Vec<Pair>> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b".");
    let mut halves: BTreeMap<PathBuf, [Option<PathBuf>; 2]> = BTreeMap::new();
    for entry in WalkDir::new(dir).into_iter().filter_entry(is_shown) {
        let entry = entry.with_context(|| format!("cannot list {}", dir.display()))?;
        let extension = entry.path().extension().unwrap_or_default();
        let side = ["in", "out"].iter().position(|side| extension.eq_ignore_ascii_case(side));
        let Some(side) = side.filter(|_| !entry.file_type().is_dir()) else { continue };
        let name = entry.path().strip_prefix(dir)?.with_extension("");
        if let Some(other) = halves.entry(name).or_default()[side].replace(entry.path().into()) {
            bail!("{} and {} belong to the same case", other.display(), entry.path().display());
        }
    }
    let mut pairs = Vec::with_capacity(halves.len());
    for (name, sides) in halves {
        match sides {
            [Some(input), Some(output)] => pairs.push(Pair { name, input, output }),
            [Some(input), None] => bail!("{} has no {}.out", input.display(), name.display()),
            [None, output] => {
                bail!("{} has no {}.in", output.unwrap_or_default().display(), name.display())
            }
        }
    }
    pairs.sort_by_cached_key(|pair| natural_order(pair.name.as_os_str().as_bytes()));
    Ok(pairs)
}

/// The name with its numbers padded to one width.
fn natural_order(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}
