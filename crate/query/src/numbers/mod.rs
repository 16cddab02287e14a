//! Arithmetic that needs no scope.

mod percentiles;
pub mod units;

pub use percentiles::{histogram_count, long_tail, percentile_bucket};

pub fn is_at_least(part: i64, percent: u8, whole: i64) -> bool {
    i128::from(part) * 100 >= i128::from(whole) * i128::from(percent)
}
