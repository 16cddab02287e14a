//! Traces the largest changes to the functions that cause them.

use model::{FunctionId, Measure, Unit, order, sum};
use query::Subject;

use super::calls::neighbours;
use super::table::is_pruned;
use super::{Change, ChangeRow, Comparison, Status};
use crate::findings::words::{is_at_least, name};
use crate::findings::{Finding, Link};
use crate::{Side, text};

/// A function is named if it has this share of all changes, whichever way they go.
const NOTABLE_PERCENT: u8 = 3;
/// A cause explains a change if it has this share of it.
const MOST_PERCENT: u8 = 80;
/// How many of the largest changes are traced, and through how many callers.
const TRACED_ROWS: usize = 12;
const TRACED_CALLERS: usize = 16;

/// Largest first. `rows` are the comparison's rows by function.
pub(super) fn causes(comparison: &Comparison, rows: &[ChangeRow]) -> Vec<Finding> {
    Causes { comparison, rows }.findings()
}

/// A function with the changes in self cost that lead back to it.
struct Cause<'a> {
    row: &'a ChangeRow,
    size: i64,
    /// Where most of it is spent.
    largest: &'a ChangeRow,
}

struct Causes<'a> {
    comparison: &'a Comparison,
    rows: &'a [ChangeRow],
}

impl<'a> Causes<'a> {
    fn findings(&self) -> Vec<Finding> {
        let all = sum(self.rows.iter().map(|row| row.own.delta().saturating_abs()));
        let changed = self.rows.iter().filter(|row| row.own.delta() != 0 && !row.subject.is_other());
        let mut causes: Vec<Cause> = Vec::new();
        for largest in changed.take(TRACED_ROWS) {
            let (row, size) = (self.origin(largest), largest.own.delta().saturating_abs());
            match causes.iter_mut().find(|known| known.row.subject == row.subject) {
                Some(known) => known.size = known.size.saturating_add(size),
                None => causes.push(Cause { row, size, largest }),
            }
        }
        order::sort_by(&mut causes, |a, b| b.size.cmp(&a.size));
        causes.truncate(causes.partition_point(|cause| is_at_least(cause.size, NOTABLE_PERCENT, all)).max(1));
        causes.iter().filter_map(|cause| self.finding(cause)).collect()
    }

    fn function(&self, row: &ChangeRow) -> Option<FunctionId> {
        row.subject.function(self.comparison.symbols())
    }

    /// Follows a change in the number of calls up to the function that decides on them, and a new or
    /// vanished function up to the outermost one of its kind.
    fn origin(&self, mut row: &'a ChangeRow) -> &'a ChangeRow {
        for _ in 0..TRACED_CALLERS {
            let is_passed_down =
                row.status != Status::Both || row.inclusive.is_some_and(|cost| is_by_calls(cost, row.calls));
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
        let module =
            |row| self.function(row).map(|function| self.comparison.symbols().function(function).module);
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

    fn finding(&self, cause: &Cause) -> Option<Finding> {
        let (row, symbols) = (cause.row, self.comparison.symbols());
        let function = self.function(row)?;
        let is_own = row.subject == cause.largest.subject && cause.size == row.own.delta().saturating_abs();
        let cost = row.inclusive.filter(|_| !is_own || row.status != Status::Both).unwrap_or(row.own);
        let (kind, predicate) = self.predicate(row, cost);
        let sentence =
            format!("{} {predicate}.{}", name(function, symbols), self.remark(cause).unwrap_or_default());
        let has_callers = row.inclusive.is_some() && !self.comparison.section(1).is_allocation;
        Some(
            Finding::new(kind, sentence, Link::to(if has_callers { "callers" } else { "top" }))
                .about(function, symbols),
        )
    }

    /// The finding's kind, and what follows the name. `cost` is the row's self or inclusive cost.
    fn predicate(&self, row: &ChangeRow, cost: Change) -> (&'static str, String) {
        let (comparison, measure) = (self.comparison, self.comparison.measure);
        let is_size = comparison.section(1).is_allocation;
        let extent = match row.inclusive {
            _ if cost != row.own => " with what it calls",
            Some(inclusive) if inclusive != row.own && !is_size => " in its own code",
            _ => "",
        };
        let about = if row.is_estimated || cost != row.own && row.is_approximate { "about " } else { "" };
        let whole = if comparison.by_shares { " of the total" } else { "" };
        let amount =
            |value: i64| format!("{about}{}{whole}", text::with_unit(value.saturating_abs(), measure));
        let calls =
            |count: i64| if count > 0 { format!(", in {}", call_count(count)) } else { String::new() };
        let verb = if is_size || comparison.is_table() { "accounts for" } else { "costs" };
        // A profiler that prunes may have left it out of the other run.
        let pruned = self.rows.iter().find(|it| is_pruned(it.subject)).map(|it| it.own).unwrap_or_default();
        let doubt = |pruned: i64| if pruned != 0 { " (or crossed the profiler's threshold)" } else { "" };
        let counts = row.calls.unwrap_or_default();
        match row.status {
            Status::New => (
                "new",
                format!(
                    "is new{}, and {verb} {}{extent}{}",
                    doubt(pruned.before),
                    amount(cost.after),
                    calls(counts.after)
                ),
            ),
            Status::Gone => (
                "gone",
                format!(
                    "is gone{}; it had {}{extent}{}",
                    doubt(pruned.after),
                    amount(cost.before),
                    calls(counts.before)
                ),
            ),
            Status::Both => {
                let (kind, way) = if cost.delta() > 0 { ("increase", "more") } else { ("decrease", "less") };
                let [before, after] = [cost.before, cost.after].map(|value| text::readable(value, measure));
                let how = if comparison.by_shares { String::new() } else { manner(cost, counts, measure) };
                (kind, format!("{verb} {} {way}{extent} ({before} → {after}){how}", amount(cost.delta())))
            }
        }
    }

    /// Where the change is spent, if not in the cause itself; else the one of several callers that it is under.
    fn remark(&self, &Cause { row, largest, .. }: &Cause) -> Option<String> {
        let named = |row| Some(name(self.function(row)?, self.comparison.symbols()));
        if row.subject == largest.subject {
            let has_choice = neighbours(self.comparison, self.function(row)?, Side::Callers).0.len() > 1;
            return Some(format!(
                " Most of the change is under {}.",
                named(self.main_caller(row).filter(|_| has_choice)?)?
            ));
        }
        let calls = largest.calls.filter(|calls| calls.delta() != 0).map(|Change { before, after }| {
            format!(", whose calls went from {} to {}", text::grouped(before), text::grouped(after))
        });
        Some(format!(" The largest part is in {}{}.", named(largest)?, calls.unwrap_or_default()))
    }
}

fn call_count(count: i64) -> String {
    text::with_unit(count, Unit::Calls.into())
}

fn explains(part: i64, whole: i64) -> bool {
    whole != 0
        && part.signum() == whole.signum()
        && is_at_least(part.saturating_abs(), MOST_PERCENT, whole.saturating_abs())
}

/// The change that the other number of calls would have made at the old cost of a call.
fn effect_of_calls(cost: Change, calls: Change) -> i64 {
    (cost.before as f64 * calls.delta() as f64 / calls.before.max(1) as f64) as i64
}

fn is_by_calls(cost: Change, calls: Option<Change>) -> bool {
    calls.is_some_and(|calls| explains(effect_of_calls(cost, calls), cost.delta()))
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
    match calls.delta() {
        0 => format!(", through {price} calls: still {}, at {each}", text::grouped(calls.after)),
        _ if is_by_calls(cost, Some(calls)) => format!(", through {counted}"),
        _ if explains(cost.delta().saturating_sub(effect_of_calls(cost, calls)), cost.delta()) => {
            format!(", through {price} calls ({each})")
        }
        _ => format!(", through {counted} and {price} ones ({each})"),
    }
}
