use query::compare::{Change, UNRESOLVED};
use query::runs::{Movement, Trend, movements};

use super::short_names;
use crate::findings::phrase::{figure, marked_name, number};
use crate::findings::{Finding, Link, MOST_FINDINGS};
use crate::text::words::{clipped, name_of, unnamed_code};
use crate::text::{self, ChangeText};

/// At least one and at most five.
pub fn findings(trend: &Trend) -> Vec<Finding> {
    let names = short_names(trend);
    let mut findings: Vec<_> =
        movements(trend).iter().take(MOST_FINDINGS).map(|it| finding(trend, &names, it)).collect();
    if findings.is_empty() {
        let reason = if trend.totals().len() < 2 {
            "there is only one run"
        } else {
            "there is no step, and no steady creep"
        };
        findings.push(Finding::new("none", format!("Nothing stands out: {reason}."), Link::default()));
    }
    findings
}

/// "+63%"
pub fn relative(change: Change) -> String {
    let size = text::rounded_percent(change.delta().saturating_abs(), change.before.saturating_abs());
    match (change.before, change.delta() > 0) {
        (0, _) => "Up from 0".to_owned(),
        (_, is_rise) => format!("{}{size}", if is_rise { '+' } else { '-' }),
    }
}

fn finding(trend: &Trend, names: &[&str], movement: &Movement) -> Finding {
    let (&Movement { from, to, is_creep, total }, cause) = (movement, movement.cause(trend));
    let (measure, size) =
        (trend.metric.measure, figure(&relative(total), &total.phrase(trend.metric.measure)));
    let [before, after] = [total.before, total.after].map(|value| number(value, measure));
    let mut text = match is_creep {
        true => format!("{size} in small steps from {} to {}", clipped(names[from]), clipped(names[to])),
        false => format!("{size} at {}", clipped(names[to])),
    } + &format!(" ({before} → {after})");
    if let Some((row, change)) = cause {
        let who = match row.key.name.as_str() {
            UNRESOLVED => unnamed_code(&row.key.module).replacen('U', "u", 1),
            name => marked_name(&name_of(name), name),
        };
        let how_much = if change.delta().unsigned_abs() > total.delta().unsigned_abs() / 2 {
            "mostly"
        } else {
            "most of all"
        };
        let (about, sign) =
            (if trend.is_estimated { "about " } else { "" }, if change.delta() > 0 { "+" } else { "" });
        let amount =
            figure(&format!("{sign}{}", text::rounded(change.delta(), measure)), &change.phrase(measure));
        text += &format!(", {how_much} in {who}: {about}{amount}");
    }
    let step = Some((trend.runs[from].index, trend.runs[to].index));
    let finding =
        Finding::new(if is_creep { "creep" } else { "step" }, text + ".", Link { step, ..Link::default() });
    Finding { function: cause.map(|(row, _)| row.key.name.clone()), ..finding }
}
