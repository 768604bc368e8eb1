//! Runs stored in a git repository. `banks/README.md` describes the format.
//!
//! A run uses [`Destination`] and [`History`]; everything else reads a [`Bank`].

mod change;
mod destination;
mod environment;
mod history;
mod location;
mod noise;
mod pack;
mod paths;
mod run;
mod sharing;
mod store;
mod summary;
mod tree;
mod walk;
mod write;

pub use change::{Change, ChangeKind};
pub use destination::{Committed, Destination};
pub use environment::EnvironmentChange;
pub use history::{History, RERUNS};
pub use run::Run;
pub use store::{Bank, Series};
pub use summary::{Outcome, Summary};

/// The newest format that this release reads, and the one that it writes.
pub const FORMAT: u32 = 1;
