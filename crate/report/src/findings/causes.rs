//! Sentences about the functions that cause the largest changes.

use model::{Measure, Unit};
use query::compare::{Cause, Causes, Change, ChangeRow, Comparison, Driver, Status, neighbours};
use query::{LibraryCall, Side};

use super::phrase::{amount, count, figure, own_name, subject};
use super::sentence::{Sentence, say};
use super::spending::in_calls;
use super::{Finding, Kind, Link};
use crate::text::{self, ChangeText};

/// `calls` have the change in what each function spends in each library function. `metric` names it in
/// the sentence, if it is not the one that is shown.
pub fn finding(causes: &Causes, cause: &Cause, calls: &[LibraryCall], metric: &str) -> Option<Finding> {
    let (row, symbols) = (cause.row, causes.comparison.symbols());
    let function = causes.function(row)?;
    let is_self =
        row.subject == cause.largest.subject && cause.size == row.self_cost.delta().saturating_abs();
    let cost = row.inclusive.filter(|_| !is_self || row.status != Status::Both).unwrap_or(row.self_cost);
    let (kind, predicate) = predicate(causes, row, cost);
    let calls = calls.iter().filter(|call| call.caller == function).map(|call| (call.callee, call.cost));
    let spent = in_calls(&calls.collect::<Vec<_>>(), cost.delta(), symbols);
    let manner = match row.calls.filter(|_| row.status == Status::Both && !causes.comparison.by_shares) {
        // A library call says more than that each call got dearer.
        Some(calls) if calls.delta() != 0 || spent.is_empty() => {
            manner(cost, calls, causes.comparison.measure)
        }
        _ => say!(""),
    };
    let side = &causes.comparison.sides[usize::from(cost.after != 0)];
    let (who, remark) = (
        subject(function, side, symbols),
        remark(causes, cause).filter(|_| spent.is_empty()).unwrap_or_default(),
    );
    let has_callers = row.inclusive.is_some() && !causes.comparison.section(1).is_allocation;
    let link = link(if has_callers { "callers" } else { "top" }, causes.comparison);
    Some(
        Finding::new(kind, say!("{} {}{}{}{}.{}", who, predicate, metric, spent, manner, remark), link)
            .about(function, symbols),
    )
}

/// For the change in what folding has hidden, since none of the user's functions is above it.
pub fn outside(row: &ChangeRow, comparison: &Comparison, metric: &str) -> Finding {
    let [change, relative] = change_figures(row.self_cost, comparison);
    let text = say!("Code with none of your functions in its stack {}{}{}.", change, relative, metric);
    Finding::new(Kind::Outside, text, Link { fold_libraries: Some(false), ..Link::to("top") })
}

pub fn link(view: &'static str, comparison: &Comparison) -> Link {
    Link::within(view, &comparison.sides[1].scope)
}

/// "+32M" and ", +123%".
pub fn change_figures(cost: Change, comparison: &Comparison) -> [Sentence; 2] {
    let (measure, sign) = (comparison.measure, if cost.delta() > 0 { "+" } else { "" });
    let exact = format!("{} → {}", text::exact(cost.before, measure), text::exact(cost.after, measure));
    let change = figure(&format!("{sign}{}", text::rounded(cost.delta(), measure)), &exact);
    if comparison.by_shares {
        return [say!("{} of the total", change), say!("")];
    }
    let relative = match text::rounded_percent(cost.delta().saturating_abs(), cost.before) {
        _ if cost.before <= 0 => return [change, say!("")],
        size if size.starts_with(['<', '>']) => size,
        size => format!("{}{size}", if cost.delta() > 0 { '+' } else { '-' }),
    };
    [change, say!(", {}", figure(&relative, &cost.phrase(measure)))]
}

/// A profiler that prunes may have left a function out of the other run.
pub fn doubt(may_be_pruned: bool) -> &'static str {
    if may_be_pruned { " (or crossed the profiler's threshold)" } else { "" }
}

/// The finding's kind, and what follows the name. `cost` is the row's self or inclusive cost.
fn predicate(causes: &Causes, row: &ChangeRow, cost: Change) -> (Kind, Sentence) {
    let about = if row.is_estimated || cost != row.self_cost && row.is_approximate { "about " } else { "" };
    let extent = if cost == row.self_cost { "" } else { " with what it calls" };
    let ([change, relative], counts) =
        (change_figures(cost, causes.comparison), row.calls.unwrap_or_default());
    let pruned =
        causes.rows.iter().find(|it| it.subject.is_pruned()).map(|it| it.self_cost).unwrap_or_default();
    let alone = |kind, word, pruned: i64, count: i64| {
        let calls = if count > 0 { say!(" in {}", amount(count, Unit::Calls.into())) } else { say!("") };
        (kind, say!("is {}{}: {}{}{}{}", word, doubt(pruned != 0), about, change, calls, extent))
    };
    match row.status {
        Status::New => alone(Kind::New, "new", pruned.before, counts.after),
        Status::Gone => alone(Kind::Gone, "gone", pruned.after, counts.before),
        Status::Both => (
            if cost.delta() > 0 { Kind::Increase } else { Kind::Decrease },
            say!("{}{}{}{}", about, change, relative, extent),
        ),
    }
}

/// A second sentence. If most of the change is in a function that the cause calls, it names that function.
/// Otherwise, if the cause has several callers, it names the one that most of the change comes through.
fn remark(causes: &Causes, &Cause { row, largest, .. }: &Cause) -> Option<Sentence> {
    let named =
        |row| Some(own_name(causes.function(row)?, &causes.comparison.sides[1], causes.comparison.symbols()));
    if row.subject == largest.subject {
        let function = causes.function(row)?;
        let callers = neighbours(causes.comparison, function, Side::Callers).0;
        let has_choice = callers.iter().filter(|caller| caller.function != Some(function)).count() > 1;
        let caller = causes.main_caller(row).filter(|_| has_choice)?;
        return Some(say!(" Most of the change is under {}.", named(caller)?));
    }
    let calls = largest.calls.filter(|calls| calls.delta() != 0).map(|Change { before, after }| {
        say!(", whose calls went from {} to {}", count(before), count(after))
    });
    Some(say!(" The largest part is in {}{}.", named(largest)?, calls.unwrap_or_default()))
}

/// ", through more calls (3 → 9)", or through dearer ones, or both.
fn manner(cost: Change, calls: Change, measure: Measure) -> Sentence {
    if calls.before <= 0 || calls.after <= 0 {
        return say!("");
    }
    let each = [(cost.before, calls.before), (cost.after, calls.after)]
        .map(|(cost, calls)| cost as f64 / calls as f64);
    let number = if calls.delta() > 0 { "more" } else { "fewer" };
    let counted = say!("{} calls ({} → {})", number, count(calls.before), count(calls.after));
    let price = if each[1] > each[0] { "dearer" } else { "cheaper" };
    let [before, after] = each.map(|cost| match cost.abs() < 1e4 {
        true => say!("{}", text::average(cost, measure)),
        false => figure(&text::rounded(cost.round() as i64, measure), &text::average(cost, measure)),
    });
    let each = say!("{} → {} each", before, after);
    match Driver::of(cost, calls) {
        _ if calls.delta() == 0 => {
            say!(", through {} calls: still {}, at {}", price, count(calls.after), each)
        }
        Driver::Calls => say!(", through {}", counted),
        Driver::CostPerCall => say!(", through {} calls ({})", price, each),
        Driver::Both => say!(", through {} and {} ones ({})", counted, price, each),
    }
}
