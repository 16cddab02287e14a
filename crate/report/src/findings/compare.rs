//! Sentences that say what accounts for a change.

use model::{Placeholder, Result, order, sum};
use query::compare::{ChangeRow, Comparison, histogram_pairs, library_changes};
use query::{Grouping, Subject, is_at_least};

use super::finding::{Priority, chosen, ranked_as};
use super::sentence::say;
use super::{Finding, Kind, Link, causes, heap_changes};
use crate::text::percentile_text;
use crate::text::words::{clipped, in_sentence};

/// The percentage by which a metric that is not shown must change to be told.
const NOTABLE: u8 = 10;

/// At least one and at most five: the causes by size, or else the total.
pub fn findings(comparison: &Comparison) -> Result<Vec<Finding>> {
    let comparison = &comparison.for_findings()?;
    let rows = comparison.rows(Grouping::Function);
    let mut found = match comparison.heaps() {
        Ok(heaps) => heap_changes::findings(comparison, heaps)?,
        Err(_) => of_causes(comparison, &rows, "")?,
    };
    let mut others = Vec::new();
    if comparison.section(1).is_allocation || found.is_empty() {
        others.extend(in_other_metrics(comparison, &found)?);
    }
    others.extend(histogram_finding(comparison));
    found.extend(ranked_as(Priority::Needed, 2, others));
    if !found.is_empty() {
        return Ok(chosen(found));
    }
    let total = comparison.total();
    let (kind, text) = match comparison.sample_weights {
        _ if total.delta() == 0 && rows.iter().all(ChangeRow::is_unchanged) => {
            (Kind::None, "Nothing changed in this metric.")
        }
        _ if comparison.heaps().is_ok() => (Kind::None, "No site is known to have changed."),
        _ if comparison.is_real(total) => {
            (Kind::Total, "The change is spread out: no function accounts for it.")
        }
        [0.0, 0.0] => (Kind::None, "No function's cost changed by 0.1% of the total."),
        _ => (Kind::None, "No function changed by more than so many samples leave to chance."),
    };
    Ok(vec![Finding::new(
        kind,
        say!("{}", text),
        if kind == Kind::None { Link::default() } else { Link::to("top") },
    )])
}

fn of_causes(comparison: &Comparison, rows: &[ChangeRow], metric: &str) -> Result<Vec<Finding>> {
    let (largest, calls) = (query::compare::causes(comparison, rows), library_changes(comparison)?);
    let pruned = rows.iter().find(|it| it.subject.is_pruned()).map(|it| it.self_cost).unwrap_or_default();
    let mut found: Vec<_> = largest
        .iter()
        .filter_map(|cause| causes::finding(comparison, (cause, pruned), &calls, metric))
        .collect();
    let size = |row: &ChangeRow| row.self_cost.delta().saturating_abs();
    let filter = &comparison.sides[1].scope.filter;
    let hidden = rows.iter().find(|row| row.subject == Subject::Function(Placeholder::Hidden.function()));
    let is_notable = |row: &&ChangeRow| {
        comparison.is_real(row.self_cost) && is_at_least(size(row), NOTABLE, sum(rows.iter().map(size)))
    };
    if let Some(row) = hidden.filter(is_notable).filter(|_| {
        filter.fold_libraries && filter.rules.is_empty() && comparison.scope.filter.minimum == 0.0
    }) {
        let place = largest.partition_point(|cause| cause.size >= size(row)).min(found.len());
        found.insert(place, causes::outside(row, comparison, metric));
    }
    Ok(found)
}

/// A leak that was fixed allocates as much as before. Each function is told once, where the total changed most.
fn in_other_metrics(comparison: &Comparison, told: &[Finding]) -> Result<Vec<Finding>> {
    const MOST_TRACED: usize = 3;
    let mut changed = Vec::new();
    for metric in &comparison.section(1).metrics {
        let before = comparison
            .section(0)
            .metrics
            .iter()
            .find(|it| it.name == metric.name && it.measure == metric.measure);
        let Some(before) = before.filter(|_| metric.name != comparison.sides[1].formula.metric.name) else {
            continue;
        };
        // Of a heap's end, only the bounds tell what changed.
        if metric.name == "end_bytes" && comparison.heaps().is_ok_and(|heaps| heaps[1].run_most.is_empty()) {
            continue;
        }
        let (delta, larger) =
            (metric.total.saturating_sub(before.total).saturating_abs(), metric.total.max(before.total));
        if delta > 0 && is_at_least(delta, NOTABLE, larger) {
            changed.push((delta as f64 / larger as f64, metric));
        }
    }
    order::sort_by(&mut changed, |a, b| b.0.total_cmp(&a.0));
    let mut found: Vec<Finding> = Vec::new();
    for (_, metric) in changed.into_iter().take(MOST_TRACED) {
        let words = format!(" in {}", in_sentence(&clipped(&metric.title)));
        let other = comparison.in_metric(&metric.name)?;
        let first = of_causes(&other, &other.rows(Grouping::Function), &words)?.into_iter().next();
        if let Some(mut first) =
            first.filter(|it| !told.iter().chain(&found).any(|other| other.function == it.function))
        {
            let links = first.route.iter_mut().map(|frame| &mut frame.link).chain([&mut first.link]);
            links.for_each(|link| link.metric = Some(metric.name.clone()));
            found.push(first);
        }
    }
    Ok(found)
}

/// The histogram with the largest count among those whose shape changed; a moved percentile goes first.
fn histogram_finding(comparison: &Comparison) -> Option<Finding> {
    let pairs = histogram_pairs(comparison);
    let changed = pairs.iter().enumerate().filter_map(|(index, pair)| {
        let [before, after] =
            [pair.0[0]?, pair.0[1]?].map(|it| it.buckets.iter().filter(|bucket| bucket.count != 0));
        let has_moved =
            [50, 99].map(|percent| pair.percentile(percent).map(|it| it.map(|bucket| bucket.low)));
        let has_moved = has_moved.iter().any(|[before, after]| before != after);
        (!before.eq(after)).then_some((has_moved, pair.counts().after, index))
    });
    let (_, _, index) = changed.max()?;
    let pair = pairs[index];
    let key = if pair.key().is_empty() { String::new() } else { format!(" of {}", clipped(pair.key())) };
    let [median, high] = [50, 99].map(|percent| percentile_text(pair, percent));
    let text = say!("The distribution{} changed: median {}, 99th percentile {}.", key, median, high);
    Some(Finding::new(
        Kind::Distribution,
        text,
        Link { histogram: Some(index as u32), ..Link::to("histogram") },
    ))
}
