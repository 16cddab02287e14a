use model::{Result, sum};
use query::Subject;
use query::compare::{Amount, Change, Comparison, SiteChange, Status, heap_at_end, site_changes};

use super::{Figure, THRESHOLD_NOTE, columns};
use crate::tables::sites::UNATTRIBUTED;
use crate::text::change_range;
use crate::{Cells, RowName, Table};

/// The sites that are proven to have changed come first. What they hold at the end adds up to the heap.
pub fn site_table(comparison: &Comparison) -> Result<Table> {
    let (changes, heaps) = (site_changes(comparison)?, comparison.heaps()?);
    let subjects = || changes.iter().map(|site| Subject::Function(site.function));
    let rest = [0, 1].map(|side| {
        let heap = heap_at_end(heaps[side]);
        let known = sum(changes.iter().map(|site| site.end.measured.of(side)));
        comparison.part_of(side, heap, heap).saturating_sub(known)
    });
    let rest = Some(Change::from(rest)).filter(|it| *it != Change::default() && !comparison.is_filtered());
    let at = |what, amount: fn(&SiteChange) -> Amount, of_rest: Option<Change>| {
        let figure = |site: &SiteChange| {
            let status = comparison.status(Subject::Function(site.function)).unwrap_or(Status::Both);
            Figure::new(
                Some(amount(site).measured),
                status,
                amount(site).change.least != amount(site).change.most,
            )
        };
        let figures =
            changes.iter().map(figure).chain(rest.map(|_| Figure::new(of_rest, Status::Both, true)));
        columns(&figures.collect::<Vec<_>>(), comparison.measure, what, false)
    };
    let mut shown = at("The most that it was measured to hold", |site| site.largest, None);
    shown.extend(at("What it is known to hold at the end", |site| site.end, rest).into_iter().take(3));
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
    let [before, after] = heaps.map(|heap| heap.snapshots[heap.end()].number);
    let caption = format!(
        "Proven changes come first, and ≈ marks what is known only within a range. The end is the last snapshot before \
         each run's teardown: {before} before, {after} after.{}",
        if subjects().any(Subject::is_pruned) { THRESHOLD_NOTE } else { "" }
    );
    let names = subjects().map(RowName::Subject).chain(rest.map(|_| RowName::Text(UNATTRIBUTED.into())));
    let mut table = Table { columns: shown, ..Table::new("Site", names, caption) };
    let range = |site: &SiteChange| match site.function.is_placeholder() {
        true => (String::new(), 0),
        false => (change_range(site.end.change, comparison.measure).join(" to "), site.end.change.proven()),
    };
    let ranges = changes.iter().map(range).chain(rest.map(|_| (String::new(), 0))).collect();
    table.add("endRange", "Range", "What the change at the end lies within.", Cells::Texts(ranges));
    Ok(table)
}
