//! What changed between two heaps, over the whole run.

use model::{Result, Snapshots};
use query::compare::{Amount, Change, Comparison, SiteChange, Status, When, site_changes};
use query::route::Route;
use query::{Analysis, Scope, Subject, is_at_least};

use super::causes::{change_figures, doubt, link};
use super::phrase::name;
use super::route::RouteWriter;
use super::sentence::say;
use super::{Finding, Kind, MOST_FINDINGS};
use crate::text::change_range;

/// A site after the first is told if it has this percentage of the first's change. What is kept is held only
/// against what else is kept, since a leak matters beside any spike.
const NOTABLE: u8 = 5;

pub fn findings(comparison: &Comparison, heaps: [&Snapshots; 2]) -> Result<Vec<Finding>> {
    let (changes, document, symbols) =
        (site_changes(comparison)?, &comparison.pair.document, comparison.symbols());
    let pruned = changes.iter().find(|it| Subject::Function(it.function).is_pruned());
    let pruned = pruned.map(|it| it.largest.measured).unwrap_or_default();
    let named = changes.iter().filter(|it| !it.function.is_placeholder());
    let (mut untold, mut findings) =
        (Vec::from_iter(named.filter_map(|it| Some((it, it.told?)))), Vec::new());
    let size = |amount: Amount| amount.change.proven().saturating_abs();
    let is_kept = |amount: Amount| amount.when != When::AtLargest;
    let largest = [false, true]
        .map(|only_kept| untold.iter().find(|it| is_kept(it.1) || !only_kept).map_or(0, |it| size(it.1)));
    untold.retain(|it| is_at_least(size(it.1), NOTABLE, largest[usize::from(is_kept(it.1))]));
    while !untold.is_empty() && findings.len() < MOST_FINDINGS {
        let (site, amount) = untold.remove(0);
        let [before, after] = [0, 1].map(|side| {
            let snapshot = Some(site.snapshots[side].unwrap_or(heaps[side].fullest()) as u32);
            Analysis::new(document, &Scope { snapshot, ..comparison.sides[side].scope.clone() })
        });
        let sides = [before?, after?];
        let router = comparison.router(&sides);
        let mut route = router.route(site.function);
        let sort = |amount: &Amount| (amount.change.proven() > 0, amount.when);
        untold.retain(|(other, its)| {
            sort(its) != sort(&amount) || !route.absorbs_twin(&router.route(other.function), symbols)
        });
        // The trees of two runs are from different moments.
        route.steps.iter_mut().chain(&mut route.companions).for_each(|step| step.is_estimated = true);
        findings.push(of_site(comparison, (site, &route.shortened(symbols)), amount, pruned));
    }
    Ok(findings)
}

fn of_site(
    comparison: &Comparison,
    (site, route): (&SiteChange, &Route),
    amount: Amount,
    pruned: Change,
) -> Finding {
    let (symbols, proven) = (comparison.symbols(), amount.change.proven());
    let [size, relative] = match &change_range(amount.change, comparison.measure)[..] {
        [near, far] => [say!("between {} and {}", near, far), say!("")],
        _ => change_figures(amount.measured, comparison),
    };
    // A site that is this much larger than all that was pruned did not merely cross the threshold.
    let doubt = |pruned: i64| doubt(pruned >= proven.saturating_abs() / 2);
    let (kind, predicate) = match comparison.status(Subject::Function(site.function)) {
        Some(Status::New) => (Kind::New, say!("is new{}: {}", doubt(pruned.before), size)),
        Some(Status::Gone) => (Kind::Gone, say!("is gone{}: {}", doubt(pruned.after), size)),
        _ if relative.is_empty() => (Kind::of_change(proven), say!("changes by {}", size)),
        _ => (Kind::of_change(proven), say!("{}{}", size, relative)),
    };
    let when = match amount.when {
        When::AtLargest => say!("at its largest"),
        When::AtEnd => say!("at the end"),
        When::At(share) => say!("at {}% of the run", (share * 100.0).round()),
    };
    let (who, writer) = (name(site.function, symbols), RouteWriter::of_changes(comparison));
    let text = say!("{} {} {}{}.{}", who, predicate, when, writer.lines(route), writer.callers(route));
    writer.attach(route, Finding::new(kind, text, link("sites", comparison)).about(site.function, symbols))
}
