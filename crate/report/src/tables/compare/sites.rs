use model::Result;
use query::Subject;
use query::compare::{Change, Comparison, SiteChange, Status, last_detailed, site_changes};

use super::{Figure, THRESHOLD_NOTE, caption, columns};
use crate::{RowName, Table};

pub fn site_table(comparison: &Comparison) -> Result<Table> {
    let (changes, heaps) = (site_changes(comparison)?, comparison.heaps()?);
    let subjects = || changes.iter().map(|site| Subject::Function(site.function));
    let at = |what, change: fn(&SiteChange) -> Change| {
        let status =
            |site: &SiteChange| comparison.status(Subject::Function(site.function)).unwrap_or(Status::Both);
        let figures = changes.iter().map(|site| Figure::new(Some(change(site)), status(site), false));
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
        caption(comparison),
        if subjects().any(Subject::is_pruned) { THRESHOLD_NOTE } else { "" }
    );
    Ok(Table { columns: shown, ..Table::new("Site", subjects().map(RowName::Subject), caption) })
}
