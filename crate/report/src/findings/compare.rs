//! Sentences that say what accounts for a change.

use model::{Result, Unit};
use query::Grouping;
use query::compare::{
    Causes, Change, Comparison, heap_at_end, histogram_pairs, library_changes, most_heap, site_changes,
};

use super::finding::MOST_FINDINGS;
use super::phrase::name;
use super::{Finding, Link, causes};
use crate::text::words::clipped;
use crate::text::{ChangeText, percentile_text};

/// At least one and at most five: the total, then its causes by size.
pub fn findings(comparison: &Comparison) -> Result<Vec<Finding>> {
    let comparison = &comparison.for_findings()?;
    let rows = comparison.rows(Grouping::Function);
    let mut others = heap_findings(comparison)?;
    others.extend(histogram_finding(comparison));
    let traced = Causes { comparison, rows: &rows };
    let calls = library_changes(comparison)?;
    let mut found: Vec<_> =
        traced.largest().iter().filter_map(|cause| causes::finding(&traced, cause, &calls)).collect();
    found.truncate(MOST_FINDINGS - 1 - others.len().min(2));
    found.extend(others);
    let is_same = |change: Option<Change>| change.is_none_or(|change| change.delta() == 0);
    let are_same =
        rows.iter().all(|row| [Some(row.self_cost), row.inclusive, row.calls].into_iter().all(is_same));
    let (total, title) = (comparison.absolute_total(), &comparison.sides[1].formula.metric.title);
    let what = if comparison.heaps().is_ok() { "Heap at the peak".to_owned() } else { clipped(title) };
    let figures = format!("{what}: {}.", total.phrase(comparison.absolute.0));
    let first = match found.is_empty() && are_same && total.delta() == 0 {
        true => Finding::new("none", "Nothing changed in this metric.".to_owned(), Link::default()),
        false => Finding::new("total", figures, Link::to("top")),
    };
    found.insert(0, first);
    found.truncate(MOST_FINDINGS);
    Ok(found)
}

/// What the comparison at the peaks misses: the end of the run, and a maximum above the marked peak.
fn heap_findings(comparison: &Comparison) -> Result<Vec<Finding>> {
    let Ok(heaps) = comparison.heaps() else { return Ok(Vec::new()) };
    let (mut found, symbols, bytes) = (Vec::new(), comparison.symbols(), Unit::Bytes.into());
    let (most, end) = (Change::from(heaps.map(most_heap)), Change::from(heaps.map(heap_at_end)));
    if comparison.is_filtered() {
        return Ok(found);
    }
    if end.delta() != 0 {
        let sites = site_changes(comparison)?;
        let along = sites.iter().filter(|site| {
            !site.function.is_placeholder() && site.end.delta().signum() == end.delta().signum()
        });
        let (text, link) =
            (format!("Heap at the end: {}.", end.phrase(bytes)), causes::link("sites", comparison));
        found.push(match along.max_by_key(|site| site.end.delta().unsigned_abs()) {
            Some(site) => {
                let (name, change) = (name(site.function, symbols), site.end.summary(comparison.measure));
                let text = format!("{text} By the last detailed snapshot, {name} changed most ({change}).");
                Finding::new("end", text, link).about(site.function, symbols)
            }
            None => Finding::new("end", text, link),
        });
    }
    if most.delta() != 0 && most != comparison.absolute_total() {
        let text = format!("The heap's true maximum, which is above a marked peak: {}.", most.phrase(bytes));
        found.push(Finding::new("maximum", text, Link::to("heap")));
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
    let text = format!("The distribution{key} changed: median {median}, 99th percentile {high}.");
    Some(Finding::new("distribution", text, Link { histogram: Some(index as u32), ..Link::to("histogram") }))
}
