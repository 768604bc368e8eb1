//! Turns C into text that runs on a device.
//!
//! clang links the program with clclibc into WebAssembly ([`front`]). That is read into a small
//! register code ([`wasm`], [`code`]), adapted to what a GPU allows ([`passes`]) and printed as C
//! that is also OpenCL C ([`emit`]). The text calls the runtime in `device/runtime`.

mod bytecode;
mod code;
mod emit;
mod front;
pub mod layout;
mod passes;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use front::Toolchain;

use crate::cache;
use crate::program::Program;

/// The ways in which a program is written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Takes every case, and is quick to build.
    General,
    /// Tuned for a core. It speculates, and so may fault on a case that the general form runs.
    Scalar,
    /// Tuned for threads that run in step. It speculates too.
    Lockstep,
    /// An interpreter, which takes every case and is quick to build at any size.
    Interpreted,
}

impl Form {
    const ALL: [Form; 4] = [Form::General, Form::Scalar, Form::Lockstep, Form::Interpreted];

    fn file_name(self) -> String {
        format!("{self:?}.c").to_lowercase()
    }
}

pub struct Translation {
    texts: Vec<String>,
    /// What the interpreted form runs.
    pub bytecode: Vec<u8>,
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
    pub has_heap: bool,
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
        write_forms(&wasm::read(&fs::read(wasm_path)?)?, folder)?;
        Ok(inputs)
    })?;
    Translation::read(folder)
}

fn write_forms(module: &code::Module, folder: &Path) -> Result<()> {
    let shapes = Form::ALL.par_iter().map(|&form| {
        let mut module = module.clone();
        let shape = passes::adapt(&mut module, form);
        let text = if form == Form::Interpreted {
            let (text, bytecode) = bytecode::interpreted(module);
            fs::write(folder.join(BYTECODE), bytecode)?;
            text
        } else {
            emit::module_text(&module)
        };
        fs::write(folder.join(form.file_name()), text)?;
        Ok(shape)
    });
    let shapes: Vec<_> = shapes.collect::<Result<_>>()?;
    let working_size = shapes.iter().map(|shape| shape.working_size).max().unwrap_or(0);
    let shape = Shape { working_size, ..shapes[Form::General as usize] };
    fs::write(folder.join(IMAGE), module.memory.image())?;
    Ok(fs::write(folder.join(SHAPE), serde_json::to_vec(&shape)?)?)
}

const BYTECODE: &str = "bytecode.bin";
const IMAGE: &str = "image.bin";
const SHAPE: &str = "shape.json";

impl Translation {
    pub fn read(folder: PathBuf) -> Result<Self> {
        let texts = Form::ALL.iter().map(|form| fs::read_to_string(folder.join(form.file_name())));
        Ok(Translation {
            texts: texts.collect::<Result<_, _>>()?,
            bytecode: fs::read(folder.join(BYTECODE))?,
            image: fs::read(folder.join(IMAGE))?,
            shape: serde_json::from_slice(&fs::read(folder.join(SHAPE))?)?,
            folder,
        })
    }

    /// Copies what [`Translation::read`] needs.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        let others = [BYTECODE, IMAGE, SHAPE].map(str::to_owned);
        for name in Form::ALL.map(Form::file_name).iter().chain(&others) {
            fs::copy(self.folder.join(name), folder.join(name))?;
        }
        Ok(())
    }

    /// Defines `start_program`, given the runtime.
    pub fn text(&self, form: Form) -> &str {
        &self.texts[form as usize]
    }
}
