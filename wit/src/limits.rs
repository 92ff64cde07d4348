//! Past these, input is refused, so that no message can exhaust the stack or the memory.

/// How deep a value or type may nest.
pub const DEPTH: usize = 60;

/// How many values, nested ones included, one decoded value may hold.
pub const VALUES: usize = 8_000_000;

/// How many digits a number may have when written without an exponent.
pub const DIGITS: usize = 4096;

/// The size of a resource's private data, as stored.
pub const PRIVATE_BYTES: usize = 16 << 20;

/// After how many errors the validation of one configuration ends.
pub const ERRORS: usize = 10_000;
