//! The files that cases read, in the format of `clclibc/src/device.h`.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::draft::check_stream_size;
use super::limits::STREAM_BYTES;

const ABSENT: u32 = u32::MAX;
const NAME_MAX: usize = 255;

/// Opens a regular file and gives its size. A pipe is refused without waiting for its writer.
pub fn open_regular(path: &Path) -> Result<(File, u64)> {
    let open = || {
        let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        Ok((file, metadata.len()))
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// Appends a file of a size that a case can carry.
pub fn append_file(path: &Path, bytes: &mut Vec<u8>) -> Result<()> {
    let (file, size) = open_regular(path)?;
    check_stream_size(&path.to_string_lossy(), size as usize)?;
    bytes.reserve(size as usize);
    let read = file.take(STREAM_BYTES as u64).read_to_end(bytes);
    read.map(drop).with_context(|| format!("cannot read {}", path.display()))
}

fn push_header(name: &[u8], size: u32, entries: &mut Vec<u8>) {
    entries.extend_from_slice(name);
    entries.push(0);
    entries.extend(size.to_le_bytes());
}

/// Adds nothing when it fails.
fn push_file(name: &[u8], path: &Path, entries: &mut Vec<u8>) -> Result<()> {
    let entry_start = entries.len();
    push_header(name, 0, entries);
    let content_start = entries.len();
    append_file(path, entries)
        .and_then(|()| check_stream_size("the total size of the files", entries.len()))
        .inspect_err(|_| entries.truncate(entry_start))?;
    let size = (entries.len() - content_start) as u32;
    entries[content_start - 4..content_start].copy_from_slice(&size.to_le_bytes());
    Ok(())
}

/// The files that `names` lists, each with the name that a program in `cwd` opens it by.
pub fn listed(cwd: &Path, names: &[PathBuf]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = Vec::new();
    for name in names {
        for entry in WalkDir::new(cwd.join(name)).follow_links(true).sort_by_file_name() {
            let entry = entry.with_context(|| format!("`cases.files` lists {}", name.display()))?;
            if !entry.file_type().is_dir() {
                let opened_as = entry.path().strip_prefix(cwd).unwrap_or(entry.path());
                found.push((opened_as.to_owned(), entry.into_path()));
            }
        }
    }
    Ok(found)
}

pub fn pack_listed(cwd: &Path, names: &[PathBuf]) -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    for (name, path) in listed(cwd, names)? {
        push_file(name.as_os_str().as_bytes(), &path, &mut entries).context("`cases.files`")?;
    }
    Ok(entries)
}

/// Gives each case the files that its arguments name.
pub struct Attacher {
    cwd: PathBuf,
    /// What `cwd` holds. Most arguments name nothing, and this tells so without a system call.
    names: HashSet<Vec<u8>>,
    /// Which bytes those names start with, which usually tells so without hashing.
    initials: [bool; 256],
}

impl Attacher {
    pub fn new(cwd: &Path) -> Result<Self> {
        let names: HashSet<Vec<u8>> = fs::read_dir(cwd)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name().into_vec())).collect())
            .with_context(|| format!("cannot list {}", cwd.display()))?;
        let mut initials = [false; 256];
        names.iter().for_each(|name| initials[usize::from(name[0])] = true);
        Ok(Attacher { cwd: cwd.to_owned(), names, initials })
    }

    fn may_exist(&self, name: &[u8]) -> bool {
        name.contains(&b'/') || (self.initials[usize::from(name[0])] && self.names.contains(name))
    }

    /// The paths that the arguments may name.
    pub fn candidates(&self, args: &[u8]) -> impl Iterator<Item = PathBuf> {
        let names = possible_names(args).filter(|name| self.may_exist(name));
        names.map(|name| self.cwd.join(OsStr::from_bytes(name))).filter(|path| !is_special(path))
    }

    /// What cannot be attached is left out: a case that opens it runs natively.
    pub fn attach(&self, args: &[u8], entries: &mut Vec<u8>) {
        for arg in possible_names(args) {
            if self.may_exist(arg) {
                self.attach_path(arg, entries);
            } else if arg.len() <= NAME_MAX {
                push_header(arg, ABSENT, entries);
            }
        }
    }

    fn attach_path(&self, name: &[u8], entries: &mut Vec<u8>) {
        let path = self.cwd.join(OsStr::from_bytes(name));
        if is_special(&path) {
            return;
        }
        match fs::metadata(&path) {
            Ok(metadata) if metadata.is_file() => drop(push_file(name, &path, entries)),
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    && !name.ends_with(b"/")
                    && !path.is_symlink()
                    && path.parent().is_some_and(Path::is_dir) =>
            {
                push_header(name, ABSENT, entries);
            }
            _ => {}
        }
    }
}

fn possible_names(args: &[u8]) -> impl Iterator<Item = &[u8]> {
    args.split(|&byte| byte == 0).filter(|arg| !matches!(*arg, b"" | b"." | b".."))
}

/// What these hold depends on the process that looks.
fn is_special(path: &Path) -> bool {
    ["/dev", "/proc", "/sys"].iter().any(|root| path.starts_with(root))
        && !path.starts_with("/dev/shm")
}
