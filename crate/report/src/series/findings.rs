use query::compare::Change;
use query::matching::UNRESOLVED;
use query::runs::{Movement, Series, movements};

use super::short_names;
use crate::findings::phrase::{figure, name, number};
use crate::findings::sentence::say;
use crate::findings::{Finding, Kind, Link, chosen};
use crate::text::words::{clipped, unnamed_code};
use crate::text::{self, ChangeText};

/// At least one and at most five.
pub fn findings(series: &Series) -> Vec<Finding> {
    let names = short_names(series);
    let mut findings: Vec<_> = movements(series).iter().map(|it| finding(series, &names, it)).collect();
    if findings.is_empty() {
        let reason = if series.totals().len() < 2 {
            "there is only one run"
        } else {
            "there is no step, and no steady creep"
        };
        findings.push(Finding::new(Kind::None, say!("Nothing stands out: {}.", reason), Link::default()));
    }
    chosen(findings)
}

/// "+63%"
pub fn relative(change: Change) -> String {
    let size = text::rounded_percent(change.delta().saturating_abs(), change.before.saturating_abs());
    match (change.before, change.delta() > 0) {
        (0, _) => "Up from 0".to_owned(),
        (_, is_rise) => format!("{}{size}", if is_rise { '+' } else { '-' }),
    }
}

fn finding(series: &Series, names: &[&str], movement: &Movement) -> Finding {
    let (&Movement { from, to, is_creep, total }, cause) = (movement, movement.cause(series));
    let (measure, size) =
        (series.metric.measure, figure(&relative(total), &total.phrase(series.metric.measure)));
    let [before, after] = [total.before, total.after].map(|value| number(value, measure));
    let mut text = match is_creep {
        true => say!("{} in small steps from {} to {}", size, clipped(names[from]), clipped(names[to])),
        false => say!("{} at {}", size, clipped(names[to])),
    };
    text = say!("{} ({} → {})", text, before, after);
    if let Some((row, change)) = cause {
        let symbols = &series.symbols;
        let who = match symbols.name(row.function) {
            UNRESOLVED => {
                say!(
                    "{}",
                    unnamed_code(symbols.text(symbols.function(row.function).module)).replacen('U', "u", 1)
                )
            }
            _ => name(row.function, symbols),
        };
        let how_much = if change.delta().unsigned_abs() > total.delta().unsigned_abs() / 2 {
            "mostly"
        } else {
            "most of all"
        };
        let (about, sign) =
            (if series.is_estimated { "about " } else { "" }, if change.delta() > 0 { "+" } else { "" });
        let amount =
            figure(&format!("{sign}{}", text::rounded(change.delta(), measure)), &change.phrase(measure));
        text = say!("{}, {} in {}: {}{}", text, how_much, who, about, amount);
    }
    let step = Some((series.runs[from].index, series.runs[to].index));
    let finding = Finding::new(
        if is_creep { Kind::Creep } else { Kind::Step },
        say!("{}.", text),
        Link { step, ..Link::default() },
    );
    Finding { function: cause.map(|(row, _)| series.symbols.name(row.function).to_owned()), ..finding }
}
