//! Machine profiles.

mod compilers;
mod filter;
mod machine;
mod schema;
mod store;
mod variables;

pub use compilers::{Compiler, Compilers, Toolchain};
pub use filter::CellFilter;
pub use machine::Machine;
pub use schema::{Axis, CASES_CRITERIA, Profile, Runtime};
pub use store::{ProfileText, list, user_path};
