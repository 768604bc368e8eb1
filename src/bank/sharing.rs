//! What is written into a bank gets the group and permissions of the bank's folder, whatever the
//! writer's umask. libgit2 ignores `core.sharedRepository`.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Sharing {
    mode: u32,
    group: u32,
}

impl Sharing {
    pub fn of(bank: &Path) -> io::Result<Self> {
        let folder = fs::metadata(bank)?;
        Ok(Sharing { mode: folder.mode() & 0o2777, group: folder.gid() })
    }

    pub fn is_shared(self) -> bool {
        self.mode & 0o020 != 0
    }

    pub fn file_mode(self) -> u32 {
        self.mode & 0o666
    }

    pub fn apply_to_file(self, path: &Path) -> io::Result<()> {
        self.apply(path, self.file_mode())
    }

    pub fn apply_to_folder(self, path: &Path) -> io::Result<()> {
        self.apply(path, self.mode)
    }

    /// Leaves an existing folder as it is.
    pub fn create_folder(self, path: &Path) -> io::Result<()> {
        match fs::create_dir(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            created => created.and_then(|()| self.apply_to_folder(path)),
        }
    }

    fn apply(self, path: &Path, mode: u32) -> io::Result<()> {
        if self.is_shared() {
            // The bank's owner need not be in its group, and some file systems have no owners.
            chown(path, None, Some(self.group)).ok();
        }
        match fs::set_permissions(path, Permissions::from_mode(mode)) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
            outcome => outcome,
        }
    }
}
