use model::{Histogram, Unit};
use query::{histogram_count, percentile_bucket};

use super::{Amounts, Cells, Column, RowName, Table};
use crate::text;

/// Each with its column's id.
pub const PERCENTILES: [(u8, &str); 3] = [(50, "p50"), (90, "p90"), (99, "p99")];

/// One row for each histogram, in their order.
pub fn histogram_table(histograms: &[Histogram]) -> Table {
    let counts = histograms.iter().map(|histogram| Some(histogram_count(histogram)));
    let counts = Amounts::new(counts, Unit::Count.into(), None);
    let mut columns = vec![Column::new("count", "Count", "The sum of its buckets.", counts)];
    for (percent, id) in PERCENTILES {
        let range = |histogram: &Histogram| match percentile_bucket(histogram, percent) {
            Some(index) => {
                let bucket = &histogram.buckets[index];
                (text::bucket_range(bucket), bucket.low.unwrap_or(i64::MIN))
            }
            None => ("–".to_owned(), i64::MIN),
        };
        columns.push(percentile_column(percent, id, histograms.iter().map(range).collect()));
    }
    Table {
        caption: "Percentiles are approximate: a histogram tells only which bucket holds them.".to_owned(),
        name_title: "Key",
        rows: histograms.iter().map(|histogram| key_name(&histogram.key)).collect(),
        columns,
        ..Table::default()
    }
}

pub(super) fn percentile_column(percent: u8, id: &'static str, cells: Vec<(String, i64)>) -> Column {
    let help = format!("The bucket that holds the value which {percent}% of the count do not exceed.");
    Column::new(id, id, help, Cells::Texts(cells))
}

pub(super) fn key_name(key: &str) -> RowName {
    RowName::Text(if key.is_empty() { "(no key)" } else { key }.into())
}
