//! How each allocation site changed, at the peak and at the end.

use model::order::by_magnitude;
use model::{FunctionId, Result, Snapshots, order};

use super::{Change, Comparison};
use crate::Subject;
use crate::numbers::Keyed;

#[derive(Clone, Copy, Default)]
pub struct SiteChange {
    pub function: FunctionId,
    pub peak: Change,
    pub end: Change,
}

/// The most useful heap in any snapshot, which can exceed the marked peak.
pub fn most_heap(heap: &Snapshots) -> i64 {
    heap.snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0)
}

pub fn heap_at_end(heap: &Snapshots) -> i64 {
    heap.snapshots.last().map_or(0, |snapshot| snapshot.heap)
}

pub fn last_detailed(heap: &Snapshots) -> usize {
    heap.snapshots.iter().rposition(|snapshot| snapshot.is_detailed()).unwrap_or(heap.snapshots.len() - 1)
}

/// Largest change at the peak first.
pub fn site_changes(comparison: &Comparison) -> Result<Vec<SiteChange>> {
    let mut changes = Keyed::new();
    for (side, heap) in comparison.heaps()?.into_iter().enumerate() {
        let (peak, end) = (heap.peak(), last_detailed(heap));
        for site in crate::sites(&comparison.pair.document, &comparison.sides[side].scope)? {
            let function = site.function;
            let change = changes.entry(function, || SiteChange { function, ..SiteChange::default() });
            let at =
                |index: usize| comparison.part_of(side, site.bytes_at(index), heap.snapshots[index].heap);
            (*change.peak.side(side), *change.end.side(side)) = (at(peak), at(end));
        }
    }
    order::sort_by(&mut changes.values, |a, b| {
        let [ours, theirs] = [a.function, b.function].map(Subject::Function);
        by_magnitude(a.peak.delta(), b.peak.delta())
            .then_with(|| by_magnitude(a.end.delta(), b.end.delta()))
            .then_with(|| by_magnitude(a.peak.after, b.peak.after))
            .then_with(|| ours.compare(theirs, comparison.symbols()))
    });
    Ok(changes.values)
}
