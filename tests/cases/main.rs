//! Sources of cases, native runs, unit tests and `init`.

#[path = "../common/mod.rs"]
pub mod common;

mod attached;
mod forms;
mod generated;
mod harness;
mod init;
mod native;
mod properties;
mod support;
