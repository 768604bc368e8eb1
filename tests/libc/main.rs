//! clclibc and the C that a device runs, against the native build.

#[path = "../common/mod.rs"]
pub mod common;

mod fallbacks;
mod suites;

const DEVICES: [&str; 2] = ["host", "opencl"];
