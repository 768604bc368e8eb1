//! Finding clang and wasm-ld.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::flags;
use crate::cache;

/// Newest first. Before 15, IR has typed pointers, and formats and old-style calls are not edited.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=30;

pub struct Toolchain {
    pub compiler: PathBuf,
    pub linker: PathBuf,
}

impl Toolchain {
    /// A pair of one version, since a linker cannot read the bitcode of a newer compiler.
    pub fn find() -> Result<Self> {
        let versioned = VERSIONS.rev().map(|version| format!("-{version}"));
        let suffixes: Vec<_> = versioned.chain([String::new()]).collect();
        let pair = |compiler: &str, linker: &str| {
            let compiler = which::which(format!("clang{compiler}")).ok()?;
            Some(Toolchain { compiler, linker: which::which(format!("wasm-ld{linker}")).ok()? })
        };
        let matching = suffixes.iter().find_map(|suffix| pair(suffix, suffix));
        matching
            .or_else(|| suffixes.iter().find_map(|suffix| pair("", suffix).or(pair(suffix, ""))))
            .context("clang and wasm-ld were not found; install them (`apt install clang lld`)")
    }

    pub fn identity(&self) -> Vec<(String, String)> {
        cache::fingerprints(&[self.compiler.clone(), self.linker.clone()])
    }

    /// clang, set up for wasm64 and clclibc's headers.
    pub(super) fn clang(&self, headers: &Path) -> Command {
        let mut command = Command::new(&self.compiler);
        command.args(flags::TARGET).arg("-isystem").arg(headers);
        command.arg(if std::ffi::c_char::MIN == 0 { "-funsigned-char" } else { "-fsigned-char" });
        command
    }
}
