//! How each allocation site changed over the run. A change is the difference of two bounds.

use model::order::by_magnitude;
use model::{FunctionId, Result, Snapshots, order};

use super::{Change, Comparison};
use crate::history::{Bounds, HeapShape, Histories};
use crate::numbers::Keyed;
use crate::{Subject, is_at_least};

/// A change is told from this percentage of the larger heap at that time. Massif's own figures are no finer.
const LEAST_TOLD: u8 = 1;

#[derive(Clone, Copy, Default)]
pub struct SiteChange {
    pub function: FunctionId,
    /// The most that it held.
    pub largest: Amount,
    pub end: Amount,
    /// The one of the two that is worth telling, if either is.
    pub told: Option<Amount>,
    /// In each run, the tree that is nearest to that.
    pub snapshots: [Option<usize>; 2],
    /// It keeps growing in the run after, and not in the run before.
    pub is_new_growth: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    /// What the trees show.
    pub measured: Change,
    /// What the true change lies within.
    pub change: Bounds,
    pub when: When,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum When {
    #[default]
    AtLargest,
    AtEnd,
    /// At this share of the run.
    At(f64),
}

/// The most useful heap in any snapshot, which can exceed the marked peak.
pub fn most_heap(heap: &Snapshots) -> i64 {
    heap.snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0)
}

/// Before the teardown.
pub fn heap_at_end(heap: &Snapshots) -> i64 {
    heap.snapshots[heap.end()].heap
}

/// Largest proven change first.
pub fn site_changes(comparison: &Comparison) -> Result<Vec<SiteChange>> {
    let (document, heaps) = (&comparison.pair.document, comparison.heaps()?);
    let [before, after] = comparison.sides.each_ref().map(|side| Histories::new(document, &side.scope));
    let (runs, mut places) = ([before?, after?], Keyed::new());
    for (side, run) in runs.iter().enumerate() {
        for (index, site) in run.sites.iter().enumerate() {
            places.entry(site.function, || [None; 2])[side] = Some(index);
        }
    }
    let (peaks, ends) = (heaps.map(most_heap), [0, 1].map(|side| runs[side].totals[runs[side].end] as i64));
    let fullest = heaps.map(Snapshots::fullest);
    let change = |(&function, places): (&FunctionId, &[Option<usize>; 2])| {
        let amount = |measured: [i64; 2], bounds: [Bounds; 2], wholes: [i64; 2], when| {
            let part = |side: usize, bytes| comparison.part_of(side, bytes, wholes[side]);
            let [before, after] = [0, 1]
                .map(|at| Bounds { least: part(at, bounds[at].least), most: part(at, bounds[at].most) });
            let measured = [0, 1].map(|side| part(side, measured[side])).into();
            let (change, whole) = (after.less(before), part(0, wholes[0]).max(part(1, wholes[1])));
            let is_told =
                change.proven() != 0 && is_at_least(change.proven().saturating_abs(), LEAST_TOLD, whole);
            (Amount { measured, change, when }, is_told)
        };
        let top = |side: usize| {
            let points = places[side].iter().flat_map(|&site| &runs[side].sites[site].points);
            points.rev().max_by_key(|point| point.1).map(|point| point.0 as usize)
        };
        let mut tops = [0, 1].map(|side| runs[side].at_most(places[side]));
        for (side, other) in [(0, 1), (1, 0)] {
            // Massif keeps a brief spike only as its peak. A run that had a higher peak elsewhere may have dropped it.
            let is_brief =
                top(other).is_some_and(|top| is_brief(&runs[other], places[other], top, heaps[other]));
            if is_brief && heaps[side].run_most.is_empty() && top(side) != Some(fullest[side]) {
                tops[side].most = peaks[side];
            }
        }
        let (largest, is_largest_told) = amount(tops.map(|it| it.least), tops, peaks, When::AtLargest);
        let known = [0, 1].map(|side| places[side].map_or(0, |site| runs[side].known_at_end(site)));
        let (end, is_end_told) =
            amount(known, [0, 1].map(|side| runs[side].at_end(places[side])), ends, When::AtEnd);
        let size = |amount: Amount| amount.change.proven().saturating_abs();
        let grows = [0, 1].map(|side| {
            places[side]
                .and_then(|site| runs[side].shape(site))
                .is_some_and(|it| it.shape == HeapShape::Growth)
        });
        // After a spike, the bounds at the end are wide. A growth is then held against the other run's last tree.
        let late = (grows[0] != grows[1]).then(|| late_trees(&runs, heaps, usize::from(grows[1]))).flatten();
        let late = late.map(|trees| {
            let bounds = [0, 1].map(|side| runs[side].bounds(places[side], trees[side]));
            let when = When::At(heaps[1].elapsed(trees[1]));
            let (amount, is_told) = amount(bounds.map(|it| it.least), bounds, ends, when);
            (is_told
                && size(amount) > bounds[usize::from(grows[0])].most
                && (amount.change.proven() > 0) == grows[1])
                .then_some((amount, trees.map(Some)))
        });
        let told = match (is_end_told, is_largest_told) {
            (true, _) if !is_largest_told || size(largest) / 2 <= size(end) => {
                Some((end, [0, 1].map(|side| runs[side].last_tree(1.0, heaps[side]))))
            }
            (_, true) => Some((largest, [0, 1].map(top))),
            _ => late.flatten(),
        };
        let (told, snapshots) = (told.map(|it| it.0), told.map_or([None; 2], |it| it.1));
        SiteChange { function, largest, end, told, snapshots, is_new_growth: grows == [false, true] }
    };
    let mut changes: Vec<_> = places.keys.rows().iter().zip(&places.values).map(change).collect();
    order::sort_by(&mut changes, |a, b| {
        let proven = |site: &SiteChange| site.told.map_or(0, |it| it.change.proven());
        let [ours, theirs] = [a.function, b.function].map(Subject::Function);
        by_magnitude(proven(a), proven(b))
            .then_with(|| by_magnitude(a.largest.measured.delta(), b.largest.measured.delta()))
            .then_with(|| by_magnitude(a.largest.measured.after, b.largest.measured.after))
            .then_with(|| ours.compare(theirs, comparison.symbols()))
    });
    Ok(changes)
}

/// The last tree of the run in which a site does not grow, and the last that is no later in the `growing` one.
fn late_trees(runs: &[Histories; 2], heaps: [&Snapshots; 2], growing: usize) -> Option<[usize; 2]> {
    /// Snapshots are about a hundredth of a run apart.
    const SAME_TIME: f64 = 0.02;
    let mut trees = [runs[1 - growing].last_tree(1.0, heaps[1 - growing])?; 2];
    trees[growing] =
        runs[growing].last_tree(heaps[1 - growing].elapsed(trees[0]) + SAME_TIME, heaps[growing])?;
    Some(trees)
}

/// Whether all of a site's top could fit between two snapshots of another run.
fn is_brief(run: &Histories, site: Option<usize>, top: usize, heap: &Snapshots) -> bool {
    let half = run.bounds(site, top).least / 2;
    let is_low = |index: usize| run.bounds(site, index).most < half;
    let [before, after] = [top.saturating_sub(1), (top + 1).min(heap.snapshots.len() - 1)];
    is_low(before) && is_low(after)
}
