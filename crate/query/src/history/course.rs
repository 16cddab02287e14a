//! One history as the rules for its shape see it.

use model::Snapshot;

use super::swings::falls;

/// Shares of the program's work: how long a growth may have stood still, and how long a plateau must have.
pub const LONGEST_REST: f64 = 0.15;
pub const LEAST_LEVEL: f64 = 0.25;
/// Sizes that differ by less than this share count as one.
pub const TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Growth,
    Spike,
    Plateau,
    Sawtooth,
}

impl Trend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Growth => "growth",
            Self::Spike => "spike",
            Self::Plateau => "plateau",
            Self::Sawtooth => "sawtooth",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub trend: Trend,
    /// The snapshot that shows it best: the last that measures a growth or a plateau, or else the highest.
    pub at: usize,
    /// Where a plateau is reached, or the measurement that a growth's callers are compared with.
    pub since: usize,
    /// Where a growth last rose.
    pub until: usize,
}

/// A history up to the end of the program's work.
pub struct Course<'a> {
    pub snapshots: &'a [Snapshot],
    /// The least and the most that it can hold at each snapshot.
    pub least: &'a [f64],
    pub most: Vec<f64>,
    /// The snapshots that measure it. Never empty.
    pub known: &'a [usize],
    /// For each snapshot, the bytes that have no site.
    pub unattributed: &'a [f64],
    /// For each snapshot, what all sites together have gained since the last that measures them.
    pub gains: &'a [f64],
    /// The share of it that the teardown frees, as far as that shows.
    pub torn_down: f64,
    /// What the teardown frees of sites that it does not show.
    pub unexplained_teardown: f64,
    /// A fall that may have been its own, though it was never seen to shrink.
    pub doubt: f64,
}

impl Course<'_> {
    /// Measurements that lie far apart do not say when it rose. This is its size if it had the heap's gains first.
    pub fn earliest(&self, index: usize, sizes: &[f64]) -> f64 {
        let earlier = self.known.iter().rfind(|&&known| known <= index).map_or(0.0, |&known| sizes[known]);
        let later = self.known.iter().find(|&&known| known >= index).map_or(f64::MAX, |&known| sizes[known]);
        later.min(earlier + self.gains[index])
    }

    /// Swings of its size that no site explains may be its own.
    pub fn recurs(&self, depth: f64) -> bool {
        falls(&mut self.unattributed[..self.most.len()].iter().copied(), depth).len() >= 2
    }
}
