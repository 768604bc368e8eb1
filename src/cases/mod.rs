//! Test cases: the forms that users write, read into the one form that devices take.

mod block;
mod case;
mod spec;

pub use block::{Block, Record};
pub use case::{Case, Expected, PROGRAM_NAME};
pub use spec::CasesSpec;
