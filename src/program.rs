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
