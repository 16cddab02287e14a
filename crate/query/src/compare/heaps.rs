//! How each allocation site changed, at the peak and at the end.

use model::order::by_magnitude;
use model::{FunctionId, Interner, Result, Snapshots, order};

use super::{Change, Comparison};
use crate::Subject;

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
    let (mut known, mut changes) = (Interner::default(), Vec::new());
    for (side, heap) in comparison.heaps()?.into_iter().enumerate() {
        let (peak, end) = (heap.peak(), last_detailed(heap));
        for site in crate::sites(&comparison.pair.document, &comparison.sides[side].scope)? {
            let index = known.intern(Subject::Function(site.function)) as usize;
            changes
                .resize(known.rows().len(), SiteChange { function: site.function, ..SiteChange::default() });
            let at =
                |index: usize| comparison.part_of(side, site.bytes_at(index), heap.snapshots[index].heap);
            (*changes[index].peak.side(side), *changes[index].end.side(side)) = (at(peak), at(end));
        }
    }
    order::sort_by(&mut changes, |a, b| {
        by_magnitude(a.peak.delta(), b.peak.delta())
            .then_with(|| by_magnitude(a.end.delta(), b.end.delta()))
            .then_with(|| by_magnitude(a.peak.after, b.peak.after))
            .then_with(|| {
                Subject::Function(a.function).compare(Subject::Function(b.function), comparison.symbols())
            })
    });
    Ok(changes)
}
