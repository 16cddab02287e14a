//! How the cost of each function, file, module or line changed.

use model::{Unit, sum};
use query::Grouping;
use query::compare::{Change, ChangeRow, Comparison, Status};

use super::{Figure, THRESHOLD_NOTE, caption, columns};
use crate::text::{grouped, printable};
use crate::{RowName, Table};

/// `column` is "inclusive" or "calls"; anything else, or one that a run lacks, gives self costs. Without
/// `has_unchanged`, the rows that did not change are summed in the last.
pub fn cost_table(
    comparison: &Comparison,
    by: Grouping,
    rows: &[ChangeRow],
    column: &str,
    has_unchanged: bool,
) -> Table {
    let metric = printable(&comparison.sides[1].formula.metric.title);
    let is_inclusive = column == "inclusive" && rows.iter().any(|row| row.inclusive.is_some());
    let is_calls = column == "calls" && rows.iter().any(|row| row.calls.is_some());
    let (what, topic) = match (is_inclusive, is_calls) {
        (true, _) => ("Inclusive cost", format!("{metric}, inclusive")),
        (_, true) => ("Calls", "Calls".to_owned()),
        _ if comparison.is_table() => ("Value", metric.into_owned()),
        _ => ("Self cost", format!("{metric}, self")),
    };
    let figure = |row: &ChangeRow| match (is_inclusive, is_calls) {
        (true, _) => Figure::new(row.inclusive, row.status, row.is_approximate),
        (_, true) => Figure::new(row.calls, row.status, row.is_estimated),
        _ => Figure::new(Some(row.self_cost), row.status, row.is_estimated),
    };
    let measure = if is_calls { Unit::Calls.into() } else { comparison.measure };
    let (rows, unchanged): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| has_unchanged || !row.is_unchanged());
    let mut figures: Vec<_> = rows.iter().copied().map(figure).collect();
    let mut names: Vec<_> =
        rows.iter().map(|row| RowName::of(row.subject, &comparison.sides[1], comparison.symbols())).collect();
    if !unchanged.is_empty() {
        let cost = Change::from([sum(unchanged.iter().map(|row| row.self_cost.after)); 2]);
        figures.push(Figure::new((!is_inclusive && !is_calls).then_some(cost), Status::Both, false));
        names.push(RowName::Text(format!("(other: {} unchanged)", grouped(unchanged.len() as i64)).into()));
    }
    let mut caption = caption(comparison);
    if figures.iter().any(|figure| figure.is_approximate) {
        caption += " ≈ marks a value that a call graph gives only approximately.";
    }
    if rows.iter().any(|row| row.subject.is_pruned()) {
        caption += THRESHOLD_NOTE;
    }
    if by == Grouping::Line {
        caption += " Lines are matched by number, so one that moved shows twice.";
    }
    let name_title = if comparison.is_table() && by == Grouping::Function { "Key" } else { by.title() };
    let table = Table::new(name_title, names, caption);
    Table { topic, columns: columns(&figures, measure, what, !is_inclusive && !is_calls), ..table }
}
