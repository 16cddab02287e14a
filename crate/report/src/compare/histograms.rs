//! Histograms of two runs, matched by key.

use model::{Bucket, Histogram, TextInterner, Unit};
use query::{histogram_count, percentile_bucket};

use super::table::{Figure, columns};
use super::{Change, Comparison, Status};
use crate::{Cells, Column, PERCENTILES, RowName, Table, text};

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

    /// "8–15 → 16–31", or one range if it stayed.
    pub fn percentile_text(self, percent: u8) -> String {
        let range = |bucket: Option<Bucket>| bucket.as_ref().map_or("–".to_owned(), text::bucket_range);
        let [before, after] = self.percentile(percent).map(range);
        if before == after { after } else { format!("{before} → {after}") }
    }
}

/// The open profile's histograms in their order, then those that only the baseline has.
pub fn histogram_pairs(comparison: &Comparison) -> Vec<HistogramPair<'_>> {
    let ours = usize::from(comparison.sides[1].scope.section == 0);
    let (mut keys, mut first_with_key, mut pairs) = (TextInterner::default(), Vec::new(), Vec::new());
    for side in [ours, 1 - ours] {
        for histogram in &comparison.section(side).histograms {
            let key = keys.intern(histogram.key.as_bytes()) as usize;
            first_with_key.resize(keys.len(), pairs.len());
            let mut index = first_with_key[key];
            if pairs.get(index).is_none_or(|pair: &HistogramPair| pair.0[side].is_some()) {
                index = pairs.len();
                pairs.push(HistogramPair([None; 2]));
            }
            pairs[index].0[side] = Some(histogram);
        }
    }
    pairs
}

pub fn histogram_table(comparison: &Comparison) -> Table {
    let pairs = histogram_pairs(comparison);
    let figure =
        |pair: &HistogramPair| Figure::exact(pair.counts(), Status::of(pair.0.map(|it| it.is_some())));
    let figures: Vec<_> = pairs.iter().map(figure).collect();
    let mut shown = columns(&figures, Unit::Count.into(), "The sum of its buckets", true);
    for (percent, id) in PERCENTILES {
        let cell = |pair: &HistogramPair| {
            let [before, after] =
                pair.percentile(percent).map(|bucket| bucket.and_then(|it| it.low).unwrap_or(0));
            (pair.percentile_text(percent), after.saturating_sub(before))
        };
        let help = format!("The bucket that holds the value which {percent}% of the count do not exceed.");
        shown.push(Column::new(id, id, help, Cells::Texts(pairs.iter().map(cell).collect())));
    }
    let name = |pair: &HistogramPair| {
        RowName::Text(if pair.key().is_empty() { "(no key)" } else { pair.key() }.into())
    };
    Table {
        caption: "Before and after are counts. Percentiles are approximate: a histogram tells only which bucket holds them."
            .to_owned(),
        name_title: "Key",
        rows: pairs.iter().map(name).collect(),
        columns: shown,
        ..Table::default()
    }
}
