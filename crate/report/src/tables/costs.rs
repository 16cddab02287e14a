use model::{Document, Measure, Section, Shape, Threads, Unit, sum};
use query::{Analysis, Grouping, Row, has_calls};
use rustc_hash::FxHashMap;

use super::{Amounts, Cells, Column, RowName, Table};
use crate::text;

/// What an analysis' shares are shares of: "the 25.1 MiB heap at snapshot 14".
pub fn total_phrase(document: &Document, analysis: &Analysis) -> String {
    let section = &document.sections[analysis.scope.section as usize];
    let total = text::with_unit(analysis.total, analysis.measure);
    let name = match text::noun(analysis.measure.unit) {
        "" if section.threads.as_ref().and_then(Threads::trace).is_none() => {
            format!(" ({})", text::printable(&analysis.formula.metric.name))
        }
        _ => String::new(),
    };
    let phrase = match (&section.shape, analysis.snapshot) {
        (Shape::Snapshots(heap), Some(index)) => {
            format!("the {total} heap at snapshot {}", heap.snapshots[index].number)
        }
        _ => format!("the total of {total}{name}{}", window_phrase(section, analysis)),
    };
    match text::percent(analysis.total, analysis.unfiltered).filter(|_| analysis.total != analysis.unfiltered)
    {
        Some(share) => format!("{phrase} that the filters keep, {share} of all"),
        None => phrase,
    }
}

/// " in 2 of 64 threads from 1.20 ms to 3.40 ms", as far as the scope limits either.
fn window_phrase(section: &Section, Analysis { window, .. }: &Analysis) -> String {
    let mut phrase = String::new();
    let Some(threads) = section.threads.as_ref() else { return phrase };
    if !window.has_all_threads() {
        let all = threads.list.len();
        let kept = (0..all as u32).filter(|&thread| window.has_thread(thread)).count();
        phrase += &format!(" in {} of {} threads", text::grouped(kept as i64), text::grouped(all as i64));
    }
    if !window.has_all_time() {
        let start = window.time.start.max(0);
        let end = window.time.end.min(threads.end().unwrap_or(0)).max(start);
        phrase += &format!(" {}", text::time_range(&(start..end)));
    }
    phrase
}

/// Self, inclusive, calls and cost per call, as far as the profile has them.
pub fn cost_table(document: &Document, analysis: &Analysis, by: Grouping, rows: &[Row]) -> Table {
    let section = &document.sections[analysis.scope.section as usize];
    let is_table = matches!(section.shape, Shape::Table(_));
    let whole = total_phrase(document, analysis);
    let costs = |value: fn(&Row) -> Option<i64>| {
        Amounts::new(rows.iter().map(value), analysis.measure, Some(analysis.total))
    };
    let (self_title, self_help) = match is_table {
        true => (analysis.formula.metric.title.as_str(), "The key's value"),
        false if matches!(by, Grouping::Thread | Grouping::CacheLine) => {
            (analysis.formula.metric.title.as_str(), "All of its cost")
        }
        false => ("Self", "Cost of its own code, without what it calls"),
    };
    // A report of inclusive costs has rows that overlap.
    let is_additive = !is_table || sum(rows.iter().map(|row| row.self_cost)) == analysis.total;
    let estimated: Vec<_> = rows.iter().map(|row| row.is_estimated).collect();
    let self_cost =
        Amounts { is_additive, approximate: estimated.clone(), ..costs(|row| Some(row.self_cost)) };
    let mut columns =
        vec![Column::new("self", self_title, format!("{self_help}, and its share of {whole}."), self_cost)];
    let mut caption = format!("Percentages are of {whole}.");

    if !analysis.scope.filter.rules.is_empty()
        && rows.iter().any(|row| row.is_estimated || row.is_approximate)
    {
        caption += " ≈ marks an estimate: the file does not record which calls came through which caller.";
    }

    if has_calls(section) && rows.iter().any(|row| row.inclusive.is_some()) {
        let approximate: Vec<_> = rows.iter().map(|row| row.is_approximate).collect();
        if approximate.contains(&true) && analysis.scope.filter.rules.is_empty() {
            caption += " ≈ marks an approximation inside a cycle of calls.";
        }
        // Valgrind itself is off by an instruction or two, which no share shows.
        let visibly_more = analysis.total.saturating_add(analysis.total / 2000);
        if rows.iter().any(|row| analysis.total > 0 && row.inclusive > Some(visibly_more)) {
            caption += " The file gives some calls more than its total; they are shown as given.";
        }
        let help = format!("Cost with all that it calls, recursion counted once, and its share of {whole}.");
        let inclusive = Amounts { approximate, ..costs(|row| row.inclusive) };
        columns.push(Column::new("inclusive", "Inclusive", help, inclusive));
    }
    if rows.iter().any(|row| row.calls.is_some()) {
        let calls = Amounts {
            approximate: estimated,
            ..Amounts::new(rows.iter().map(|row| row.calls), Unit::Calls.into(), None)
        };
        let help = "How often it was called, recursive calls included.";
        columns.push(Column::new("calls", "Calls", help, calls));
    }
    if rows.iter().any(|row| row.calls.and(row.inclusive).is_some()) {
        let per_call = |row: &Row| Some(row.inclusive? as f64 / row.calls.filter(|&calls| calls > 0)? as f64);
        let averages =
            Cells::Averages { values: rows.iter().map(per_call).collect(), measure: analysis.measure };
        columns.push(Column::new("perCall", "Per call", "Inclusive cost divided by calls.", averages));
    }
    let name_title = if is_table && by == Grouping::Function { "Key" } else { by.title() };
    let rows = rows.iter().map(|row| RowName::Subject(row.subject)).collect();
    let filtered = if analysis.scope.filter.rules.is_empty() && analysis.scope.filter.key.is_none() {
        ""
    } else {
        ", filtered"
    };
    let topic = format!(
        "{}{filtered}",
        text::printable(if is_table { &section.title } else { &analysis.formula.metric.title })
    );
    Table { topic, caption, name_title, rows, columns, ..Table::default() }
}

/// Adds how many of each row's `attempts`, which `noun` names, were misses.
pub fn add_miss_rates(table: &mut Table, misses: &[Row], attempts: &[Row], noun: &str) {
    let attempts: FxHashMap<_, _> = attempts.iter().map(|row| (row.subject, row.self_cost)).collect();
    let rate = |row: &Row| {
        let attempts =
            *attempts.get(&row.subject).filter(|&&attempts| attempts > 0 && !row.subject.is_other())?;
        Some(row.self_cost as f64 / attempts as f64 * 10_000.0)
    };
    let cells = Cells::Averages {
        values: misses.iter().map(rate).collect(),
        measure: Measure { unit: Unit::Percent, decimals: 2 },
    };
    table.columns.insert(
        1,
        Column::new("rate", "Miss rate", format!("Its own misses as a share of its own {noun}."), cells),
    );
    table.caption += &format!(" A miss rate is of the row's own {noun}.");
}
