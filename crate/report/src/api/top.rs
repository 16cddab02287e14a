use model::{Document, StringId, Symbols};
use query::ownership::{Owner, Owners};
use query::{Analysis, Row, Subject};
use serde::Serialize;

use super::Amount;

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Top {
    pub total: Amount,
    /// The part of the total that is in no row's `self`, such as the rows past a limit.
    pub other: Amount,
    pub rows: Vec<TopRow>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct TopRow {
    pub name: String,
    #[serde(rename = "self")]
    pub self_cost: Amount,
    /// Null where the profile cannot tell.
    pub inclusive: Option<Amount>,
    /// Null where the profile counts no calls.
    pub calls: Option<Amount>,
    pub module: Option<String>,
    pub file: Option<String>,
    /// `inclusive` is an approximation; under a filter on a call graph, `self` and `calls` may be too.
    pub approximate: bool,
    /// The row names no function: it sums cost that the profiler pruned or gave no stack.
    pub placeholder: bool,
    /// Null for what is no function.
    pub owner: Option<Owner>,
    /// The rule that decided the owner, in words that may change.
    pub why: Option<String>,
}

/// A function's module and file, as far as they are recorded.
pub(crate) fn module_and_file(subject: Subject, symbols: &Symbols) -> [Option<String>; 2] {
    let Subject::Function(function) = subject else { return [None, None] };
    let function = symbols.function(function);
    [function.module, function.file].map(|id| (id != StringId::EMPTY).then(|| symbols.text(id).to_owned()))
}

pub fn top_of(document: &Document, analysis: &Analysis, rows: &[&Row]) -> Top {
    let (symbols, owners) = (&document.symbols, Owners::new(document, &analysis.scope.filter));
    let amount = |value| Amount::new(value, analysis.measure);
    let top_row = |row: &&Row| {
        let [module, file] = module_and_file(row.subject, symbols);
        let reason = row
            .subject
            .function(symbols)
            .and_then(|function| owners.reason(function, analysis.inlined_at(function).is_some()));
        TopRow {
            name: row.subject.name(symbols).into_owned(),
            self_cost: amount(row.self_cost),
            inclusive: row.inclusive.map(amount),
            calls: row.calls.map(Amount::from),
            module,
            file,
            approximate: row.is_approximate || row.is_estimated,
            placeholder: row.subject.is_other(),
            owner: reason.map(|it| it.owner),
            why: reason.map(|it| it.why.clone()),
        }
    };
    let listed = model::sum(rows.iter().map(|row| row.self_cost));
    Top {
        total: amount(analysis.total),
        other: amount(analysis.total.saturating_sub(listed)),
        rows: rows.iter().map(top_row).collect(),
    }
}
