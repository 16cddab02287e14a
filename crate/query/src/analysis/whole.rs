//! What shares are shares of. In a difference of two runs, gains and losses cancel in the total: +50 and -49 would
//! be 5,000% and -4,900% of it.

use model::{Samples, Section, StringId, Unit, add_to, sum};
use rustc_hash::FxHashSet;

use crate::{CostGraph, Rewriter};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Basis {
    #[default]
    Total,
    /// The sum of the values without their signs, since some are negative.
    Magnitudes,
    /// The run that the profile's own values were subtracted from.
    Base,
}

/// For the samples that the filter keeps. None if it is their total.
pub fn of_samples(
    (section, samples): (&Section, &Samples),
    metric: usize,
    has_key: &dyn Fn(StringId) -> bool,
    rewriter: &Rewriter,
) -> Option<(i64, Basis)> {
    let values = &samples.values[metric];
    // An old Massif report has shares already, and a negative one only corrects their rounding.
    if section.metrics[metric].measure.unit == Unit::Percent || values.iter().all(|&value| value >= 0) {
        return None;
    }
    let base_labels: FxHashSet<_> = section.base_labels.iter().collect();
    let (kept, mut all, mut base) = (rewriter.kept(&samples.stacks), 0, 0);
    for ((stack, label), value) in samples.stack.iter().zip(&samples.label).zip(values) {
        if kept[stack.index()].0 && has_key(*label) {
            add_to(&mut all, value.saturating_abs());
            add_to(&mut base, if base_labels.contains(label) { value.saturating_abs() } else { 0 });
        }
    }
    Some(if base > 0 { (base, Basis::Base) } else { (all, Basis::Magnitudes) })
}

pub fn has_losses(graph: &CostGraph) -> bool {
    graph.nodes.iter().any(|node| node.self_cost < 0)
}

pub fn of_graph(graph: &CostGraph) -> (i64, Basis) {
    (sum(graph.nodes.iter().map(|node| node.self_cost.saturating_abs())), Basis::Magnitudes)
}
