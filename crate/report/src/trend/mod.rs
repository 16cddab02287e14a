//! A trend in words, tables and the public result.

mod api;
mod findings;
mod tables;

pub use api::{TrendResult, result};
pub use findings::{findings, relative};
use query::compare::Change;
use query::runs::{Trend, TrendRow};
pub use tables::{function_table, run_table};

use crate::text::{self, ChangeText, base_name, demangled, printable, short_name};
use crate::{Fact, Label};

/// Each run's name without the folders and the ending that all share: `run-04` for `cjson/run-04.callgrind.gz`.
pub fn short_names(trend: &Trend) -> Vec<&str> {
    let names = || trend.runs.iter().filter(|run| run.total.is_ok()).map(|run| run.name.as_str());
    let first = names().next().unwrap_or_default();
    let starts = first.match_indices(['/', '\\']).map(|(at, _)| &first[..=at]);
    let start = starts.take_while(|start| names().all(|name| name.starts_with(start))).last().unwrap_or("");
    let endings = first.rmatch_indices(['.', '/']).map(|(at, _)| &first[at..]);
    let is_shared =
        |ending: &&str| names().all(|name| name.ends_with(ending) && name.len() > start.len() + ending.len());
    let ending = endings.take_while(is_shared).last().unwrap_or("");
    let names = trend.runs.iter().map(|run| run.name.strip_prefix(start).unwrap_or(&run.name));
    names.map(|name| name.strip_suffix(ending).unwrap_or(name)).collect()
}

pub fn title(trend: &Trend) -> String {
    if trend.is_heap { "Heap at its maximum".to_owned() } else { printable(&trend.metric.title).into_owned() }
}

pub fn label(row: &TrendRow) -> Label {
    let key = &row.key;
    let place = printable(if key.file.is_empty() { &key.module } else { &key.file }).into_owned();
    let short = short_name(&key.name);
    Label {
        scope_length: crate::text::scope_length(&short),
        name: printable(&demangled(&key.name)).into_owned(),
        short,
        short_place: base_name(&place).to_owned(),
        place,
        function: Some(key.clone()),
        line: None,
    }
}

pub fn facts(trend: &Trend) -> Vec<Fact> {
    let (totals, measure) = (trend.totals(), trend.metric.measure);
    let left_out = trend.runs.len() - totals.len();
    let remark = if left_out > 0 { format!(" ({left_out} left out)") } else { String::new() };
    let fact = |label: &str, value, help: String| Fact { label: label.to_owned(), value, help };
    let mut facts = vec![fact("Runs", format!("{}{remark}", trend.runs.len()), title(trend))];
    if let (Some(&first), Some(&last)) = (totals.first(), totals.last()) {
        for (label, (run, total)) in [("First", first), ("Last", last)] {
            let help = format!("{}: {}", trend.runs[run].name, text::exact(total, measure));
            facts.push(fact(label, text::with_unit(total, measure), help));
        }
        let change = Change { before: first.1, after: last.1 };
        facts.push(fact("Change", change.summary(measure), "From the first run to the last.".to_owned()));
    }
    facts
}
