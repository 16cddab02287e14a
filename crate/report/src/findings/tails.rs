//! Histograms with values far above the usual one.

use model::{Histogram, sum};
use query::{histogram_count, percentile_bucket};

use super::words::{clipped, share};
use super::{Finding, Link};
use crate::text::{bucket_range, grouped};

/// The tail starts at this multiple of the upper edge of the median's bucket.
const FAR: i64 = 8;
const LEAST_VALUES: i64 = 20;
/// The tail holds at least one value in this many.
const RAREST: i64 = 1000;

/// The histogram with the most values in its tail.
pub fn finding(histograms: &[Histogram]) -> Option<Finding> {
    let tails = histograms.iter().enumerate().filter_map(|(index, it)| Some((index, tail(it)?)));
    let (index, (median, start, count)) = tails.rev().max_by_key(|(_, (.., count))| *count)?;
    let Histogram { key, buckets } = &histograms[index];
    let text = format!(
        "{} has a long tail: the median is {}, but {} {} at least {}{}.",
        if key.is_empty() { "The histogram".to_owned() } else { clipped(key) },
        bucket_range(&buckets[median]),
        grouped(count),
        if count == 1 { "value is" } else { "values are" },
        grouped(buckets[start].low?),
        share(count, histogram_count(&histograms[index]), "all values"),
    );
    Some(Finding::new("long-tail", text, Link { histogram: Some(index as u32), ..Link::to("histogram") }))
}

/// The median's bucket, the tail's first bucket, and the tail's count.
fn tail(histogram: &Histogram) -> Option<(usize, usize, i64)> {
    let (buckets, total) = (&histogram.buckets, histogram_count(histogram));
    let median = percentile_bucket(histogram, 50)?;
    let edge = buckets[median].high.filter(|&high| high > 0)?.checked_mul(FAR)?;
    let start = buckets.iter().position(|bucket| bucket.count > 0 && bucket.low >= Some(edge))?;
    let count = sum(buckets[start..].iter().map(|bucket| bucket.count));
    (total >= LEAST_VALUES && count.saturating_mul(RAREST) >= total).then_some((median, start, count))
}
