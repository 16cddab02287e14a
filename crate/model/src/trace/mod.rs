//! Calls in time, with an index that sums any range without walking it.

mod builder;
mod index;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::stored::raw;

pub use builder::{Span, TraceBuilder};
pub use index::{Checkpoints, Sums};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// In order of their threads. A thread has several only if its calls overlap without nesting.
    pub tracks: Vec<Track>,
    /// Covers all tracks.
    pub index: Checkpoints,
    /// When the last call ends.
    pub end: i64,
}

/// Calls that nest, in columns ordered by depth and then by time. The calls of one depth are a row.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub thread: u32,
    row_ends: Vec<u32>,
    #[serde(with = "raw")]
    pub start: Vec<i64>,
    #[serde(with = "raw")]
    pub end: Vec<i64>,
    /// Rows of the section's stacks.
    #[serde(with = "raw")]
    pub stack: Vec<u32>,
    /// Covers this track alone.
    pub index: Checkpoints,
}

impl Track {
    pub fn depth(&self) -> usize {
        self.row_ends.len()
    }

    pub fn row(&self, depth: usize) -> Range<usize> {
        let start = depth.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        start as usize..self.row_ends[depth] as usize
    }

    /// Outermost first.
    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.depth()).map(|depth| self.row(depth))
    }

    /// The first call of a row that starts at `time` or later.
    pub fn first_from(&self, row: &Range<usize>, time: i64) -> usize {
        row.start + self.start[row.clone()].partition_point(|&start| start < time)
    }

    /// The calls of a row that run in a range of time, which is not empty.
    pub fn within(&self, row: &Range<usize>, time: &Range<i64>) -> Range<usize> {
        let first = self.first_from(row, time.start);
        let is_running = first > row.start && self.end[first - 1] > time.start;
        first - usize::from(is_running)..self.first_from(row, time.end)
    }

    #[inline]
    pub fn duration(&self, call: usize) -> i64 {
        self.end[call] - self.start[call]
    }

    /// How long a call runs within a range of time.
    #[inline]
    pub fn clipped(&self, call: usize, time: &Range<i64>) -> i64 {
        self.end[call].min(time.end) - self.start[call].max(time.start)
    }
}
