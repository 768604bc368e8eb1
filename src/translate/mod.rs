//! Turns C into text that runs on a device.
//!
//! clang links the program with clclibc into WebAssembly ([`front`]). That is read into a small
//! register code ([`wasm`], [`code`]), adapted to what a GPU allows ([`passes`]) and printed as C
//! that is also OpenCL C ([`emit`]). The text calls the runtime in `device/runtime`.

mod code;
mod emit;
mod front;
pub mod layout;
mod passes;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use front::Toolchain;

use crate::cache;
use crate::program::Program;

pub struct Translation {
    /// Defines `start_program`, given the runtime.
    pub text: String,
    /// The read-only data, padded to [`Shape::constants_size`], and then the initialised data.
    pub image: Vec<u8>,
    pub shape: Shape,
    /// The cache folder, which also holds `program.wasm`.
    pub folder: PathBuf,
}

/// What a device needs to know of a program before running it. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    /// A power of two.
    pub constants_size: u32,
    /// The part of the arena that the image initialises.
    pub data_size: u32,
    /// Where the globals end and the arguments start.
    pub globals_size: u32,
    /// A guess at the stack and heap that a case uses.
    pub working_size: u32,
    pub opens_files: bool,
    /// Instructions, with what a GPU's compiler inlines counted in.
    pub code_size: usize,
}

/// An error says why the program cannot run on a device.
pub fn translate(program: &Program) -> Result<Translation> {
    let toolchain = Toolchain::find()?;
    let translator = cache::fingerprint(Path::new("/proc/self/exe"));
    let recipe = (program.recipe(), toolchain.identity(), translator);
    let folder = cache::entry("translation", &recipe, |folder| {
        let wasm_path = folder.join("program.wasm");
        let inputs = front::compile(&toolchain, program, &wasm_path)?;
        let mut module = wasm::read(&fs::read(wasm_path)?)?;
        let shape = passes::adapt(&mut module);
        fs::write(folder.join("program.c"), emit::module_text(&module))?;
        fs::write(folder.join("image.bin"), module.memory.image())?;
        fs::write(folder.join("shape.json"), serde_json::to_vec(&shape)?)?;
        Ok(inputs)
    })?;
    Ok(Translation {
        text: fs::read_to_string(folder.join("program.c"))?,
        image: fs::read(folder.join("image.bin"))?,
        shape: serde_json::from_slice(&fs::read(folder.join("shape.json"))?)?,
        folder,
    })
}
