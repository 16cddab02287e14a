//! Every limit on input. `docs/formats.md` repeats the main ones.

use model::{Error, Result};

/// Bytes that one compressed file may unpack to.
pub const LARGEST_UNPACKED: u64 = 8 << 30;

/// Bytes in one line of a format that is read by line, or in one JSON string.
pub const LONGEST_LINE: usize = 32 << 20;

/// Levels of JSON, and frames of a stack that is held whole before it is stored. Other stacks are
/// bounded by memory alone.
pub const DEEPEST_STACK: usize = 1_000_000;

/// The same as the `zstd` command's, which `--long` and `--ultra` stay within.
pub const LARGEST_ZSTD_WINDOW: u64 = 128 << 20;

/// How long a compressed file may do nothing but repeat one text. That stops a bomb early. The ratio of
/// compression would not do, since real Massif files pack hundreds of times too.
pub const MOST_REPEATED_BYTES: u64 = 256 << 20;
pub const MOST_REPEATED_LINES: u64 = 8 << 20;
/// As far back as zstd looks without `--long` or `--ultra`.
pub const LONGEST_REPEATED_TEXT: usize = 8 << 20;

/// wasm32 has 4 GiB, and a failed allocation aborts. A table that grows needs twice its size again
/// while it is copied, and queries need room too. This also keeps every offset within a `u32`.
pub const ENGINE_MEMORY: u64 = 1536 << 20;

/// The most text that is parsed between two checks of the memory.
pub const STEP: usize = 1 << 20;

pub fn check_memory() -> Result<()> {
    if memory_in_use() <= ENGINE_MEMORY {
        return Ok(());
    }
    Err(Error::new(format!(
        "This profile needs more than {} MiB of memory, the limit. Record a shorter run or shallower \
         stacks, or open fewer files together.",
        ENGINE_MEMORY >> 20
    )))
}

#[cfg(target_arch = "wasm32")]
fn memory_in_use() -> u64 {
    const PAGE: u64 = 64 << 10;
    core::arch::wasm32::memory_size::<0>() as u64 * PAGE
}

/// Only tests and tools run natively.
#[cfg(not(target_arch = "wasm32"))]
fn memory_in_use() -> u64 {
    0
}

pub fn line_too_long(line: u64) -> Error {
    Error::at(line, format!("this line is longer than {} MiB, the limit.", LONGEST_LINE >> 20))
}
