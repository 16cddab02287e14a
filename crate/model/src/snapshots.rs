use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Measure, StackId, Stacks, Unit};

/// The heap over time. The total of its section's first metric is the peak's `heap`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshots {
    pub time: Measure,
    /// In order of time; never empty.
    pub snapshots: Vec<Snapshot>,
    /// The snapshot that the profiler marked as the peak, as an index.
    pub marked_peak: Option<usize>,
    /// The section with Memcheck's leaks of the same program.
    pub leak_check: Option<u32>,
    /// It is another profiler's data, so Massif's options for recording do not apply.
    pub is_converted: bool,
    /// It holds all mapped pages, and not only what `malloc` gave.
    pub counts_pages: bool,
    /// The allocation site comes first and its callers follow, the reverse of sampled stacks.
    pub paths: Stacks,
    /// Two columns for all trees. An entry is what a node holds beyond its children, so the entries of
    /// a snapshot add up to its `heap`. Zero entries are left out.
    pub entry_path: Vec<StackId>,
    pub entry_bytes: Vec<i64>,
    /// What each path did over the whole run, with a column for each metric after the first.
    pub run_paths: Vec<StackId>,
    pub run_values: Vec<Vec<i64>>,
    /// The most that each of `run_paths` held at any time.
    pub run_most: Vec<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// As the file numbers it.
    pub number: u64,
    pub time: i64,
    /// What the program asked for.
    pub heap: i64,
    /// Allocator overhead.
    pub extra: i64,
    pub stacks: i64,
    /// Rows of the entry columns, if the snapshot is detailed.
    pub entries: Option<Range<usize>>,
}

impl Snapshot {
    pub fn total(&self) -> i64 {
        self.heap.saturating_add(self.extra).saturating_add(self.stacks)
    }

    pub fn is_detailed(&self) -> bool {
        self.entries.is_some()
    }
}

impl Snapshots {
    /// The marked snapshot, else the largest detailed one, else the largest.
    pub fn peak(&self) -> usize {
        self.marked_peak
            .or_else(|| self.first_largest(Snapshot::is_detailed))
            .unwrap_or_else(|| self.largest())
    }

    /// The peak, unless that mark is stale: then the largest detailed snapshot.
    pub fn fullest(&self) -> usize {
        let (peak, total) = (self.peak(), |index: usize| self.snapshots[index].total());
        // Massif marks a new peak only when it is 1% higher.
        self.first_largest(Snapshot::is_detailed)
            .filter(|&it| total(it) - total(it) / 50 > total(peak))
            .unwrap_or(peak)
    }

    /// The true maximum. Massif marks a peak only when memory is freed, so the two can differ.
    pub fn largest(&self) -> usize {
        let largest = self.first_largest(|_| true).unwrap_or(0);
        let ties = |index: &usize| self.snapshots[*index].total() == self.snapshots[largest].total();
        let detailed = || self.first_largest(Snapshot::is_detailed);
        self.marked_peak.or_else(detailed).filter(ties).unwrap_or(largest)
    }

    /// The share of the run that has passed at a snapshot.
    pub fn elapsed(&self, index: usize) -> f64 {
        let (time, last) = (|index: usize| self.snapshots[index].time as f64, self.snapshots.len() - 1);
        match time(last) > time(0) {
            true => (time(index) - time(0)) / (time(last) - time(0)),
            false => index as f64 / last.max(1) as f64,
        }
    }

    /// "The end": the last snapshot before the teardown, which is the fall up to the exit.
    pub fn end(&self) -> usize {
        /// A teardown may pause for one snapshot, or for this share of the run.
        const LONGEST_REST: f64 = 0.005;
        /// A heap that is steady varies by less than one part in this many.
        const JITTER: i64 = 1000;
        // An earlier fall is part of the work. A clock that counts bytes or calls makes freeing as slow as building.
        let earliest = if matches!(self.time.unit, Unit::Bytes | Unit::Calls) { 0.45 } else { 0.7 };
        let last = self.snapshots.len() - 1;
        let mut top = last;
        for index in (0..last).rev() {
            let highest = self.snapshots[top].heap;
            if self.snapshots[index].heap > highest.saturating_add(highest / JITTER) {
                top = index;
            } else if top - index > 1 && self.elapsed(top) - self.elapsed(index) > LONGEST_REST {
                break;
            }
        }
        if top == last || self.elapsed(top + 1) < earliest { last } else { top }
    }

    /// Its first snapshots are missing, as from a paste.
    pub fn is_excerpt(&self) -> bool {
        self.snapshots[0].number > 0
    }

    fn first_largest(&self, admits: fn(&Snapshot) -> bool) -> Option<usize> {
        let admitted = self.snapshots.iter().enumerate().filter(|(_, snapshot)| admits(snapshot));
        admitted.rev().max_by_key(|(_, snapshot)| snapshot.total()).map(|(index, _)| index)
    }

    pub fn entries(&self, snapshot: &Snapshot) -> impl Iterator<Item = (StackId, i64)> + use<'_> {
        snapshot.entries.clone().unwrap_or_default().map(|row| (self.entry_path[row], self.entry_bytes[row]))
    }
}
