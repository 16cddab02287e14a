//! Statistics of each function's calls.

use model::{Document, Unit};
use query::timed::Durations;
use query::{Analysis, Row, Subject};

use super::{Amounts, Cells, RowName, Table, total_phrase};

/// `rows` are the analysis' rows by function, and `durations` has an entry for each function.
pub fn duration_table(
    document: &Document,
    analysis: &Analysis,
    rows: &[Row],
    durations: &[Durations],
) -> Table {
    let (whole, measure) = (total_phrase(document, analysis), analysis.measure);
    let calls = || {
        rows.iter().map(|row| match row.subject {
            Subject::Function(function) => Some(&durations[function.index()]).filter(|it| it.count > 0),
            _ => None,
        })
    };
    let exact = |measure, value: fn(&Durations) -> i64| {
        Amounts::new(calls().map(|calls| calls.map(value)), measure, None)
    };
    let average = |value: fn(&Durations) -> Option<f64>| Cells::Averages {
        values: calls().map(|calls| calls.and_then(value)).collect(),
        measure,
    };
    let shares =
        |value: fn(&Row) -> Option<i64>| Amounts::new(rows.iter().map(value), measure, Some(analysis.total));
    let mut caption = format!("Percentages are of {whole}.");
    if !analysis.window.has_all_time() {
        caption += " Calls are clipped to that time.";
    }
    if analysis.scope.filter.removes_functions() {
        caption += " A single call's duration includes callees that a filter hides.";
    }
    let mut table = Table::new("Function", rows.iter().map(|row| RowName::Subject(row.subject)), caption);
    table.add("calls", "Calls", "How often it was called.", exact(Unit::Calls.into(), |it| it.count));
    let help = format!("Time with all that it calls, recursion counted once, and its share of {whole}.");
    table.add("inclusive", "Total", &help, shares(|row| row.inclusive));
    let help = format!("Time in its own code, and its share of {whole}.");
    table.add("self", "Self", &help, shares(|row| Some(row.self_cost)).additive());
    table.add("min", "Min", "Its shortest call.", exact(measure, |it| it.shortest));
    table.add("max", "Max", "Its longest call.", exact(measure, |it| it.longest));
    table.add("mean", "Mean", "The mean of its calls, nested ones too.", average(|it| Some(it.mean())));
    let help = "The sample standard deviation of its calls.";
    table.add("deviation", "Std dev", help, average(Durations::deviation));
    table
}
