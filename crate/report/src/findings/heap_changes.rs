//! What changed between two heaps, over the whole run.

use model::{Result, Snapshots, Unit};
use query::compare::{Change, Comparison, SiteChange, Status, heap_at_end, site_changes, slack_at_end};
use query::history::end_of_work;
use query::{Subject, is_at_least};

use super::causes::{change_figures, doubt, link};
use super::phrase::name;
use super::sentence::say;
use super::{Finding, Kind};
use crate::text::ChangeText;

/// A site after the first is told if it has this percentage of the first's change.
const NOTABLE: u8 = 5;

/// The sites that changed, and then what changed in the heap at the end.
pub fn findings(comparison: &Comparison, heaps: [&Snapshots; 2]) -> Result<[Vec<Finding>; 2]> {
    let changes = site_changes(comparison)?;
    let pruned = changes.iter().find(|it| Subject::Function(it.function).is_pruned()).map(|it| it.largest);
    let sure =
        || changes.iter().filter(|it| !it.function.is_placeholder()).filter_map(|it| Some((it, it.sure?)));
    let size = |change: Change| change.delta().saturating_abs();
    let largest = sure().next().map_or(0, |(_, (change, _))| size(change));
    let told = sure().filter(|(_, (change, _))| is_at_least(size(*change), NOTABLE, largest));
    let sites =
        told.map(|(site, sure)| of_site(comparison, site, sure, pruned.unwrap_or_default())).collect();

    let (mut totals, bytes) = (Vec::new(), Unit::Bytes.into());
    let end = Change::from(heaps.map(heap_at_end));
    let slack = heaps.map(slack_at_end).into_iter().max().unwrap_or(0);
    if !comparison.is_filtered()
        && size(end) > slack
        && is_at_least(size(end), 1, end.before)
        && end != comparison.absolute_total()
    {
        totals.push(Finding::new(
            Kind::End,
            say!("Heap at the end: {}.", end.phrase(bytes)),
            link("sites", comparison),
        ));
    }
    Ok([sites, totals])
}

fn of_site(
    comparison: &Comparison,
    site: &SiteChange,
    (change, is_at_end): (Change, bool),
    pruned: Change,
) -> Finding {
    let symbols = comparison.symbols();
    let when = if is_at_end { "at the end" } else { "at its largest" };
    let [size, relative] = change_figures(change, comparison);
    let is_measured = |heap: &&Snapshots| heap.snapshots[end_of_work(heap)].is_detailed();
    let is_estimate = is_at_end && comparison.heaps().is_ok_and(|heaps| !heaps.iter().all(is_measured));
    let size = say!("{}{}", if is_estimate { "about " } else { "" }, size);
    // A site that is this much larger than all that was pruned did not merely cross the threshold.
    let doubt = |pruned: i64| doubt(pruned >= change.delta().saturating_abs() / 2);
    let (kind, predicate) = match comparison.status(Subject::Function(site.function)) {
        Some(Status::New) => (Kind::New, say!("is new{}: {}", doubt(pruned.before), size)),
        Some(Status::Gone) => (Kind::Gone, say!("is gone{}: {}", doubt(pruned.after), size)),
        _ => (if change.delta() > 0 { Kind::Increase } else { Kind::Decrease }, say!("{}{}", size, relative)),
    };
    let text = say!("{} {} {}.", name(site.function, symbols), predicate, when);
    Finding::new(kind, text, link("sites", comparison)).about(site.function, symbols)
}
