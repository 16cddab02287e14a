//! Histograms with values far above the usual one.

use model::Histogram;
use query::{histogram_count, long_tail};

use super::phrase::share;
use super::sentence::say;
use super::{Finding, Kind, Link};
use crate::text::words::clipped;
use crate::text::{bucket_range, grouped};

/// The histogram with the most values in its tail.
pub fn finding(histograms: &[Histogram]) -> Option<Finding> {
    let tails = histograms.iter().enumerate().filter_map(|(index, it)| Some((index, long_tail(it)?)));
    let (index, (median, start, count)) = tails.rev().max_by_key(|(_, (.., count))| *count)?;
    let Histogram { key, buckets } = &histograms[index];
    let text = say!(
        "{} has a long tail: the median is {}, but {} {} at least {}{}.",
        if key.is_empty() { "The histogram".to_owned() } else { clipped(key) },
        bucket_range(&buckets[median]),
        grouped(count),
        if count == 1 { "value is" } else { "values are" },
        grouped(buckets[start].low?),
        share(count, histogram_count(&histograms[index]), "all values")
    );
    Some(Finding::new(Kind::LongTail, text, Link { histogram: Some(index as u32), ..Link::to("histogram") }))
}
