//! Recursive expansion: random programs of a given size and shape.
//!
//! Functions are built, printed, evaluated and dropped one at a time. Evaluating them gives each
//! case's expected output, so a compiler is judged by something that it did not compile.

pub(super) mod build;
pub(super) mod evaluate;
mod measure;
mod model;
pub(super) mod print;
mod program;
mod shape;
pub(super) mod syntax;

pub use measure::{Measured, measure};
pub use model::Model;
pub use program::{Options, Summary, generate};
pub use shape::{Shape, Structure};
