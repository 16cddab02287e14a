//! A series in words, tables and the public result.

mod api;
mod findings;
pub mod scaling;
mod tables;

pub use api::{TrendResult, result};
pub use findings::{findings, relative};
use query::compare::Change;
use query::runs::Series;
pub use tables::{function_table, run_table};

use crate::facts::{Fact, fact};
use crate::text::{self, ChangeText, printable};

/// Each run's name without the folders and the ending that all share: `run-04` for `cjson/run-04.callgrind.gz`.
pub fn short_names(series: &Series) -> Vec<&str> {
    let names = || series.runs.iter().filter(|run| run.total.is_ok()).map(|run| run.name.as_str());
    let first = names().next().unwrap_or_default();
    let starts = first.match_indices(['/', '\\']).map(|(at, _)| &first[..=at]);
    let start = starts.take_while(|start| names().all(|name| name.starts_with(start))).last().unwrap_or("");
    let endings = first.rmatch_indices(['.', '/']).map(|(at, _)| &first[at..]);
    let is_shared =
        |ending: &&str| names().all(|name| name.ends_with(ending) && name.len() > start.len() + ending.len());
    let ending = endings.take_while(is_shared).last().unwrap_or("");
    let names = series.runs.iter().map(|run| run.name.strip_prefix(start).unwrap_or(&run.name));
    names.map(|name| name.strip_suffix(ending).unwrap_or(name)).collect()
}

pub fn title(series: &Series) -> String {
    if series.is_heap {
        "Heap at its maximum".to_owned()
    } else {
        printable(&series.metric.title).into_owned()
    }
}

pub fn facts(series: &Series) -> Vec<Fact> {
    let (totals, measure) = (series.totals(), series.metric.measure);
    let left_out = series.runs.len() - totals.len();
    let remark = if left_out > 0 { format!(" ({left_out} left out)") } else { String::new() };
    let mut facts = vec![fact("Runs", format!("{}{remark}", series.runs.len()), &title(series))];
    if let (Some(&first), Some(&last)) = (totals.first(), totals.last()) {
        for (label, (run, total)) in [("First", first), ("Last", last)] {
            let help = format!("{}: {}", series.runs[run].name, text::exact(total, measure));
            facts.push(fact(label, text::with_unit(total, measure), &help));
        }
        let change = Change { before: first.1, after: last.1 };
        facts.push(fact("Change", change.summary(measure), "From the first run to the last."));
    }
    facts
}
