//! How each allocation site changed, at the peak and at the end.

use model::order::by_magnitude;
use model::{FunctionId, Interner, Result, Snapshots, order};
use query::Subject;

use super::table::{Figure, THRESHOLD_NOTE, columns, is_pruned};
use super::{Change, Comparison, Status};
use crate::{RowName, Table};

#[derive(Clone, Copy, Default)]
pub(super) struct SiteChange {
    pub function: FunctionId,
    pub peak: Change,
    pub end: Change,
}

/// The most useful heap in any snapshot, which can exceed the marked peak.
pub(super) fn most_heap(heap: &Snapshots) -> i64 {
    heap.snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0)
}

fn last_detailed(heap: &Snapshots) -> usize {
    heap.snapshots.iter().rposition(|snapshot| snapshot.is_detailed()).unwrap_or(heap.snapshots.len() - 1)
}

/// Largest change at the peak first.
pub(super) fn site_changes(comparison: &Comparison) -> Result<Vec<SiteChange>> {
    let (mut known, mut changes) = (Interner::default(), Vec::new());
    for (side, heap) in comparison.heaps()?.into_iter().enumerate() {
        let (peak, end) = (heap.peak(), last_detailed(heap));
        for site in query::sites(&comparison.pair.document, &comparison.sides[side].scope)? {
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

pub fn site_table(comparison: &Comparison) -> Result<Table> {
    let (changes, heaps) = (site_changes(comparison)?, comparison.heaps()?);
    let subjects = || changes.iter().map(|site| Subject::Function(site.function));
    let at = |what, change: fn(&SiteChange) -> Change| {
        let status = |subject| comparison.status(subject).unwrap_or(Status::Both);
        let figures = changes
            .iter()
            .zip(subjects())
            .map(|(site, subject)| Figure::exact(change(site), status(subject)));
        columns(&figures.collect::<Vec<_>>(), comparison.measure, what, true)
    };
    let mut shown = at("What it holds at the peak", |site| site.peak);
    shown.extend(at("What it holds at the end", |site| site.end).into_iter().take(3));
    let heads = [
        ("before", "Peak before"),
        ("after", "Peak after"),
        ("change", "Change"),
        ("relative", "Relative"),
        ("endBefore", "End before"),
        ("endAfter", "End after"),
        ("endChange", "Change at end"),
    ];
    for (column, (id, title)) in shown.iter_mut().zip(heads) {
        (column.id, column.title) = (id, title.to_owned());
    }
    let [before, after] = heaps.map(|heap| heap.snapshots[last_detailed(heap)].number);
    let caption = format!(
        "{} The end is each run's last detailed snapshot: {before} before, {after} after.{}",
        comparison.caption(),
        if subjects().any(is_pruned) { THRESHOLD_NOTE } else { "" }
    );
    let rows = subjects().map(RowName::Subject).collect();
    Ok(Table { caption, name_title: "Site", rows, columns: shown, ..Table::default() })
}
