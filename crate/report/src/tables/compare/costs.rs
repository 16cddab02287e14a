//! How the cost of each function, file, module or line changed.

use model::order::by_magnitude;
use model::{Unit, order};
use query::Grouping;
use query::compare::{Change, ChangeRow, Comparison};

use super::{Figure, THRESHOLD_NOTE, caption, columns};
use crate::text::printable;
use crate::{RowName, Table};

/// `column` is "inclusive" or "calls"; anything else, or one that a run lacks, gives self costs.
pub fn cost_table(comparison: &Comparison, by: Grouping, rows: &[ChangeRow], column: &str) -> Table {
    let (what, measure, figure): (_, _, fn(&ChangeRow) -> _) = match column {
        "inclusive" if rows.iter().any(|row| row.inclusive.is_some()) => {
            ("Inclusive cost", comparison.measure, |row| (row.inclusive, row.is_approximate))
        }
        "calls" if rows.iter().any(|row| row.calls.is_some()) => {
            ("Calls", Unit::Calls.into(), |row| (row.calls, row.is_estimated))
        }
        _ => ("", comparison.measure, |row| (Some(row.self_cost), row.is_estimated)),
    };
    let is_self = what.is_empty();
    let what = if !is_self {
        what
    } else if comparison.is_table() {
        "Value"
    } else {
        "Self cost"
    };
    let delta = |row: usize| figure(&rows[row]).0.map_or(0, Change::delta);
    let ranked = order::sorted_indices(rows.len(), &mut |a, b| by_magnitude(delta(a), delta(b)));
    let ranked = || ranked.iter().map(|&row| &rows[row as usize]);
    let figures: Vec<_> = ranked()
        .map(|row| Figure { change: figure(row).0, status: row.status, is_approximate: figure(row).1 })
        .collect();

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
    let metric = printable(&comparison.sides[1].formula.metric.title);
    Table {
        topic: match what {
            "Calls" => what.to_owned(),
            "Value" => metric.into_owned(),
            _ => format!("{metric}, {}", if is_self { "self" } else { "inclusive" }),
        },
        caption,
        name_title,
        rows: ranked().map(|row| RowName::Subject(row.subject)).collect(),
        columns: columns(&figures, measure, what, is_self),
        ..Table::default()
    }
}
