use model::{Document, Section, Shape, Threads, Unit, sum};
use query::units::{SHARE, WHOLE_SHARE};
use query::{Analysis, Basis, Grouping, Row, has_calls};
use rustc_hash::FxHashMap;

use super::{Amounts, Cells, Column, RowName, Table};
use crate::text;

/// What an analysis' shares are shares of: "the 25.1 MiB heap at snapshot 14".
pub fn total_phrase(document: &Document, analysis: &Analysis) -> String {
    let section = analysis.section(document);
    let total = text::with_unit(analysis.whole, analysis.measure);
    let name = match text::noun(analysis.measure.unit) {
        "" if section.threads.as_ref().and_then(Threads::trace).is_none() => {
            format!(" ({})", text::printable(&analysis.formula.metric.name))
        }
        _ => String::new(),
    };
    if analysis.basis != Basis::Total {
        let within = if analysis.total == analysis.unfiltered { "" } else { " within the filters" };
        return format!("{}{within}, {total}{name}", text::whole_name(analysis.basis));
    }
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
    let section = analysis.section(document);
    let is_table = matches!(section.shape, Shape::Table(_));
    let whole = total_phrase(document, analysis);
    let title = analysis.formula.metric.title.as_str();
    let has_rules = analysis.scope.filter.removes_functions();
    let (self_title, self_help) = match by {
        _ if is_table => (title, "The key's value"),
        Grouping::Thread | Grouping::CacheLine => (title, "All of its cost"),
        _ if analysis.scope.filter.fold_libraries => {
            ("Self", "Cost of its own code and of the libraries that it calls")
        }
        _ => ("Self", "Cost of its own code, without what it calls"),
    };
    // A report of inclusive costs has rows that overlap.
    let is_additive = !is_table || sum(rows.iter().map(|row| row.self_cost)) == analysis.total;
    let self_cost = Amounts::costs(analysis, rows.iter().map(|row| (Some(row.self_cost), row.is_estimated)));
    let self_cost = Amounts { is_additive, ..self_cost };
    let name_title = if is_table && by == Grouping::Function { "Key" } else { by.title() };
    let names = rows.iter().map(|row| RowName::of(row.subject, analysis, &document.symbols));
    let mut table = Table::new(name_title, names, format!("Percentages are of {whole}."));
    table.add("self", self_title, &format!("{self_help}, and its share of {whole}."), self_cost);

    if has_rules && rows.iter().any(|row| row.is_estimated || row.is_approximate) {
        table.caption +=
            " ≈ marks an estimate: the file does not record which calls came through which caller.";
    }

    if has_calls(section) && rows.iter().any(|row| row.inclusive.is_some()) {
        let inclusive = Amounts::costs(analysis, rows.iter().map(|row| (row.inclusive, row.is_approximate)));
        if inclusive.approximate.contains(&true) && !has_rules {
            table.caption += " ≈ marks an approximation inside a cycle of calls.";
        }
        // Valgrind itself is off by an instruction or two, which no share shows.
        let visibly_more = analysis.whole.saturating_add(analysis.whole / 2000);
        // A function can grow by more than the base.
        let is_bounded = analysis.whole > 0 && analysis.basis != Basis::Base;
        if rows.iter().any(|row| is_bounded && row.inclusive > Some(visibly_more)) {
            table.caption += " The file gives some calls more than its total; they are shown as given.";
        }
        let help = format!("Cost with all that it calls, recursion counted once, and its share of {whole}.");
        table.add("inclusive", "Inclusive", &help, inclusive);
    }
    if rows.iter().any(|row| row.calls.is_some()) {
        let calls = Amounts::new(rows.iter().map(|row| row.calls), Unit::Calls.into(), None);
        let help = "How often it was called, recursive calls included.";
        let approximate = rows.iter().map(|row| row.is_estimated).collect();
        table.add("calls", "Calls", help, Amounts { approximate, ..calls });
    }
    if rows.iter().any(|row| row.calls.and(row.inclusive).is_some()) {
        let per_call = |row: &Row| Some(row.inclusive? as f64 / row.calls.filter(|&calls| calls > 0)? as f64);
        let averages =
            Cells::Averages { values: rows.iter().map(per_call).collect(), measure: analysis.measure };
        table.add("perCall", "Per call", "Inclusive cost divided by calls.", averages);
    }
    let filtered = match &analysis.scope.filter {
        filter if !filter.rules.is_empty() || filter.key.is_some() => ", filtered",
        filter if filter.fold_libraries => ", my code",
        _ => "",
    };
    let title = match (&section.shape, analysis.snapshot) {
        (Shape::Snapshots(heap), Some(index))
            if index != heap.largest() && (index != heap.peak() || index != heap.fullest()) =>
        {
            &title.replace("the peak", &format!("snapshot {}", heap.snapshots[index].number))
        }
        _ if is_table => &section.title,
        _ => title,
    };
    table.topic = format!("{}{filtered}", text::printable(title));
    table
}

/// Adds how many of each row's `attempts`, which `noun` names, were misses.
pub fn add_miss_rates(table: &mut Table, misses: &[Row], attempts: &[Row], noun: &str) {
    let attempts: FxHashMap<_, _> = attempts.iter().map(|row| (row.subject, row.self_cost)).collect();
    let rate = |row: &Row| {
        let attempts =
            *attempts.get(&row.subject).filter(|&&attempts| attempts > 0 && !row.subject.is_other())?;
        Some(row.self_cost as f64 / attempts as f64 * WHOLE_SHARE)
    };
    let cells = Cells::Averages { values: misses.iter().map(rate).collect(), measure: SHARE };
    let help = format!("Its own misses as a share of its own {noun}.");
    table.columns.insert(1, Column::new("rate", "Miss rate", &help, cells));
    table.caption += &format!(" A miss rate is of the row's own {noun}.");
}
