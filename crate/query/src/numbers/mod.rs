//! Arithmetic that needs no scope.

mod few;
mod keyed;
mod paged;
mod percentiles;
mod shares;
pub mod units;

pub(crate) use few::Few;
pub(crate) use keyed::Keyed;
pub use paged::Paged;
pub use percentiles::{histogram_count, long_tail, percentile_bucket};
pub use shares::{Rounding, is_split, part_of};

/// A count stays unknown until one is added to it.
#[inline]
pub(crate) fn add_count(sum: &mut Option<i64>, count: Option<i64>) {
    if let Some(count) = count {
        model::add_to(sum.get_or_insert(0), count);
    }
}

pub fn is_at_least(part: i64, percent: u8, whole: i64) -> bool {
    i128::from(part) * 100 >= i128::from(whole) * i128::from(percent)
}
