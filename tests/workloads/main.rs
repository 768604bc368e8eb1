//! Generated workloads, the examples and the benchmark suites.

#[path = "../common/mod.rs"]
pub mod common;

mod folder;
mod kernels;
mod library;
mod mix;
mod rex;
mod shipped;
mod support;
