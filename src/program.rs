//! A C program as the user describes it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Absolute paths.
    pub files: Vec<PathBuf>,
    /// The native C compiler.
    pub compiler: String,
    /// The profile's flags and then the Test Expression's, one word each.
    pub cflags: Vec<String>,
    pub ldflags: Vec<String>,
    /// Where the compiler runs, and so what paths in flags are relative to.
    pub dir: PathBuf,
}

impl Program {
    /// What a cached build depends on besides the files that it read: a new header can hide one
    /// that was found later in the search path.
    pub fn recipe(&self) -> impl Serialize {
        let variables =
            ["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"].map(|name| std::env::var(name).ok());
        let source_dirs = self.files.iter().filter_map(|file| file.parent()).map(PathBuf::from);
        let entries = source_dirs.chain(self.include_dirs()).flat_map(std::fs::read_dir).flatten();
        let mut headers: Vec<_> = entries
            .flatten()
            .map(|entry| entry.path().to_string_lossy().into_owned())
            .filter(|name| name.ends_with(".h"))
            .collect();
        headers.sort();
        (self, variables, headers)
    }

    fn include_dirs(&self) -> impl Iterator<Item = PathBuf> {
        self.cflags.iter().enumerate().filter_map(|(at, flag)| {
            let dir = match flag.strip_prefix("-I")? {
                "" => self.cflags.get(at + 1)?,
                joined => joined,
            };
            Some(self.dir.join(dir))
        })
    }
}
