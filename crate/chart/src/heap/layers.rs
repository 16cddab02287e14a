//! Splits each snapshot's total into the layers of the heap graph.

use model::{FunctionId, Snapshots, sum};
use query::Site;

/// Sites with a band of their own.
pub const MOST_BANDS: usize = 8;

/// Bottom to top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Site(FunctionId),
    OtherSites,
    /// Heap in a snapshot that has no tree.
    Unattributed,
    Overhead,
    Stacks,
}

pub struct Layers<'a> {
    pub heap: &'a Snapshots,
    bands: Vec<&'a Site>,
    /// Indices of the detailed snapshots.
    detailed: Vec<usize>,
}

impl<'a> Layers<'a> {
    pub fn new(heap: &'a Snapshots, sites: &'a [Site]) -> Self {
        let named = sites.iter().filter(|site| !site.function.is_placeholder() && site.largest > 0);
        let detailed = (0..heap.snapshots.len()).filter(|&index| heap.snapshots[index].is_detailed());
        Self { heap, bands: named.take(MOST_BANDS).collect(), detailed: detailed.collect() }
    }

    pub fn kinds(&self) -> Vec<Layer> {
        let sites = self.bands.iter().map(|site| Layer::Site(site.function));
        sites.chain([Layer::OtherSites, Layer::Unattributed, Layer::Overhead, Layer::Stacks]).collect()
    }

    /// The detailed snapshots at or before, and at or after, an index.
    pub fn detailed_around(&self, index: usize) -> [Option<usize>; 2] {
        let later = self.detailed.partition_point(|&detailed| detailed < index);
        let after = self.detailed.get(later).copied();
        let before =
            after.filter(|&after| after == index).or(later.checked_sub(1).map(|at| self.detailed[at]));
        [before, after]
    }

    /// Bytes for each of [`kinds`](Self::kinds). They add up to the snapshot's total.
    ///
    /// Without a tree, a site is taken to hold the lesser of what it holds in the detailed snapshots on
    /// either side. Interpolating would turn one short-lived block into a steady rise.
    pub fn bytes(&self, index: usize) -> Vec<i64> {
        let snapshot = &self.heap.snapshots[index];
        let mut bytes = match self.detailed_around(index) {
            [Some(before), Some(after)] => {
                self.measured(before).into_iter().zip(self.measured(after)).map(|(a, b)| a.min(b)).collect()
            }
            [Some(before), None] => self.measured(before),
            [None, _] => vec![0; self.bands.len() + 1],
        };
        let heap = snapshot.heap.max(0);
        let attributed: i128 = bytes.iter().map(|&part| i128::from(part)).sum();
        if attributed > heap.into() {
            for part in &mut bytes {
                *part = (i128::from(*part) * i128::from(heap) / attributed) as i64;
            }
        }
        bytes.extend([heap - sum(bytes.iter().copied()), snapshot.extra, snapshot.stacks]);
        bytes
    }

    /// The bands and "other" of a detailed snapshot.
    pub fn measured(&self, index: usize) -> Vec<i64> {
        let mut bytes: Vec<_> = self.bands.iter().map(|site| site.bytes_at(index).max(0)).collect();
        bytes.push(self.heap.snapshots[index].heap.saturating_sub(sum(bytes.iter().copied())).max(0));
        bytes
    }
}
