//! The result of the public `compare()`.

use model::{Measure, Unit, sum};
use query::compare::{Change, ChangeRow, Comparison, Status};
use serde::Serialize;

use super::Amount;
use super::top::module_and_file;
use crate::findings::Finding;

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Compared {
    pub metric: String,
    pub unit: Unit,
    pub before: Amount,
    pub after: Amount,
    pub delta: Amount,
    /// The part of `delta` that is in no row, such as that of the rows past a limit.
    pub other: Amount,
    /// By self cost, largest change first.
    pub rows: Vec<ComparedRow>,
    /// What accounts for the change, by the user's own functions.
    pub findings: Vec<Finding>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct ComparedRow {
    pub name: String,
    pub before: Amount,
    pub after: Amount,
    pub delta: Amount,
    pub module: Option<String>,
    pub file: Option<String>,
    pub status: Status,
    /// Null where either profile cannot tell.
    pub inclusive: Option<Delta>,
    /// Null where either profile counts no calls.
    pub calls: Option<Delta>,
    /// `inclusive` is an approximation; under a filter on a call graph, the other figures may be too.
    pub approximate: bool,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Delta {
    pub before: Amount,
    pub after: Amount,
    pub delta: Amount,
}

impl Delta {
    fn new(change: Change, measure: Measure) -> Self {
        let [before, after, delta] =
            [change.before, change.after, change.delta()].map(|it| Amount::new(it, measure));
        Self { before, after, delta }
    }
}

pub fn compared(comparison: &Comparison, rows: &[&ChangeRow], findings: Vec<Finding>) -> Compared {
    let (symbols, measure, total) = (comparison.symbols(), comparison.measure, comparison.total());
    let compared_row = |row: &&ChangeRow| {
        let [module, file] = module_and_file(row.subject, symbols);
        let Delta { before, after, delta } = Delta::new(row.self_cost, measure);
        ComparedRow {
            name: row.subject.name(symbols).into_owned(),
            before,
            after,
            delta,
            module,
            file,
            status: row.status,
            inclusive: row.inclusive.map(|change| Delta::new(change, measure)),
            calls: row.calls.map(|change| Delta::new(change, Measure::default())),
            approximate: row.is_approximate || row.is_estimated,
        }
    };
    let Delta { before, after, delta } = Delta::new(total, measure);
    let listed = sum(rows.iter().map(|row| row.self_cost.delta()));
    Compared {
        metric: comparison.sides[1].formula.metric.name.clone(),
        unit: measure.unit,
        before,
        after,
        delta,
        other: Amount::new(total.delta().saturating_sub(listed), measure),
        rows: rows.iter().map(compared_row).collect(),
        findings,
    }
}
