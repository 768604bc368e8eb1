//! `gpubench cache`.

use std::io::Write;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::HumanBytes;

use crate::cache;

#[derive(Args)]
pub struct Cache {
    /// Remove every cached build
    #[arg(long)]
    clear: bool,
}

impl Cache {
    pub fn run(self) -> Result<()> {
        let root = cache::root()?;
        if self.clear && root.exists() {
            std::fs::remove_dir_all(&root)
                .with_context(|| format!("cannot clear {}", root.display()))?;
        }
        let (size, limit) = (HumanBytes(cache::size_of_tree(&root)), HumanBytes(cache::SIZE_LIMIT));
        Ok(writeln!(std::io::stdout(), "{}: {size} of {limit}", root.display())?)
    }
}
