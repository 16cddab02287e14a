//! Splits each snapshot's total into the layers of the heap graph.

use model::{FunctionId, Snapshots};
use query::history::Histories;

/// Bottom to top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Site(FunctionId),
    OtherSites,
    /// Heap that no site explains, in a snapshot that has no tree.
    Unattributed,
    /// Overhead and stacks, which lie above the heap's outline.
    Overhead,
}

pub struct Layers<'a> {
    pub heap: &'a Snapshots,
    pub histories: &'a Histories,
    /// The sites that have a layer, bottom first.
    pub bands: &'a [usize],
}

impl Layers<'_> {
    pub fn kinds(&self) -> Vec<Layer> {
        let sites = self.bands.iter().map(|&site| Layer::Site(self.histories.sites[site].function));
        sites.chain([Layer::OtherSites, Layer::Unattributed, Layer::Overhead]).collect()
    }

    /// What the filter keeps of the heap.
    pub fn total(&self, index: usize) -> f64 {
        self.histories.totals[index]
    }

    /// A filter cannot tell whose the overhead is, so the heap that it keeps has none.
    pub fn overhead(&self, index: usize) -> f64 {
        let snapshot = &self.heap.snapshots[index];
        if self.histories.is_whole {
            snapshot.extra.max(0) as f64 + snapshot.stacks.max(0) as f64
        } else {
            0.0
        }
    }

    /// Bytes for each of [`kinds`](Self::kinds).
    pub fn bytes(&self, index: usize) -> Vec<f64> {
        let mut bytes: Vec<_> = self.bands.iter().map(|&site| self.histories.estimate(site, index)).collect();
        let unattributed = self.histories.unattributed[index];
        let others = (self.total(index) - unattributed - bytes.iter().sum::<f64>()).round().max(0.0);
        bytes.extend([others, unattributed, self.overhead(index)]);
        bytes
    }

    /// The first snapshot with the most heap.
    pub fn peak(&self) -> usize {
        let marked = self.heap.peak();
        let most =
            (0..self.heap.snapshots.len()).rev().max_by(|&a, &b| self.total(a).total_cmp(&self.total(b)));
        most.filter(|&index| self.total(index) > self.total(marked)).unwrap_or(marked)
    }
}
