//! One cell of a cases matrix: build the program, run its cases on a device, reach a verdict.
//!
//! [`feed`] cuts the cases into batches, [`placement`] picks the device or leaves that to [`auto`],
//! [`setup`] makes it ready and [`pipeline`] keeps it busy. What did not pass goes up the [`ladder`]
//! of retries and then to the [`arbiter`], the native build, which also sees the [`audit`]'s sample
//! of what did. [`check`] and [`record`] are the two uses of all that, and [`worker`] keeps it in a
//! process of its own.

mod arbiter;
mod audit;
mod auto;
mod builds;
mod check;
mod feed;
mod fingerprint;
mod heap;
mod ladder;
mod ledger;
mod outcome;
mod pipeline;
mod placement;
mod prepare;
mod record;
mod sample;
mod sessions;
mod setup;
mod spec;
mod tally;
mod worker;

pub use ledger::Ledger;
pub use outcome::Outcome;
pub use record::{Recorded, record};
pub use spec::{Cell, DeviceChoice, Limit, Progress, Size, Subject, Validation};
pub use worker::{Environment, Request, Workers, kit, serve};
