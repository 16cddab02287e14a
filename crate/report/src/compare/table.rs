//! Changes as tables and sentences.

use model::order::by_magnitude;
use model::{FunctionId, Measure, Placeholder, Shape, Unit, order};
use query::{Grouping, Subject};

use super::{Change, ChangeRow, Comparison, Relative, Status};
use crate::text::printable;
use crate::{Amounts, Cells, Column, Label, RowName, Selection, Table};

/// One row's part of [`columns`].
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub change: Option<Change>,
    pub status: Status,
    pub is_approximate: bool,
}

impl Figure {
    pub fn exact(change: Change, status: Status) -> Self {
        Self { change: Some(change), status, is_approximate: false }
    }
}

/// Before, after, change and relative change of `what`.
pub(super) fn columns(figures: &[Figure], measure: Measure, what: &str, is_additive: bool) -> Vec<Column> {
    let amounts = |value: fn(Change) -> i64| {
        Cells::Amounts(Amounts {
            is_additive,
            approximate: figures.iter().map(|figure| figure.is_approximate).collect(),
            ..Amounts::new(figures.iter().map(|figure| figure.change.map(value)), measure, None)
        })
    };
    let relative =
        |figure: &Figure| figure.change.map_or(Relative::Unknown, |change| change.relative(figure.status));
    vec![
        Column::new(
            "before",
            "Before",
            format!("{what} in the run before."),
            amounts(|change| change.before),
        ),
        Column::new("after", "After", format!("{what} in the run after."), amounts(|change| change.after)),
        Column::new("change", "Change", "After less before.", amounts(Change::delta)).signed(),
        Column::new(
            "relative",
            "Relative",
            "The change as a share of the value before; new or gone if only one run has the row.",
            Cells::Relatives(figures.iter().map(relative).collect()),
        ),
    ]
}

impl Comparison {
    /// How the total changed, and what the values are.
    pub fn caption(&self) -> String {
        let total = self.absolute_total().phrase(self.absolute.0);
        let whole = if self.heaps().is_ok() { "Heap at each run's peak" } else { "Total" };
        let kept = if self.is_filtered() { " that the filters keep" } else { "" };
        let shares = " Values are shares of each run's total, and changes are percentage points.";
        format!("{whole}{kept}: {total}.{}", if self.by_shares { shares } else { "" })
    }

    pub(super) fn is_filtered(&self) -> bool {
        self.sides.iter().any(|side| !side.scope.filter.rules.is_empty() || side.scope.filter.key.is_some())
    }

    pub(super) fn is_table(&self) -> bool {
        matches!(self.section(1).shape, Shape::Table(_))
    }
}

pub(super) const THRESHOLD_NOTE: &str =
    " What fell below the profiler's threshold in one run reads 0 there, and is in that run's \"other\".";

pub(super) fn is_pruned(subject: Subject) -> bool {
    subject == Subject::Function(Placeholder::BelowThreshold.function())
}

/// `column` is "inclusive" or "calls"; anything else, or one that a run lacks, gives self costs.
pub fn cost_table(comparison: &Comparison, by: Grouping, rows: &[ChangeRow], column: &str) -> Table {
    let (what, measure, figure): (_, _, fn(&ChangeRow) -> _) = match column {
        "inclusive" if rows.iter().any(|row| row.inclusive.is_some()) => {
            ("Inclusive cost", comparison.measure, |row| (row.inclusive, row.is_approximate))
        }
        "calls" if rows.iter().any(|row| row.calls.is_some()) => {
            ("Calls", Unit::Calls.into(), |row| (row.calls, row.is_estimated))
        }
        _ => ("", comparison.measure, |row| (Some(row.own), row.is_estimated)),
    };
    let is_own = what.is_empty();
    let what = if !is_own {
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

    let mut caption = comparison.caption();
    if figures.iter().any(|figure| figure.is_approximate) {
        caption += " ≈ marks a value that a call graph gives only approximately.";
    }
    if rows.iter().any(|row| is_pruned(row.subject)) {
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
            _ => format!("{metric}, {}", if is_own { "self" } else { "inclusive" }),
        },
        caption,
        name_title,
        rows: ranked().map(|row| RowName::Subject(row.subject)).collect(),
        columns: columns(&figures, measure, what, is_own),
        ..Table::default()
    }
}

/// `rows` are the comparison's rows by function.
pub fn selection(comparison: &Comparison, rows: &[ChangeRow], function: FunctionId) -> Selection {
    let subject = Subject::Function(function);
    let cost = |name: &str, change: Change, is_approximate: bool| {
        format!("{name} {}{}", if is_approximate { "≈ " } else { "" }, change.phrase(comparison.measure))
    };
    let figures = rows.iter().find(|row| row.subject == subject).map(|row| {
        let mut parts = match row.status {
            Status::New => vec!["New".to_owned()],
            Status::Gone => vec!["Gone".to_owned()],
            Status::Both => Vec::new(),
        };
        parts.push(cost(if comparison.is_table() { "Value" } else { "Self" }, row.own, row.is_estimated));
        parts.extend(row.inclusive.map(|change| cost("inclusive", change, row.is_approximate)));
        parts.extend(row.calls.map(|calls| format!("calls {}", calls.phrase(Unit::Calls.into()))));
        parts.join(" · ")
    });
    let figures = figures.unwrap_or_else(|| "It has no cost here in either run.".to_owned());
    Selection { label: Label::of(subject, comparison.symbols()), figures, slowest: None }
}
