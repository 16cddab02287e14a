//! How each allocation site changed over the run.

use model::order::by_magnitude;
use model::{FunctionId, Result, Snapshots, order};

use super::{Change, Comparison};
use crate::history::{Bounds, Histories, end_of_work};
use crate::numbers::Keyed;
use crate::{Subject, is_at_least};

/// A change is told from this percentage of the larger heap.
const LEAST_TOLD: u8 = 1;

#[derive(Clone, Copy, Default)]
pub struct SiteChange {
    pub function: FunctionId,
    /// The most that it was measured to hold.
    pub largest: Change,
    pub end: Change,
    /// The larger of the two that the sampling cannot account for, and whether that is the one at the end.
    pub sure: Option<(Change, bool)>,
    /// In each run, the detailed snapshot that is nearest to that.
    pub snapshots: [Option<usize>; 2],
}

/// The most useful heap in any snapshot, which can exceed the marked peak.
pub fn most_heap(heap: &Snapshots) -> i64 {
    heap.snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0)
}

/// Before the teardown.
pub fn heap_at_end(heap: &Snapshots) -> i64 {
    heap.snapshots[end_of_work(heap)].heap
}

/// How far the heap at the end can be from the snapshot that stands for it: as far as it moved just before.
pub fn slack_at_end(heap: &Snapshots) -> i64 {
    let end = end_of_work(heap);
    let [before, last] = [end.saturating_sub(1), end].map(|index| heap.snapshots[index].heap);
    if heap.marked_peak == Some(end) {
        0
    } else {
        last.saturating_sub(before).saturating_abs().min(last / 10)
    }
}

/// Largest sure change first.
pub fn site_changes(comparison: &Comparison) -> Result<Vec<SiteChange>> {
    let (document, heaps) = (&comparison.pair.document, comparison.heaps()?);
    let [before, after] = comparison.sides.each_ref().map(|side| Histories::new(document, &side.scope));
    let runs = [before?, after?];
    let mut places = Keyed::new();
    for (side, run) in runs.iter().enumerate() {
        for (index, site) in run.sites.iter().enumerate() {
            places.entry(site.function, || [None; 2])[side] = Some(index);
        }
    }
    let (most, slack) = (heaps.map(most_heap), heaps.map(slack_at_end).into_iter().max().unwrap_or(0));
    let change = |(&function, places): (&FunctionId, &[Option<usize>; 2])| {
        let tops = [0, 1].map(|side| runs[side].at_most(places[side]));
        let ends = [0, 1].map(|side| runs[side].at_end(places[side]));
        let shown = |bounds: [Bounds; 2], wholes: [i64; 2]| {
            Change::from([0, 1].map(|side| comparison.part_of(side, bounds[side].least, wholes[side])))
        };
        let (largest, end) =
            (shown(tops, most), shown(ends, [0, 1].map(|side| runs[side].totals[runs[side].end] as i64)));
        // The profiler's threshold hides up to 1% of the heap.
        let gap = |[a, b]: [Bounds; 2]| a.least.saturating_sub(b.most).max(b.least.saturating_sub(a.most));
        let is_sure = |gap: i64| gap > 0 && is_at_least(gap, LEAST_TOLD, most[0].max(most[1]));
        let sure = match (gap(tops).saturating_sub(slack), gap(ends).saturating_sub(slack)) {
            (top, at_end) if is_sure(at_end) && at_end >= top - top / 10 => Some((end, true)),
            (top, _) => is_sure(top).then_some((largest, false)),
        };
        let snapshots = [0, 1].map(|side| {
            let points = places[side].iter().flat_map(|&site| &runs[side].sites[site].points);
            let top = points.max_by_key(|point| point.1).map(|point| point.0 as usize);
            top.filter(|_| !sure.is_some_and(|it| it.1)).or(runs[side].detailed_around(runs[side].end)[0])
        });
        SiteChange { function, largest, end, sure, snapshots }
    };
    let mut changes: Vec<_> = places.keys.rows().iter().zip(&places.values).map(change).collect();
    order::sort_by(&mut changes, |a, b| {
        let sure = |site: &SiteChange| site.sure.map_or(0, |(change, _)| change.delta());
        let [ours, theirs] = [a.function, b.function].map(Subject::Function);
        by_magnitude(sure(a), sure(b))
            .then_with(|| by_magnitude(a.largest.delta(), b.largest.delta()))
            .then_with(|| by_magnitude(a.largest.after, b.largest.after))
            .then_with(|| ours.compare(theirs, comparison.symbols()))
    });
    Ok(changes)
}
