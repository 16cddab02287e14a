//! The limits on one file.
//!
//! A profile refers to its tables by number, so a few bytes can stand for a product: a location of 2,500 inlined
//! frames, 2,500 times in a stack, is 198 bytes with gzip. So what a file expands to is counted, before it is made.

use model::{Error, Result};

#[derive(Clone, Copy)]
pub struct Limit {
    most: usize,
    what: &'static str,
}

pub const FILE: Limit = Limit { most: 128 << 20, what: "128 MiB when unpacked" };
pub const RECORD: Limit = Limit { most: 1 << 20, what: "1 MiB in one sample, location or string" };
pub const ENTRIES: Limit = Limit { most: 4_000_000, what: "4,000,000 strings, functions and other entries" };
pub const PLACES: Limit = Limit { most: 1_000_000, what: "1,000,000 locations, inlined frames included" };
pub const VALUES: Limit = Limit { most: 8_000_000, what: "8,000,000 values in its samples" };
pub const DEPTH: Limit = Limit { most: 100_000, what: "100,000 frames in one stack" };
pub const FRAMES: Limit = Limit { most: 64_000_000, what: "64,000,000 frames and labels in all samples" };
pub const PATHS: Limit = Limit { most: 5_000_000, what: "5,000,000 different call paths" };
pub const NAMES: Limit = Limit { most: 256 << 20, what: "256 MiB of names and paths in all locations" };
pub const FUNCTION_NAMES: Limit = Limit { most: 32 << 20, what: "32 MiB in the names of its functions" };
/// The rows that are shown take far longer for each byte than the others.
pub const LONG_NAMES: Limit = Limit { most: 4 << 20, what: "4 MiB in function names of over 64 KiB" };
pub const LONG_NAME: usize = 64 << 10;
pub const SAMPLE_LABELS: Limit = Limit { most: 32 << 10, what: "32 KiB of labels on one sample" };
pub const LABELS: Limit = Limit { most: 64 << 20, what: "64 MiB of different labels" };

impl Limit {
    pub fn check(self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        Err(Error::new(format!(
            "This pprof file has more than {}, the limit. Record a shorter run, or keep a part of it with \
             pprof -proto -focus.",
            self.what
        )))
    }

    /// Adds to a count that this limit bounds.
    pub fn add(self, count: &mut usize, more: usize) -> Result<()> {
        *count = count.saturating_add(more);
        self.check(*count)
    }
}
