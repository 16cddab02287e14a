//! How much of a sampled cost is left to chance.

use model::{Section, Shape, Unit, order};

use crate::Formula;
use crate::history::Bounds;

/// Fewer stacks say nothing of what one sample weighs.
const LEAST_STACKS: usize = 50;

/// How many samples were taken, if the profile says so.
pub fn sample_count(section: &Section) -> Option<i64> {
    section.metrics.iter().find(|metric| metric.measure.unit == Unit::Samples).map(|metric| metric.total)
}

/// The cost that one sample stands for, or 0 where every cost was measured.
pub fn sample_weight(section: &Section, formula: &Formula) -> f64 {
    match (sample_count(section), &section.shape) {
        (Some(count), _) => formula.metric.total.unsigned_abs() as f64 / count.max(1) as f64,
        // Folded stacks and DTrace do not say what they count. Many of a profile's stacks were seen only once.
        (_, Shape::Samples(samples))
            if samples.calls.is_empty() && !section.has_plumbing() && section.contention.is_none() =>
        {
            let mut values = samples.values[formula.terms[0].1].clone();
            values.retain(|&value| value > 0);
            order::sort_by(&mut values, Ord::cmp);
            if values.len() < LEAST_STACKS { 1.0 } else { values[values.len() / 4] as f64 }
        }
        _ => 0.0,
    }
}

/// Whether two costs differ by more than sampling would make them. Each comes with the weight of its samples.
///
/// A count of n samples varies by the square root of n. Hundreds of functions are compared at once, so the margin is
/// four times that: one in 16,000 exceeds it.
pub fn exceeds_chance([(a, a_weight), (b, b_weight)]: [(i64, f64); 2]) -> bool {
    const DEVIATIONS: f64 = 4.0;
    let variance = a.unsigned_abs() as f64 * a_weight + b.unsigned_abs() as f64 * b_weight;
    a.abs_diff(b) as f64 > DEVIATIONS * variance.sqrt()
}

/// What a sampled cost may truly be. Two costs must both be at their bounds to mislead, so three deviations suffice.
pub fn chance_bounds(cost: i64, weight: f64) -> Bounds {
    let spread = (3.0 * ((cost.unsigned_abs() as f64).max(weight) * weight).sqrt()) as i64;
    Bounds { least: cost.saturating_sub(spread), most: cost.saturating_add(spread) }
}
