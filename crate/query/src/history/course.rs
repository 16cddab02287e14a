//! One history as the rules for its shape see it.

use model::Snapshot;

use super::swings::falls;

/// Shares of the program's work: how long a growth may have stood still, and how long a plateau must have.
pub const LONGEST_REST: f64 = 0.15;
pub const LEAST_LEVEL: f64 = 0.25;
/// Sizes that differ by less than this share count as one.
pub const TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapShape {
    Growth,
    Spike,
    Plateau,
    Sawtooth,
}

impl HeapShape {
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
pub struct Episode {
    pub shape: HeapShape,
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
    /// The share of the site's bytes that the snapshots show to be freed at exit.
    pub torn_down: f64,
    /// The bytes that are freed at exit with no sign of which site held them.
    pub unexplained_teardown: f64,
    /// The size of a fall of the total that this site may have caused, though no detailed snapshot shows it shrinking.
    pub doubt: f64,
}

impl Course<'_> {
    /// The site's size at a snapshot if it rose as early as the totals allow. Two distant measurements do not say when it rose.
    pub fn earliest(&self, index: usize, sizes: &[f64]) -> f64 {
        let earlier = self.known.iter().rfind(|&&known| known <= index).map_or(0.0, |&known| sizes[known]);
        let later = self.known.iter().find(|&&known| known >= index).map_or(f64::MAX, |&known| sizes[known]);
        later.min(earlier + self.gains[index])
    }

    /// Whether the total swings repeatedly by this much with no site to explain it. This site may then be the cause.
    pub fn recurs(&self, depth: f64) -> bool {
        falls(&mut self.unattributed[..self.most.len()].iter().copied(), depth).len() >= 2
    }
}
