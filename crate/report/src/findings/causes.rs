//! Sentences about the functions that cause the largest changes.

use model::{Measure, Unit};
use query::LibraryCall;
use query::compare::{Cause, Change, ChangeRow, Comparison, Driver, Status};

use super::phrase::{self, amount, count, figure, own_name, subject};
use super::route::RouteWriter;
use super::sentence::{Sentence, say};
use super::spending::in_calls;
use super::{Finding, Kind, Link};
use crate::text::{self, ChangeText};

/// `calls` have the change in what each function spends in each library function. `metric` names it in
/// the sentence, if it is not the one that is shown.
pub fn finding(
    comparison: &Comparison,
    (cause, pruned): (&Cause, Change),
    calls: &[LibraryCall],
    metric: &str,
) -> Option<Finding> {
    let (row, symbols, writer) = (cause.row, comparison.symbols(), RouteWriter::of_changes(comparison));
    let (function, route) = (row.subject.function(symbols)?, cause.route.shortened(symbols));
    let cost =
        row.inclusive.filter(|_| cause.is_inclusive() || row.status != Status::Both).unwrap_or(row.self_cost);
    let (kind, predicate) = predicate(comparison, row, cost, pruned);
    let calls = calls.iter().filter(|call| call.caller == function).map(|call| (call.callee, call.cost));
    let spent = in_calls(&calls.collect::<Vec<_>>(), cost.delta(), symbols);
    let is_above = function != route.steps[0].function;
    let rest = match (is_above, row.calls.filter(|_| row.status == Status::Both && !comparison.by_shares)) {
        (true, _) => {
            let largest = own_name(route.steps[0].function, route.steps[0].inlined_at, symbols);
            let calls = route.callers().find(|it| it.function == function).map(|it| writer.changed_calls(it));
            say!(".{} The largest part is in {}{}", calls.unwrap_or_default(), largest, writer.lines(&route))
        }
        // A library call says more than that each call got dearer.
        (_, Some(calls)) if calls.delta() != 0 || spent.is_empty() => {
            say!("{}{}", manner(cost, calls, comparison.measure), writer.lines(&route))
        }
        _ => writer.lines(&route),
    };
    let who = subject(function, comparison.sides[usize::from(cost.after != 0)].inlined_at(function), symbols);
    let has_callers = row.inclusive.is_some() && !comparison.section(1).is_allocation;
    let text = say!(
        "{} {}{}{}{}.{}",
        who,
        predicate,
        metric,
        spent,
        rest,
        writer.callers_but(&route, is_above.then_some(function))
    );
    let finding = Finding::new(kind, text, link(if has_callers { "callers" } else { "top" }, comparison));
    let finding = finding.about(function, symbols);
    Some(if comparison.is_table() { finding } else { writer.attach(&route, finding) })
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
    let change = phrase::change(cost, comparison.measure);
    if comparison.by_shares {
        return [say!("{} of the total", change), say!("")];
    }
    let relative = figure(&phrase::relative(cost), &cost.phrase(comparison.measure));
    [change, if cost.before > 0 { say!(", {}", relative) } else { say!("") }]
}

/// A profiler that prunes may have left a function out of the other run.
pub fn doubt(may_be_pruned: bool) -> &'static str {
    if may_be_pruned { " (or crossed the profiler's threshold)" } else { "" }
}

/// The finding's kind, and what follows the name. `cost` is the row's self or inclusive cost.
fn predicate(comparison: &Comparison, row: &ChangeRow, cost: Change, pruned: Change) -> (Kind, Sentence) {
    let about = if row.is_estimated || cost != row.self_cost && row.is_approximate { "about " } else { "" };
    let extent = if cost == row.self_cost { "" } else { " with what it calls" };
    let ([change, relative], counts) = (change_figures(cost, comparison), row.calls.unwrap_or_default());
    let alone = |kind, word, pruned: i64, count: i64| {
        let calls = if count > 0 { say!(" in {}", amount(count, Unit::Calls.into())) } else { say!("") };
        (kind, say!("is {}{}: {}{}{}{}", word, doubt(pruned != 0), about, change, calls, extent))
    };
    match row.status {
        Status::New => alone(Kind::New, "new", pruned.before, counts.after),
        Status::Gone => alone(Kind::Gone, "gone", pruned.after, counts.before),
        Status::Both => (Kind::of_change(cost.delta()), say!("{}{}{}{}", about, change, relative, extent)),
    }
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
