use model::{Bucket, Histogram, sum};

/// The tail starts at this multiple of the upper edge of the median's bucket.
const FAR: i64 = 8;
const LEAST_VALUES: i64 = 20;
/// The tail holds at least one value in this many.
const RAREST: i64 = 1000;

pub fn histogram_count(histogram: &Histogram) -> i64 {
    sum(histogram.buckets.iter().map(|bucket| bucket.count))
}

/// The index of the bucket that holds the percentile. Negative counts are weights, and have none.
pub fn percentile_bucket(histogram: &Histogram, percent: u8) -> Option<usize> {
    let count = |bucket: &Bucket| i128::from(bucket.count);
    let total: i128 = histogram.buckets.iter().map(count).sum();
    if total == 0 || histogram.buckets.iter().any(|bucket| bucket.count < 0) {
        return None;
    }
    let mut passed = 0;
    histogram.buckets.iter().position(|bucket| {
        passed += count(bucket);
        passed * 100 >= total * i128::from(percent)
    })
}

/// The median's bucket, the tail's first bucket, and the tail's count.
pub fn long_tail(histogram: &Histogram) -> Option<(usize, usize, i64)> {
    let (buckets, total) = (&histogram.buckets, histogram_count(histogram));
    let median = percentile_bucket(histogram, 50)?;
    let edge = buckets[median].high.filter(|&high| high > 0)?.checked_mul(FAR)?;
    let start = buckets.iter().position(|bucket| bucket.count > 0 && bucket.low >= Some(edge))?;
    let count = sum(buckets[start..].iter().map(|bucket| bucket.count));
    (total >= LEAST_VALUES && count.saturating_mul(RAREST) >= total).then_some((median, start, count))
}
