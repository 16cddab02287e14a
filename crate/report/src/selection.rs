use model::{Document, FunctionId, Shape, Unit};
use query::compare::{Change, ChangeRow, Comparison, Status};
use query::{Analysis, Row, Subject};
use serde::Serialize;

use crate::Label;
use crate::text::{self, ChangeText};

/// The selected function's whole name and its figures.
#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Selection {
    pub label: Label,
    pub figures: String,
}

/// `rows` are the analysis' rows by function.
pub fn selection(document: &Document, analysis: &Analysis, rows: &[Row], function: FunctionId) -> Selection {
    let subject = Subject::Function(function);
    let cost = |name: &str, value: i64, is_approximate: bool| {
        let share = text::of_whole(value, analysis.whole, analysis.basis);
        format!("{name} {}{}{share}", text::mark(is_approximate), text::readable(value, analysis.measure))
    };
    let figures = match rows.iter().find(|row| row.subject == subject) {
        None => "It has no cost here.".to_owned(),
        Some(row) if matches!(analysis.section(document).shape, Shape::Table(_)) => {
            cost("Value", row.self_cost, false)
        }
        Some(row) => {
            let mut parts = vec![cost("Self", row.self_cost, row.is_estimated)];
            parts.extend(row.inclusive.map(|value| cost("inclusive", value, row.is_approximate)));
            parts.extend(row.calls.map(|calls| text::with_unit(calls, Unit::Calls.into())));
            parts.join(" · ")
        }
    };
    Selection { label: Label::of(subject, &document.symbols), figures }
}

/// `rows` are the comparison's rows by function.
pub fn compared_selection(comparison: &Comparison, rows: &[ChangeRow], function: FunctionId) -> Selection {
    let subject = Subject::Function(function);
    let cost = |name: &str, change: Change, is_approximate: bool| {
        format!("{name} {}{}", text::mark(is_approximate), change.phrase(comparison.measure))
    };
    let figures = rows.iter().find(|row| row.subject == subject).map(|row| {
        let mut parts = match row.status {
            Status::New => vec!["New".to_owned()],
            Status::Gone => vec!["Gone".to_owned()],
            Status::Both => Vec::new(),
        };
        let name = if comparison.is_table() { "Value" } else { "Self" };
        parts.push(cost(name, row.self_cost, row.is_estimated));
        parts.extend(row.inclusive.map(|change| cost("inclusive", change, row.is_approximate)));
        parts.extend(row.calls.map(|calls| format!("calls {}", calls.phrase(Unit::Calls.into()))));
        parts.join(" · ")
    });
    let figures = figures.unwrap_or_else(|| "It has no cost here in either run.".to_owned());
    Selection { label: Label::of(subject, comparison.symbols()), figures }
}
