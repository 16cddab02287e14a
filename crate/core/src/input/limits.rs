//! Every limit on input. `docs/input.md` states the same figures.

/// Bytes in one line of a format that is read by line, or in one JSON string.
pub const LONGEST_LINE: usize = 32 << 20;

/// Frames in one stack, or levels of JSON.
pub const DEEPEST_STACK: usize = 1_000_000;
