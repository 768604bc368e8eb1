//! OpenCL devices. The driver is loaded on first use, so gpubench starts without one.

mod buffers;
mod discovery;
mod lane;
mod ptx;
mod runner;
mod session;
mod staging;
mod timeline;

pub use discovery::{Found, find_all};
pub use runner::OpenClRunner;
pub use session::{Session, has_abandoned_build};
