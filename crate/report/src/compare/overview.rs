//! What the page's header and pickers show for a pair.

use model::{Result, Warning};
use query::compare::{Change, Comparison, heap_at_end, most_heap};
use query::has_calls;
use serde::Serialize;

use crate::findings::Finding;
use crate::findings::compare::findings;
use crate::text::ChangeText;
use crate::{Choice, Fact, View, metric_choice, text};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ComparisonOverview {
    /// The views that work for this pair; the first is the default.
    pub views: Vec<View>,
    /// The metric in use, which is the default if the scope names none that both have.
    pub metric: String,
    pub metrics: Vec<Choice>,
    pub facts: Vec<Fact>,
    pub findings: Vec<Finding>,
    /// The baseline's.
    pub warnings: Vec<Warning>,
}

pub fn overview(comparison: &Comparison, warnings: Vec<Warning>) -> Result<ComparisonOverview> {
    let sections = [0, 1].map(|side| comparison.section(side));
    let (are_heaps, have_calls) = (comparison.heaps().is_ok(), sections.into_iter().all(has_calls));
    let offers = [
        (View::Heap, are_heaps),
        (View::Sites, are_heaps),
        (View::Histogram, sections.iter().all(|section| !section.histograms.is_empty())),
        (View::Top, true),
        (View::Flame, have_calls),
        (View::Callers, have_calls),
    ];
    Ok(ComparisonOverview {
        views: offers.into_iter().filter_map(|(view, is_offered)| is_offered.then_some(view)).collect(),
        metric: comparison.sides[1].formula.metric.name.clone(),
        metrics: comparison.pair.metrics()?.iter().map(metric_choice).collect(),
        facts: facts(comparison),
        findings: findings(comparison)?,
        warnings,
    })
}

fn facts(comparison: &Comparison) -> Vec<Fact> {
    let (total, measure, heaps) = (comparison.absolute_total(), comparison.absolute.0, comparison.heaps());
    let title = text::printable(&comparison.sides[1].formula.metric.title);
    let fact = |label: &str, value, stored| Fact {
        label: label.to_owned(),
        value,
        help: format!("{title}: {}", text::exact(stored, measure)),
    };
    let [before, after] = if heaps.is_ok() { ["Peak before", "Peak after"] } else { ["Before", "After"] };
    let mut facts = vec![
        fact(before, text::with_unit(total.before, measure), total.before),
        fact(after, text::with_unit(total.after, measure), total.after),
        fact("Change", total.summary(measure), total.delta()),
    ];
    if let (Ok(heaps), false) = (heaps, comparison.is_filtered()) {
        let (most, end) = (Change::from(heaps.map(most_heap)), Change::from(heaps.map(heap_at_end)));
        facts.extend((most != total).then(|| fact("True maximum", most.phrase(measure), most.delta())));
        facts.push(fact("Heap at end", end.phrase(measure), end.delta()));
    }
    facts
}
