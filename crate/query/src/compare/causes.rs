//! Traces the largest changes to the functions that cause them.

use model::{FunctionId, add_to, order, sum};

use super::{Change, ChangeRow, Comparison, Status, neighbours};
use crate::numbers::Keyed;
use crate::{Side, Subject, is_at_least};

/// A function is named if it has this share of all changes, whichever way they go.
const NOTABLE_PERCENT: u8 = 3;
/// A cause explains a change if it has this share of it.
const MOST_PERCENT: u8 = 80;
/// How many of the largest changes are traced, and through how many callers.
const TRACED_ROWS: usize = 12;
const TRACED_CALLERS: usize = 16;

/// A function with the changes in self cost that lead back to it.
pub struct Cause<'a> {
    pub row: &'a ChangeRow,
    pub size: i64,
    /// Where most of it is spent.
    pub largest: &'a ChangeRow,
}

pub struct Causes<'a> {
    pub comparison: &'a Comparison,
    /// The comparison's rows by function.
    pub rows: &'a [ChangeRow],
}

impl<'a> Causes<'a> {
    /// Largest first.
    pub fn largest(&self) -> Vec<Cause<'a>> {
        let all = sum(self.rows.iter().map(|row| row.self_cost.delta().saturating_abs()));
        let changed = self.rows.iter().filter(|row| row.self_cost.delta() != 0 && !row.subject.is_other());
        let mut causes = Keyed::new();
        for largest in changed.take(TRACED_ROWS) {
            let (row, size) = (self.origin(largest), largest.self_cost.delta().saturating_abs());
            add_to(&mut causes.entry(row.subject, || Cause { row, size: 0, largest }).size, size);
        }
        let mut causes = causes.values;
        order::sort_by(&mut causes, |a, b| b.size.cmp(&a.size));
        causes.truncate(causes.partition_point(|cause| is_at_least(cause.size, NOTABLE_PERCENT, all)).max(1));
        causes
    }

    pub fn function(&self, row: &ChangeRow) -> Option<FunctionId> {
        row.subject.function(self.comparison.symbols())
    }

    /// Follows a change in the number of calls up to the function that decides on them, and a new or
    /// vanished function up to the outermost caller that is new or vanished too.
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

    /// Whether a row is in another module than its caller. If it is new or gone, the caller is the cause.
    fn is_library(&self, row: &ChangeRow, caller: &ChangeRow) -> bool {
        let module =
            |row| self.function(row).map(|function| self.comparison.symbols().function(function).module);
        row.calls.is_some() && module(row) != module(caller)
    }

    /// The caller that most of a row's change comes through, if its change goes the same way.
    pub fn main_caller(&self, row: &ChangeRow) -> Option<&'a ChangeRow> {
        let (function, delta) = (self.function(row)?, row.inclusive?.delta());
        let first = *neighbours(self.comparison, function, Side::Callers).0.first()?;
        let subject = Subject::Function(first.function.filter(|&it| it != function && !it.is_placeholder())?);
        let caller = self.rows.iter().find(|row| row.subject == subject)?;
        (explains(first.cost.delta(), delta) && explains(caller.inclusive?.delta(), delta)).then_some(caller)
    }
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
