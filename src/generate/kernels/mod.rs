//! Kernel insertion: workloads put together from small self-checking programs.

mod calibrate;
mod library;
mod mix;
mod models;
mod pace;
mod rates;
mod round;
mod workload;

pub use calibrate::{Calibration, calibrate};
pub use library::{Kernel, Library};
pub use mix::Mix;
pub use models::Model;
pub use rates::{Conditions, Footprint, Rates};
pub use workload::{Options, Summary, generate, measure_slowdown};
