//! What changed between two heaps, over the whole run.

use model::{Result, Snapshots};
use query::compare::{Change, Comparison, SiteChange, Status, site_changes};
use query::history::end_of_work;
use query::route::Route;
use query::{Analysis, Scope, Subject, is_at_least};

use super::causes::{change_figures, doubt, link};
use super::phrase::name;
use super::route::RouteWriter;
use super::sentence::say;
use super::{Finding, Kind, MOST_FINDINGS};

/// A site after the first is told if it has this percentage of the first's change.
const NOTABLE: u8 = 5;

pub fn findings(comparison: &Comparison, heaps: [&Snapshots; 2]) -> Result<Vec<Finding>> {
    let changes = site_changes(comparison)?;
    let pruned = changes.iter().find(|it| Subject::Function(it.function).is_pruned()).map(|it| it.largest);
    let sure =
        || changes.iter().filter(|it| !it.function.is_placeholder()).filter_map(|it| Some((it, it.sure?)));
    let size = |change: Change| change.delta().saturating_abs();
    let largest = sure().next().map_or(0, |(_, (change, _))| size(change));
    let told = sure().filter(|(_, (change, _))| is_at_least(size(*change), NOTABLE, largest));
    let (mut told, mut findings) = (Vec::from_iter(told), Vec::new());
    let (document, symbols) = (&comparison.pair.document, comparison.symbols());
    while !told.is_empty() && findings.len() < MOST_FINDINGS {
        let (site, sure) = told.remove(0);
        let [before, after] = [0, 1].map(|side| {
            let snapshot = Some(site.snapshots[side].unwrap_or(heaps[side].fullest()) as u32);
            Analysis::new(document, &Scope { snapshot, ..comparison.sides[side].scope.clone() })
        });
        let sides = [before?, after?];
        let router = comparison.router(&sides);
        let mut route = router.route(site.function);
        told.retain(|(other, (change, is_at_end))| {
            let is_alike = change.delta().signum() == sure.0.delta().signum() && *is_at_end == sure.1;
            !(is_alike && route.absorbs_twin(&router.route(other.function), symbols))
        });
        // The trees of two runs are from different moments.
        route.steps.iter_mut().chain(&mut route.companions).for_each(|step| step.is_estimated = true);
        findings.push(of_site(
            comparison,
            (site, &route.shortened(symbols)),
            sure,
            pruned.unwrap_or_default(),
        ));
    }
    Ok(findings)
}

fn of_site(
    comparison: &Comparison,
    (site, route): (&SiteChange, &Route),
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
    let (who, writer) = (name(site.function, symbols), RouteWriter::of_changes(comparison));
    let text = say!("{} {} {}{}.{}", who, predicate, when, writer.lines(route), writer.callers(route));
    writer.attach(route, Finding::new(kind, text, link("sites", comparison)).about(site.function, symbols))
}
