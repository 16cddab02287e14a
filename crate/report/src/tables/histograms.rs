use model::{Histogram, Unit};
use query::{histogram_count, percentile_bucket};

use super::{Amounts, Cells, Column, RowName, Table};
use crate::text;

/// Each with its column's id.
pub const PERCENTILES: [(u8, &str); 3] = [(50, "p50"), (90, "p90"), (99, "p99")];

pub(super) const PERCENTILE_NOTE: &str =
    "Percentiles are approximate: a histogram tells only which bucket holds them.";

/// One row for each histogram, in their order.
pub fn histogram_table(histograms: &[Histogram]) -> Table {
    let counts = histograms.iter().map(|histogram| Some(histogram_count(histogram)));
    let mut table =
        Table::new("Key", histograms.iter().map(|it| key_name(&it.key)), PERCENTILE_NOTE.to_owned());
    table.add("count", "Count", "The sum of its buckets.", Amounts::new(counts, Unit::Count.into(), None));
    for (percent, id) in PERCENTILES {
        let range = |histogram: &Histogram| match percentile_bucket(histogram, percent) {
            Some(index) => {
                let bucket = &histogram.buckets[index];
                (text::bucket_range(bucket), bucket.low.unwrap_or(i64::MIN))
            }
            None => ("–".to_owned(), i64::MIN),
        };
        table.columns.push(percentile_column(percent, id, histograms.iter().map(range).collect()));
    }
    table
}

pub(super) fn percentile_column(percent: u8, id: &'static str, cells: Vec<(String, i64)>) -> Column {
    let help = format!("The bucket that holds the value which {percent}% of the count do not exceed.");
    Column::new(id, id, &help, Cells::Texts(cells))
}

pub(super) fn key_name(key: &str) -> RowName {
    RowName::Text(if key.is_empty() { "(no key)" } else { key }.into())
}
