//! Histograms of two runs, matched by key.

use model::{Bucket, Histogram};

use super::{Change, Comparison};
use crate::numbers::Keyed;
use crate::{histogram_count, percentile_bucket};

/// Before and after; at least one is there.
#[derive(Clone, Copy)]
pub struct HistogramPair<'a>(pub [Option<&'a Histogram>; 2]);

impl<'a> HistogramPair<'a> {
    pub fn key(self) -> &'a str {
        self.0[0].or(self.0[1]).map_or("", |histogram| &histogram.key)
    }

    pub fn counts(self) -> Change {
        self.0.map(|histogram| histogram.map_or(0, histogram_count)).into()
    }

    pub fn percentile(self, percent: u8) -> [Option<Bucket>; 2] {
        self.0.map(|histogram| Some(histogram?.buckets[percentile_bucket(histogram?, percent)?]))
    }
}

/// The open profile's histograms in their order, then those that only the baseline has.
pub fn histogram_pairs(comparison: &Comparison) -> Vec<HistogramPair<'_>> {
    let ours = usize::from(comparison.sides[1].scope.section == 0);
    let (mut first_with_key, mut pairs) = (Keyed::new(), Vec::new());
    for side in [ours, 1 - ours] {
        for histogram in &comparison.section(side).histograms {
            let mut index = *first_with_key.entry(histogram.key.as_str(), || pairs.len());
            if pairs.get(index).is_none_or(|pair: &HistogramPair| pair.0[side].is_some()) {
                index = pairs.len();
                pairs.push(HistogramPair([None; 2]));
            }
            pairs[index].0[side] = Some(histogram);
        }
    }
    pairs
}
