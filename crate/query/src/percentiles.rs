use model::{Bucket, Histogram, sum};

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
