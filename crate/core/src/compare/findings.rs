//! Sentences that say what accounts for a change.

use super::calls::neighbours;
use super::heaps::{most_heap, site_changes};
use super::overview::heap_at_end;
use super::{Change, ChangeRow, Comparison, Status, histogram_pairs};
use crate::Result;
use crate::findings::words::{clipped, is_at_least, name};
use crate::findings::{Finding, Link, MOST_FINDINGS};
use crate::model::{FunctionId, Measure, Unit};
use crate::query::{Grouping, Subject, sum};
use crate::report::Side;
use crate::text;

/// A function is named if it has this share of all changes, whichever way they go.
const NOTABLE_PERCENT: u8 = 3;
/// A cause explains a change if it has this share of it.
const MOST_PERCENT: u8 = 80;
/// How many of the largest changes are traced, and through how many callers.
const TRACED_ROWS: usize = 12;
const TRACED_CALLERS: usize = 16;

/// At least one and at most five: the total, then its causes by size.
pub(super) fn findings(comparison: &Comparison) -> Result<Vec<Finding>> {
    let rows = comparison.rows(Grouping::Function);
    let mut others = heap_findings(comparison)?;
    others.extend(histogram_finding(comparison));
    let mut found = Causes { comparison, rows: &rows }.findings();
    found.truncate(MOST_FINDINGS - 1 - others.len().min(2));
    found.extend(others);
    let is_same = |change: Option<Change>| change.is_none_or(|change| change.delta() == 0);
    let are_same = rows.iter().all(|row| [Some(row.own), row.inclusive, row.calls].into_iter().all(is_same));
    let (total, title) = (comparison.absolute_total(), &comparison.sides[1].formula.metric.title);
    let what = if comparison.heaps().is_ok() { "Heap at the peak".to_owned() } else { clipped(title) };
    let figures = format!("{what}: {}.", total.phrase(comparison.absolute.0));
    found.insert(
        0,
        match found.is_empty() && are_same && total.delta() == 0 {
            true => Finding::new("none", "Nothing changed in this metric.".to_owned(), Link::default()),
            false => Finding::new("total", figures, Link::to("top")),
        },
    );
    found.truncate(MOST_FINDINGS);
    Ok(found)
}

struct Causes<'a> {
    comparison: &'a Comparison,
    rows: &'a [ChangeRow],
}

impl<'a> Causes<'a> {
    fn findings(&self) -> Vec<Finding> {
        let all = sum(self.rows.iter().map(|row| row.own.delta().saturating_abs()));
        let changed = self.rows.iter().filter(|row| row.own.delta() != 0 && !row.subject.is_other());
        // Each cause with the self changes that lead to it, and the largest of these.
        let mut causes: Vec<(&ChangeRow, i64, &ChangeRow)> = Vec::new();
        for row in changed.take(TRACED_ROWS) {
            let (cause, size) = (self.origin(row), row.own.delta().saturating_abs());
            match causes.iter_mut().find(|known| known.0.subject == cause.subject) {
                Some(known) => known.1 = known.1.saturating_add(size),
                None => causes.push((cause, size, row)),
            }
        }
        crate::order::sort_by(&mut causes, |a, b| b.1.cmp(&a.1));
        let notable = causes.iter().enumerate().filter(|(rank, it)| *rank == 0 || is_at_least(it.1, NOTABLE_PERCENT, all));
        notable.filter_map(|(_, &(cause, _, largest))| self.finding(cause, largest)).collect()
    }

    fn function(&self, row: &ChangeRow) -> Option<FunctionId> {
        row.subject.function(self.comparison.symbols())
    }

    /// Follows a change in the number of calls up to the function that decides on them, and a new or
    /// vanished function up to the outermost one of its kind.
    fn origin(&self, mut row: &'a ChangeRow) -> &'a ChangeRow {
        for _ in 0..TRACED_CALLERS {
            let is_passed_down = row.status != Status::Both || row.inclusive.is_some_and(|cost| is_by_calls(cost, row.calls));
            let Some(caller) = self.main_caller(row).filter(|_| is_passed_down) else { break };
            if row.status != Status::Both && caller.status != row.status && !self.is_library(row, caller) {
                break;
            }
            row = caller;
        }
        row
    }

    /// A library's function that appears is the doing of its caller.
    fn is_library(&self, row: &ChangeRow, caller: &ChangeRow) -> bool {
        let module = |row| self.function(row).map(|function| self.comparison.symbols().function(function).module);
        row.calls.is_some() && module(row) != module(caller)
    }

    /// The caller that most of a row's change comes through, if its own change goes the same way.
    fn main_caller(&self, row: &ChangeRow) -> Option<&'a ChangeRow> {
        let (function, delta) = (self.function(row)?, row.inclusive?.delta());
        let first = *neighbours(self.comparison, function, Side::Callers).0.first()?;
        let subject = Subject::Function(first.function.filter(|&it| it != function && !it.is_placeholder())?);
        let caller = self.rows.iter().find(|row| row.subject == subject)?;
        (explains(first.cost.delta(), delta) && explains(caller.inclusive?.delta(), delta)).then_some(caller)
    }

    /// `largest` is where most of the cause's change is spent.
    fn finding(&self, row: &ChangeRow, largest: &ChangeRow) -> Option<Finding> {
        let (comparison, function) = (self.comparison, self.function(row)?);
        let (symbols, measure) = (comparison.symbols(), comparison.measure);
        let is_own = row.subject == largest.subject && row.status == Status::Both;
        let cost = row.inclusive.filter(|cost| !is_own && *cost != row.own).unwrap_or(row.own);
        let is_size = comparison.section(1).is_allocation;
        let extent = match () {
            _ if cost != row.own => " with what it calls",
            _ if is_size || row.inclusive.is_none_or(|inclusive| inclusive == row.own) => "",
            _ => " in its own code",
        };
        let about = if row.is_estimated || cost != row.own && row.is_approximate { "about " } else { "" };
        let amount = |value: i64| format!("{about}{}", text::with_unit(value.saturating_abs(), measure));
        let calls = |count: i64| row.calls.filter(|_| count > 0).map_or(String::new(), |_| format!(", in {}", call_count(count)));
        let (name_of, verb) = (name(function, symbols), if is_size { "accounts for" } else { "costs" });
        let counts = row.calls.unwrap_or_default();
        let (kind, mut sentence) = match row.status {
            Status::New => ("new", format!("{name_of} is new, and {verb} {}{extent}{}", amount(cost.after), calls(counts.after))),
            Status::Gone => ("gone", format!("{name_of} is gone; it had {}{extent}{}", amount(cost.before), calls(counts.before))),
            Status::Both => {
                let (kind, way) = if cost.delta() > 0 { ("increase", "more") } else { ("decrease", "less") };
                let [before, after] = [cost.before, cost.after].map(|value| text::readable(value, measure));
                let cause = row.calls.map(|calls| cause(cost, calls, measure)).unwrap_or_default();
                (kind, format!("{name_of} {verb} {} {way}{extent} ({before} → {after}){cause}", amount(cost.delta())))
            }
        };
        if let Some(spent) = self.function(largest).filter(|&spent| spent != function) {
            sentence += &format!(". The largest part is in {}", name(spent, symbols));
            if let Some(Change { before, after }) = largest.calls.filter(|calls| calls.delta() != 0) {
                sentence += &format!(", whose calls went from {} to {}", text::grouped(before), text::grouped(after));
            }
        }
        let view = if row.inclusive.is_some() && !is_size { "callers" } else { "top" };
        Some(Finding::new(kind, sentence + ".", Link::to(view)).about(function, symbols))
    }
}

fn call_count(count: i64) -> String {
    text::with_unit(count, Unit::Calls.into())
}

fn explains(part: i64, whole: i64) -> bool {
    whole != 0 && part.signum() == whole.signum() && is_at_least(part.saturating_abs(), MOST_PERCENT, whole.saturating_abs())
}

/// The change that the other number of calls would have made at the old cost of a call.
fn effect_of_calls(cost: Change, calls: Change) -> i64 {
    (cost.before as f64 * calls.delta() as f64 / calls.before.max(1) as f64) as i64
}

fn is_by_calls(cost: Change, calls: Option<Change>) -> bool {
    calls.is_some_and(|calls| explains(effect_of_calls(cost, calls), cost.delta()))
}

/// ", through more calls (3 → 9)", or through dearer ones, or both.
fn cause(cost: Change, calls: Change, measure: Measure) -> String {
    if calls.before <= 0 || calls.after <= 0 {
        return String::new();
    }
    let each = [(cost.before, calls.before), (cost.after, calls.after)].map(|(cost, calls)| cost as f64 / calls as f64);
    let number = if calls.delta() > 0 { "more" } else { "fewer" };
    let counted = format!("{number} calls ({} → {})", text::grouped(calls.before), text::grouped(calls.after));
    let price = if each[1] > each[0] { "dearer" } else { "cheaper" };
    let each = format!("{} → {} each", text::average(each[0], measure), text::average(each[1], measure));
    match calls.delta() {
        0 => format!(", through {price} calls: still {}, at {each}", text::grouped(calls.after)),
        _ if is_by_calls(cost, Some(calls)) => format!(", through {counted}"),
        _ if explains(cost.delta().saturating_sub(effect_of_calls(cost, calls)), cost.delta()) => {
            format!(", through {price} calls ({each})")
        }
        _ => format!(", through {counted} and {price} ones ({each})"),
    }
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
        let along = sites.iter().filter(|site| !site.function.is_placeholder() && site.end.delta().signum() == end.delta().signum());
        let mut finding = Finding::new("end", format!("Heap at the end: {}.", end.phrase(bytes)), Link::to("sites"));
        if let Some(site) = along.max_by_key(|site| site.end.delta().unsigned_abs()) {
            let (name, change) = (name(site.function, symbols), site.end.summary(comparison.measure));
            finding.text += &format!(" By the last detailed snapshot, {name} changed most ({change}).");
            finding = finding.about(site.function, symbols);
        }
        found.push(finding);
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
        let [before, after] = [pair.0[0]?, pair.0[1]?].map(|it| it.buckets.iter().filter(|bucket| bucket.count != 0));
        let has_moved = [50, 99].map(|percent| pair.percentile(percent).map(|it| it.map(|bucket| bucket.low)));
        let has_moved = has_moved.iter().any(|[before, after]| before != after);
        (!before.eq(after)).then_some((has_moved, pair.counts().after, index))
    });
    let (_, _, index) = changed.max()?;
    let pair = pairs[index];
    let key = if pair.key().is_empty() { String::new() } else { format!(" of {}", clipped(pair.key())) };
    let text = format!(
        "The distribution{key} changed: median {}, 99th percentile {}.",
        pair.percentile_text(50),
        pair.percentile_text(99)
    );
    Some(Finding::new("distribution", text, Link { histogram: Some(index as u32), ..Link::to("histogram") }))
}
