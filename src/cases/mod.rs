//! Test cases: the forms that users write, read into the one form that devices take.

mod block;
mod case;
mod draft;
mod files;
mod folder;
mod forms;
mod generate;
pub mod limits;
mod object;
mod part;
pub mod partecl;
mod reader;
mod recorded;
mod spec;
mod split;

pub use block::{Block, Record};
pub use case::{Case, Expected, PROGRAM_NAME};
pub use generate::{DEVICE_SOURCE, GenerateSpec, Generator};
pub use object::ListedCase;
pub use part::{Bookmark, Part};
pub use reader::{ReadOptions, Reader, Source};
pub use recorded::write_recorded;
pub use spec::{CasesSpec, DEFAULT_TIMEOUT, Grade};
