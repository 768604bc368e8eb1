//! `gpubench translate`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::Sources;
use crate::device::{Target, program_source};
use crate::translate::{Form, translate};

#[derive(Args)]
pub struct Translate {
    #[command(flatten)]
    sources: Sources,
    /// The folder for kernel.cl, kernel-host.c, image.bin and program.wasm
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Translate {
    pub fn run(self) -> Result<()> {
        let translation =
            translate(&self.sources.program()?).context("the program cannot be translated")?;
        let source = |target| program_source(&translation, target, false, false).into_bytes();
        let files = [
            (
                "kernel.cl",
                source(Target::OpenCl {
                    form: Form::Lockstep,
                    private_arena_size: None,
                    lanes: 32,
                }),
            ),
            ("kernel-host.c", source(Target::GENERAL_HOST)),
            ("image.bin", translation.image.clone()),
            ("program.wasm", fs::read(translation.folder.join("program.wasm"))?),
        ];
        for (name, content) in files {
            let path = self.output.join(name);
            let written = fs::create_dir_all(&self.output).and_then(|()| fs::write(&path, content));
            written.with_context(|| format!("cannot write {}", path.display()))?;
            writeln!(std::io::stdout(), "{}", path.display())?;
        }
        Ok(())
    }
}
