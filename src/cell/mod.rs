//! One cell of a cases matrix: build the program, run its cases on a device, reach a verdict.

mod spec;

pub use spec::{Cell, DeviceChoice, Limit, Progress, Size, Subject, Validation};
