use model::{Document, FunctionId, Shape, Unit};
use query::timed::CallPlace;
use query::{Analysis, Row, Subject};
use serde::Serialize;

use super::Label;
use crate::text;

/// The selected function's whole name and its figures.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Selection {
    pub label: Label,
    pub figures: String,
    /// Set only where it is asked for, since it takes a look at every call.
    pub slowest: Option<CallPlace>,
}

/// `rows` are the analysis' rows by function.
pub fn selection(document: &Document, analysis: &Analysis, rows: &[Row], function: FunctionId) -> Selection {
    let subject = Subject::Function(function);
    let cost = |name: &str, value: i64, is_approximate: bool| {
        let share = text::percent(value, analysis.total).map(|share| format!(" ({share} of the total)"));
        let mark = if is_approximate { "≈ " } else { "" };
        format!("{name} {mark}{}{}", text::readable(value, analysis.measure), share.unwrap_or_default())
    };
    let figures = match rows.iter().find(|row| row.subject == subject) {
        None => "It has no cost here.".to_owned(),
        Some(row) if matches!(analysis.section(document).shape, Shape::Table(_)) => {
            cost("Value", row.own, false)
        }
        Some(row) => {
            let mut parts = vec![cost("Self", row.own, row.is_estimated)];
            parts.extend(row.inclusive.map(|value| cost("inclusive", value, row.is_approximate)));
            parts.extend(row.calls.map(|calls| text::with_unit(calls, Unit::Calls.into())));
            parts.join(" · ")
        }
    };
    Selection { label: Label::of(subject, &document.symbols), figures, slowest: None }
}
