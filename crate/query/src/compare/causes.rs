//! Traces the largest changes to the functions that cause them.

use model::{FunctionId, add_to, order, sum};

use super::{Change, ChangeRow, Comparison, Status};
use crate::numbers::Keyed;
use crate::route::Route;
use crate::{Subject, is_at_least};

/// A function is named if it has this share of all changes, whichever way they go.
const NOTABLE_PERCENT: u8 = 3;
/// A cause explains a change if it has this share of it.
const MOST_PERCENT: u8 = 80;
/// How many of the largest changes are traced.
const TRACED_ROWS: usize = 12;

/// A function with the changes in self cost that lead back to it.
pub struct Cause<'a> {
    pub row: &'a ChangeRow,
    pub size: i64,
    /// From where most of it is spent.
    pub route: Route,
}

/// Largest first. `rows` are the comparison's, by function.
pub fn causes<'a>(comparison: &Comparison, rows: &'a [ChangeRow]) -> Vec<Cause<'a>> {
    let all = sum(rows.iter().map(|row| row.self_cost.delta().saturating_abs()));
    let changed = rows.iter().filter(|row| !row.subject.is_other() && comparison.is_real(row.self_cost));
    let (router, mut causes) = (comparison.router(&comparison.sides), Keyed::new());
    for largest in changed.take(TRACED_ROWS) {
        let Some(function) = largest.subject.function(comparison.symbols()) else { continue };
        let mut route = router.route(function);
        let row = origin(comparison, rows, largest, &route);
        route.key = row.subject.function(comparison.symbols()).filter(|&cause| cause != function);
        let size = largest.self_cost.delta().saturating_abs();
        add_to(&mut causes.entry(row.subject, || Cause { row, size: 0, route }).size, size);
    }
    let mut causes = causes.values;
    order::sort_by(&mut causes, |a, b| b.size.cmp(&a.size));
    let count = causes.partition_point(|cause| is_at_least(cause.size, NOTABLE_PERCENT, all)).max(1);
    let mut told: Vec<Cause> = Vec::new();
    for mut cause in causes.into_iter().take(count) {
        if !told
            .iter_mut()
            .any(|it| it.route.side == cause.route.side && it.absorbs(&cause, comparison, rows))
        {
            let is_told =
                |function| told.iter().flat_map(|it| it.route.callers()).any(|it| it.function == function);
            let key = cause.route.key;
            cause.route.end_at(&|function| key.is_none_or(|key| key == function) && is_told(function));
            told.push(cause);
        }
    }
    told
}

impl Cause<'_> {
    /// Whether a smaller change that goes the same way needs no finding of its own.
    fn absorbs(&mut self, other: &Self, comparison: &Comparison, rows: &[ChangeRow]) -> bool {
        let (symbols, sign) = (comparison.symbols(), if self.route.side == 1 { 1 } else { -1 });
        let gains = sum(rows.iter().map(|row| row.self_cost.delta().saturating_mul(sign).max(0)));
        // If all gains are 100 and this function's calls gain 98, a gain of 10 is mostly under it.
        let under =
            self.row.inclusive.filter(|_| self.is_inclusive()).map(|it| it.delta().saturating_mul(sign));
        under.is_some_and(|under| gains.saturating_sub(under) < other.size / 2)
            || !self.is_inclusive() && self.route.absorbs_neighbour(&other.route, symbols)
    }

    /// Whether the change is in what the function calls, and not in its own code.
    pub fn is_inclusive(&self) -> bool {
        self.row.subject != Subject::Function(self.route.steps[0].function)
            || self.size != self.row.self_cost.delta().saturating_abs()
    }
}

/// Follows a change in the number of calls up to the function that decides on them, and a new or vanished function
/// up to the outermost caller that is new or vanished too.
fn origin<'a>(
    comparison: &Comparison,
    rows: &'a [ChangeRow],
    start: &'a ChangeRow,
    route: &Route,
) -> &'a ChangeRow {
    let module = |function: FunctionId| comparison.symbols().function(function).module;
    let (mut row, mut function) = (start, route.steps[0].function);
    for step in route.callers().take_while(|step| !step.is_shared) {
        let Some(caller) = rows.iter().find(|row| row.subject == Subject::Function(step.function)) else {
            break;
        };
        let is_passed_down = match row.status {
            Status::Both => row.inclusive.is_some_and(|cost| is_by_calls(cost, row.calls)),
            // A library's function is new or gone because its caller changed.
            status => {
                caller.status == status || row.calls.is_some() && module(function) != module(step.function)
            }
        };
        if !is_passed_down || !caller.inclusive.is_some_and(|it| explains(it.delta(), step.cost.delta())) {
            break;
        }
        (row, function) = (caller, step.function);
    }
    row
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

/// What explains a change in cost, where the number of calls changed too.
pub enum Driver {
    Calls,
    CostPerCall,
    Both,
}

impl Driver {
    pub fn of(cost: Change, calls: Change) -> Self {
        if is_by_calls(cost, Some(calls)) {
            Self::Calls
        } else if explains(cost.delta().saturating_sub(effect_of_calls(cost, calls)), cost.delta()) {
            Self::CostPerCall
        } else {
            Self::Both
        }
    }
}
