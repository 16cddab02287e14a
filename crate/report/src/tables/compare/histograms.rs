use model::Unit;
use query::compare::{Comparison, HistogramPair, Status, histogram_pairs};

use super::{Figure, columns};
use crate::tables::histograms::{PERCENTILE_NOTE, key_name, percentile_column};
use crate::text::percentile_text;
use crate::{PERCENTILES, Table};

pub fn histogram_table(comparison: &Comparison) -> Table {
    let pairs = histogram_pairs(comparison);
    let figure = |pair: &HistogramPair| {
        Figure::new(Some(pair.counts()), Status::of(pair.0.map(|it| it.is_some())), false)
    };
    let figures: Vec<_> = pairs.iter().map(figure).collect();
    let mut shown = columns(&figures, Unit::Count.into(), "The sum of its buckets", true);
    for (percent, id) in PERCENTILES {
        let cell = |pair: &HistogramPair| {
            let [before, after] =
                pair.percentile(percent).map(|bucket| bucket.and_then(|it| it.low).unwrap_or(0));
            (percentile_text(*pair, percent), after.saturating_sub(before))
        };
        shown.push(percentile_column(percent, id, pairs.iter().map(cell).collect()));
    }
    let caption = format!("Before and after are counts. {PERCENTILE_NOTE}");
    Table { columns: shown, ..Table::new("Key", pairs.iter().map(|pair| key_name(pair.key())), caption) }
}
