//! Turns counts that may have fractions into whole numbers of one scale.

use model::{Builder, Loss, Measure, Unit};

use super::syntax::DECIMALS;
use crate::common::sections::saturate;

/// Keeps as many decimals as the counts need, and as fit in 64 bits with their sum.
pub fn scale(columns: &[Vec<i128>], out: &mut Builder) -> (Vec<Vec<i64>>, Measure) {
    let step = |decimals: u8| 10_i128.pow((DECIMALS - decimals).into());
    let mut needed = 0;
    for count in columns.iter().flatten() {
        while count % step(needed) != 0 {
            needed += 1;
        }
    }
    let largest_sum = columns.iter().map(|column| column.iter().sum::<i128>()).max().unwrap_or(0);
    let decimals = (0..=needed).rfind(|&kept| largest_sum / step(kept) < i64::MAX.into()).unwrap_or(0);
    if decimals < needed {
        out.warn(
            Loss::None,
            None,
            &format!("Counts were rounded to {decimals} decimals, so that their sum fits in 64 bits."),
        );
    }
    let step = step(decimals);
    let mut scaled = Vec::new();
    for column in columns {
        scaled.push(column.iter().map(|count| saturate((count + step / 2) / step, None, out)).collect());
    }
    (scaled, Measure { unit: Unit::Count, decimals })
}
