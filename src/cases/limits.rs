//! How large a case may be.

pub const MIB: usize = 1 << 20;

/// A line of a cases file, or a row with the line breaks quoted in it.
pub const LINE_BYTES: usize = 256 * MIB;
/// Each of a case's standard input, its output and the files that travel with it.
pub const STREAM_BYTES: usize = 64 * MIB;
/// Linux starts no process with a longer argument.
pub const ARG_BYTES: usize = 128 * 1024 - 1;
/// With their pointers, these two fit the 2 MiB that Linux allows beside an 8 MiB stack.
pub const ALL_ARGS_BYTES: usize = MIB;
pub const ARG_COUNT: usize = 100_000;

/// A block takes no further case once it is this large.
pub(super) const BLOCK_BYTES: usize = 8 * MIB;
