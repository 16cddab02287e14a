use query::compare::Change;
use query::matching::UNRESOLVED;
use query::runs::{Movement, Series, movements};

use super::short_names;
use crate::findings::phrase::{self, figure, number, own_name};
use crate::findings::route::{RouteWriter, Shows};
use crate::findings::sentence::say;
use crate::findings::{Finding, Kind, Link, MOST_FINDINGS, chosen};
use crate::text::ChangeText;
use crate::text::words::{clipped, unnamed_code};

/// At least one and at most five.
pub fn findings(series: &Series) -> Vec<Finding> {
    let names = short_names(series);
    // The search for each cause goes through all rows.
    let mut findings: Vec<_> =
        movements(series).iter().take(MOST_FINDINGS).map(|it| finding(series, &names, it)).collect();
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
    if change.before == 0 { "Up from 0".to_owned() } else { phrase::relative(change) }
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
    let (symbols, step) = (&*series.symbols, Some((series.runs[from].index, series.runs[to].index)));
    let (kind, link) = (if is_creep { Kind::Creep } else { Kind::Step }, Link { step, ..Link::default() });
    let Some((row, change)) = cause else { return Finding::new(kind, say!("{}.", text), link) };
    let route = series.route(row.function, [from, to]).shortened(symbols);
    let who = match symbols.name(row.function) {
        UNRESOLVED => {
            say!(
                "{}",
                unnamed_code(symbols.text(symbols.function(row.function).module)).replacen('U', "u", 1)
            )
        }
        _ => own_name(row.function, route.steps[0].inlined_at, symbols),
    };
    let how_much = if change.delta().unsigned_abs() > total.delta().unsigned_abs() / 2 {
        "mostly"
    } else {
        "most of all"
    };
    let writer = RouteWriter { symbols, measure, wholes: total, shows: Shows::Change };
    let amount =
        say!("{}{}", if series.is_estimated { "about " } else { "" }, phrase::change(change, measure));
    let text = say!(
        "{}, {} in {}: {}{}.{}",
        text,
        how_much,
        who,
        amount,
        writer.lines(&route),
        writer.callers(&route)
    );
    let function = Some(symbols.name(row.function).to_owned());
    writer.attach(&route, Finding { function, ..Finding::new(kind, text, link) })
}
