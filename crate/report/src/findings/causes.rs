//! Sentences about the functions that cause the largest changes.

use model::{Measure, Unit};
use query::Side;
use query::compare::{Cause, Causes, Change, ChangeRow, Driver, Status, neighbours};

use super::{Finding, Link};
use crate::text;
use crate::text::words::name;

pub fn finding(causes: &Causes, cause: &Cause) -> Option<Finding> {
    let (row, symbols) = (cause.row, causes.comparison.symbols());
    let function = causes.function(row)?;
    let is_self =
        row.subject == cause.largest.subject && cause.size == row.self_cost.delta().saturating_abs();
    let cost = row.inclusive.filter(|_| !is_self || row.status != Status::Both).unwrap_or(row.self_cost);
    let (kind, predicate) = predicate(causes, row, cost);
    let sentence =
        format!("{} {predicate}.{}", name(function, symbols), remark(causes, cause).unwrap_or_default());
    let has_callers = row.inclusive.is_some() && !causes.comparison.section(1).is_allocation;
    let link = Link::to(if has_callers { "callers" } else { "top" });
    Some(Finding::new(kind, sentence, link).about(function, symbols))
}

/// The finding's kind, and what follows the name. `cost` is the row's self or inclusive cost.
fn predicate(causes: &Causes, row: &ChangeRow, cost: Change) -> (&'static str, String) {
    let (comparison, measure) = (causes.comparison, causes.comparison.measure);
    let is_size = comparison.section(1).is_allocation;
    let extent = match row.inclusive {
        _ if cost != row.self_cost => " with what it calls",
        Some(inclusive) if inclusive != row.self_cost && !is_size => " in its own code",
        _ => "",
    };
    let about = if row.is_estimated || cost != row.self_cost && row.is_approximate { "about " } else { "" };
    let whole = if comparison.by_shares { " of the total" } else { "" };
    let amount = |value: i64| format!("{about}{}{whole}", text::with_unit(value.saturating_abs(), measure));
    let calls = |count: i64| match count {
        1.. => format!(", in {}", text::with_unit(count, Unit::Calls.into())),
        _ => String::new(),
    };
    let verb = if is_size || comparison.is_table() { "accounts for" } else { "costs" };
    // A profiler that prunes may have left it out of the other run.
    let pruned =
        causes.rows.iter().find(|it| it.subject.is_pruned()).map(|it| it.self_cost).unwrap_or_default();
    let doubt = |pruned: i64| if pruned != 0 { " (or crossed the profiler's threshold)" } else { "" };
    let counts = row.calls.unwrap_or_default();
    let had = |cost, count| format!("{}{extent}{}", amount(cost), calls(count));
    match row.status {
        Status::New => {
            ("new", format!("is new{}, and {verb} {}", doubt(pruned.before), had(cost.after, counts.after)))
        }
        Status::Gone => {
            ("gone", format!("is gone{}; it had {}", doubt(pruned.after), had(cost.before, counts.before)))
        }
        Status::Both => {
            let (kind, way) = if cost.delta() > 0 { ("increase", "more") } else { ("decrease", "less") };
            let [before, after] = [cost.before, cost.after].map(|value| text::readable(value, measure));
            let how = if comparison.by_shares { String::new() } else { manner(cost, counts, measure) };
            (kind, format!("{verb} {} {way}{extent} ({before} → {after}){how}", amount(cost.delta())))
        }
    }
}

/// A second sentence. If most of the change is in a function that the cause calls, it names that function.
/// Otherwise, if the cause has several callers, it names the one that most of the change comes through.
fn remark(causes: &Causes, &Cause { row, largest, .. }: &Cause) -> Option<String> {
    let named = |row| Some(name(causes.function(row)?, causes.comparison.symbols()));
    if row.subject == largest.subject {
        let has_choice = neighbours(causes.comparison, causes.function(row)?, Side::Callers).0.len() > 1;
        let caller = causes.main_caller(row).filter(|_| has_choice)?;
        return Some(format!(" Most of the change is under {}.", named(caller)?));
    }
    let calls = largest.calls.filter(|calls| calls.delta() != 0).map(|Change { before, after }| {
        format!(", whose calls went from {} to {}", text::grouped(before), text::grouped(after))
    });
    Some(format!(" The largest part is in {}{}.", named(largest)?, calls.unwrap_or_default()))
}

/// ", through more calls (3 → 9)", or through dearer ones, or both.
fn manner(cost: Change, calls: Change, measure: Measure) -> String {
    if calls.before <= 0 || calls.after <= 0 {
        return String::new();
    }
    let each = [(cost.before, calls.before), (cost.after, calls.after)]
        .map(|(cost, calls)| cost as f64 / calls as f64);
    let number = if calls.delta() > 0 { "more" } else { "fewer" };
    let counted =
        format!("{number} calls ({} → {})", text::grouped(calls.before), text::grouped(calls.after));
    let price = if each[1] > each[0] { "dearer" } else { "cheaper" };
    let each = format!("{} → {} each", text::average(each[0], measure), text::average(each[1], measure));
    match Driver::of(cost, calls) {
        _ if calls.delta() == 0 => {
            format!(", through {price} calls: still {}, at {each}", text::grouped(calls.after))
        }
        Driver::Calls => format!(", through {counted}"),
        Driver::CostPerCall => format!(", through {price} calls ({each})"),
        Driver::Both => format!(", through {counted} and {price} ones ({each})"),
    }
}
