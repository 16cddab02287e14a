use serde::{Deserialize, Serialize};

use super::Measure;

/// What DHAT knows of each sample's blocks beyond the section's metrics. Columns follow the samples.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blocks {
    pub time: Measure,
    /// Blocks whose average lifetime is at most this are short-lived.
    pub short_lived: i64,
    /// When the heap was largest.
    pub peak_time: i64,
    pub end_time: i64,
    /// Empty if lifetimes were not recorded.
    pub lives: Vec<Life>,
    /// Where each sample's rows of `access_runs` end.
    pub access_ends: Vec<usize>,
    pub access_runs: Vec<AccessRun>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Life {
    /// Summed over the blocks. Only averages are shown, and real sums pass 64 bits.
    pub lifetimes: f64,
    /// The most that this sample held at once, as far as the profiler looked. Never to be summed.
    pub most_bytes: i64,
    pub most_blocks: i64,
    pub peak_blocks: i64,
    pub end_blocks: i64,
}

/// Neighbouring bytes of a block that were read or written equally often, summed over a sample's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccessRun {
    pub length: u32,
    pub count: u32,
}

impl AccessRun {
    /// The count at which DHAT stops counting.
    pub const SATURATED: u32 = 0xffff;
    /// No sample's runs are longer together. DHAT's own limit is 25,600.
    pub const LARGEST_BLOCK: u32 = 1 << 16;
}

impl Blocks {
    /// Empty if the sample has no counts.
    pub fn accesses(&self, sample: usize) -> &[AccessRun] {
        let start = sample.checked_sub(1).map_or(0, |before| self.access_ends[before]);
        &self.access_runs[start..self.access_ends[sample]]
    }
}
