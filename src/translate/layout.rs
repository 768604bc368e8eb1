//! The addresses that a translated program sees.
//!
//! Both regions lie above 4 GiB, so that a null pointer, or one cut to an `int`, faults as it does
//! natively, and so that an address stands out among a program's other constants.

/// Read-only data, shared by all cases.
pub const CONSTANTS_BASE: u64 = ARENA_BASE - REGION_LIMIT;

/// A case's own memory: globals, arguments, then the heap growing up and the stack growing down.
/// The low half of such an address is the offset in the arena.
pub const ARENA_BASE: u64 = 2 << 32;

/// The most that either region holds.
pub const REGION_LIMIT: u64 = 1 << 28;
