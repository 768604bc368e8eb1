//! Finding and making banks. A registered bank is a folder, or a link to one, in `banks/`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use git2::{Repository, RepositoryInitOptions};
use walkdir::WalkDir;

use super::FORMAT;
use super::sharing::Sharing;
use super::store::FORMAT_KEY;
use crate::home;

pub const DEFAULT_BANK: &str = "default";

/// `[PROJECT@]BANK`
pub struct Location {
    pub project: Option<String>,
    pub bank: String,
    pub path: PathBuf,
}

impl Location {
    pub fn parse(spec: Option<&str>) -> Result<Self> {
        let spec = spec.unwrap_or(DEFAULT_BANK);
        let (project, bank) = match spec.split_once('@') {
            Some((project, bank)) if !project.contains('/') => (project, bank),
            _ => ("", spec),
        };
        let bank = if bank.is_empty() { DEFAULT_BANK } else { bank };
        let mut path = PathBuf::from(bank);
        if is_name(bank) {
            let registered = registry()?.join(bank);
            if bank == DEFAULT_BANK || registered.symlink_metadata().is_ok() || !path.is_dir() {
                path = registered;
            }
        }
        Ok(Location {
            project: (!project.is_empty()).then(|| project.to_owned()),
            bank: bank.to_owned(),
            path: std::path::absolute(path)?,
        })
    }

    /// Makes the default bank, or one at a path, on first use. An unknown name is more likely a
    /// typing error, and a missing parent folder an unmounted disk.
    pub fn create_if_missing(&self) -> Result<()> {
        if !is_vacant(&self.path) {
            return Ok(());
        }
        if self.bank == DEFAULT_BANK {
            let registry = registry()?;
            fs::create_dir_all(&registry)
                .with_context(|| format!("cannot make {}", registry.display()))?;
        } else if is_name(&self.bank) && !self.path.exists() {
            return Err(self.missing());
        }
        create(&self.path, None)
    }

    pub fn missing(&self) -> anyhow::Error {
        let bank = &self.bank;
        match fs::read_link(&self.path) {
            Ok(target) => anyhow::anyhow!("the bank {bank} is gone from {}", target.display()),
            Err(_) => {
                anyhow::anyhow!("there is no bank {bank}; `gpubench bank init {bank}` makes it")
            }
        }
    }
}

pub fn is_name(bank: &str) -> bool {
    !bank.contains('/') && !bank.starts_with('.')
}

pub fn registry() -> Result<PathBuf> {
    Ok(home::data_dir()?.join("banks"))
}

/// Nothing is there, or an empty folder.
pub fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err() || fs::read_dir(path).is_ok_and(|mut all| all.next().is_none())
}

/// Makes a bank, which `group` may write to. It is no error if another process just made it.
pub fn create(path: &Path, group: Option<u32>) -> Result<()> {
    let created = if path.is_dir() { initialise(path, group) } else { create_beside(path, group) };
    created.with_context(|| format!("cannot make a bank at {}", path.display()))
}

/// The bank appears whole or not at all.
fn create_beside(path: &Path, group: Option<u32>) -> Result<()> {
    let Some(parent) = path.parent() else { bail!("it has no parent folder") };
    ensure!(parent.is_dir(), "there is no folder {}", parent.display());
    let draft = tempfile::Builder::new().prefix(".new-bank-").tempdir_in(parent)?;
    initialise(draft.path(), group)?;
    match fs::rename(draft.path(), path) {
        Err(_) if path.join("HEAD").exists() => Ok(()),
        renamed => Ok(renamed?),
    }
}

fn initialise(path: &Path, group: Option<u32>) -> Result<()> {
    if let Some(group) = group {
        std::os::unix::fs::chown(path, None, Some(group))?;
        let mode = fs::metadata(path)?.permissions().mode();
        fs::set_permissions(path, Permissions::from_mode(mode | 0o2770))?;
    }
    let mut options = RepositoryInitOptions::new();
    options.bare(true).external_template(false).initial_head("main")?;
    let mut config = Repository::init_opts(path, &options)?.config()?;
    config.set_i64(FORMAT_KEY, FORMAT.into())?;
    let sharing = Sharing::of(path)?;
    if sharing.is_shared() {
        config.set_str("core.sharedRepository", "group")?;
    }
    for entry in WalkDir::new(path).min_depth(1) {
        let entry = entry?;
        if entry.file_type().is_dir() {
            sharing.apply_to_folder(entry.path())?;
        } else {
            sharing.apply_to_file(entry.path())?;
        }
    }
    Ok(())
}
