//! The `git` command, for what libgit2 is not built to do here: reach remotes, and merge packs.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::sharing::Sharing;
use super::store::Bank;

/// Each run adds a pack, and looking an object up tries them all.
const MOST_PACKS: usize = 100;

const SETTINGS: [&str; 6] = [
    // Results are stored as deltas already, and searching for better ones takes minutes.
    "pack.window=0",
    "transfer.unpackLimit=1",
    "fetch.fsckObjects=true",
    // Any member of a shared bank's group can write to its hooks.
    "core.hooksPath=/dev/null",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Set when gpubench runs from a hook of another repository.
const FOREIGN_VARIABLES: [&str; 6] = [
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
];

impl Bank {
    pub(super) fn git(&self) -> Result<Command> {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(self.path());
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        let mode = Sharing::of(self.path())?.file_mode() | 0o600;
        git.args(["-c", &format!("core.sharedRepository=0{mode:o}")]);
        for variable in FOREIGN_VARIABLES {
            git.env_remove(variable);
        }
        Ok(git)
    }

    /// Has git merge the small packs once there are many. If git is missing or is stopped, the bank
    /// is only slower to read. It waits, since a copy of the bank made meanwhile could lack packs.
    pub(super) fn tidy(&self) {
        let repack = || {
            let files = std::fs::read_dir(self.pack_folder())?.flatten();
            let packs =
                files.filter(|file| file.file_name().as_encoded_bytes().ends_with(b".pack"));
            if packs.count() > MOST_PACKS {
                // Git inherits the lock as its input, and so holds it even if gpubench is killed.
                let lock = self.lock_file("gpubench-tidy.lock")?;
                lock.try_lock()?;
                let options = ["repack", "-dnq", "--geometric=2", "--no-write-bitmap-index"];
                run(self.git()?.args(options).stdin(lock))?;
            }
            anyhow::Ok(())
        };
        repack().ok();
    }
}

/// What it printed. Fails with git's own words.
pub fn run(git: &mut Command) -> Result<String> {
    let output = git.output().context("cannot run git, which transfers need")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
