use model::Result;
use query::Subject;
use query::compare::{Change, Comparison, SiteChange, Status, site_changes};
use query::history::end_of_work;

use super::{Figure, THRESHOLD_NOTE, columns};
use crate::{RowName, Table};

/// The sites whose change the sampling cannot account for come first.
pub fn site_table(comparison: &Comparison) -> Result<Table> {
    let (changes, heaps) = (site_changes(comparison)?, comparison.heaps()?);
    let subjects = || changes.iter().map(|site| Subject::Function(site.function));
    let ends = heaps.map(|heap| &heap.snapshots[end_of_work(heap)]);
    let at = |what, change: fn(&SiteChange) -> Change, is_estimate: bool| {
        let status =
            |site: &SiteChange| comparison.status(Subject::Function(site.function)).unwrap_or(Status::Both);
        let figures = changes.iter().map(|site| Figure::new(Some(change(site)), status(site), is_estimate));
        columns(&figures.collect::<Vec<_>>(), comparison.measure, what, false)
    };
    let is_estimate = !ends.iter().all(|end| end.is_detailed());
    let mut shown = at("The most that it was measured to hold", |site| site.largest, false);
    shown.extend(at("What it holds at the end", |site| site.end, is_estimate).into_iter().take(3));
    let heads = [
        ("before", "Most before"),
        ("after", "Most after"),
        ("change", "Change"),
        ("relative", "Relative"),
        ("endBefore", "End before"),
        ("endAfter", "End after"),
        ("endChange", "Change at end"),
    ];
    for (column, (id, title)) in shown.iter_mut().zip(heads) {
        (column.id, column.title) = (id, title.to_owned());
    }
    let [before, after] = ends.map(|end| end.number);
    let caption = format!(
        "Changes that sampling cannot explain come first. The end is the last snapshot before each run's teardown: \
         {before} before, {after} after.{}",
        if subjects().any(Subject::is_pruned) { THRESHOLD_NOTE } else { "" }
    );
    Ok(Table { columns: shown, ..Table::new("Site", subjects().map(RowName::Subject), caption) })
}
