//! The output folder. Files reach it only once all are written, and only generated files are ever
//! deleted from it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// Lists what was generated, so that the next generation can remove it.
const MANIFEST: &str = ".gpubench-generated";
/// Where files are written first. An interrupted command leaves it behind for the next to remove.
const STAGING: &str = ".gpubench-partial";

pub struct Folder<'a> {
    path: &'a Path,
}

impl<'a> Folder<'a> {
    /// Refuses a folder that is not empty, unless forced.
    pub fn new(path: &'a Path, force: bool) -> Result<Self> {
        let is_empty = match fs::read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            entries => entries
                .with_context(|| format!("cannot use {} as a folder", path.display()))?
                .all(|entry| entry.is_ok_and(|entry| entry.file_name() == STAGING)),
        };
        ensure!(
            is_empty || force,
            "{} is not empty; choose another folder, or add --force to write into it",
            path.display()
        );
        Ok(Folder { path })
    }

    /// `generate` gets an empty folder to write in. If it fails, nothing has changed.
    pub fn fill<T>(self, generate: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let cannot_write = || format!("cannot write in {}", self.path.display());
        let existed = self.path.exists();
        fs::create_dir_all(self.path).with_context(cannot_write)?;
        let _ = fs::remove_dir_all(self.path.join(STAGING));
        let staging = tempfile::Builder::new().prefix(STAGING).rand_bytes(0).tempdir_in(self.path);
        let staging = staging.with_context(cannot_write)?;
        let outcome = generate(staging.path());
        if outcome.is_ok() {
            self.remove_generated().with_context(cannot_write)?;
            self.move_in(staging.path()).with_context(cannot_write)?;
        } else if !existed {
            drop(staging);
            let _ = fs::remove_dir(self.path);
        }
        outcome
    }

    fn remove_generated(&self) -> Result<()> {
        let manifest = fs::read_to_string(self.path.join(MANIFEST)).unwrap_or_default();
        let inside = fs::canonicalize(self.path)?;
        for name in manifest.lines().map(Path::new) {
            let path = inside.join(name);
            let parent = path.parent().unwrap_or(&inside);
            let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
            if !is_plain || !fs::canonicalize(parent).is_ok_and(|real| real == parent) {
                continue;
            }
            // A file that is gone already, or a folder that holds something else, is no fault.
            let _ = fs::remove_file(&path);
            if parent != inside {
                let _ = fs::remove_dir(parent);
            }
        }
        Ok(())
    }

    fn move_in(&self, staging: &Path) -> Result<()> {
        let mut names: Vec<PathBuf> = Vec::new();
        for entry in WalkDir::new(staging).sort_by_file_name() {
            let entry = entry?;
            let name = entry.path().strip_prefix(staging)?;
            if entry.file_type().is_dir() {
                fs::create_dir_all(self.path.join(name))?;
            } else {
                names.push(name.to_owned());
            }
        }
        let manifest: String = names.iter().map(|name| format!("{}\n", name.display())).collect();
        fs::write(staging.join(MANIFEST), manifest)?;
        for name in [PathBuf::from(MANIFEST)].iter().chain(&names) {
            fs::rename(staging.join(name), self.path.join(name))?;
        }
        Ok(())
    }
}
