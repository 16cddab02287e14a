//! What two runs can be compared in. Arrays of two sections hold the open profile's, then the baseline's.

use model::{Code, Document, Error, Metric, Result, Section};

use crate::{Scope, formulas, printable, units};

/// The open profile's metrics that the baseline has too. Never empty.
pub fn shared_metrics(sections: [&Section; 2]) -> Result<Vec<Metric>> {
    let [ours, theirs] = sections.map(formulas);
    let is_shared = |metric: &Metric| {
        let mut others = theirs.iter().map(|formula| &formula.metric);
        others.any(|other| {
            other.name == metric.name && units::common([metric.measure, other.measure]).is_some()
        })
    };
    let shared: Vec<_> = ours.into_iter().map(|formula| formula.metric).filter(is_shared).collect();
    if !shared.is_empty() {
        return Ok(shared);
    }
    let [ours, theirs] = sections.map(|section| {
        let names = section.metrics.iter().take(4).map(|metric| {
            let unit = metric.measure.unit;
            match [units::symbol(unit).trim_start(), units::noun(unit)].concat() {
                unit if unit.is_empty() || unit == metric.name => printable(&metric.name).into_owned(),
                unit => format!("{} ({unit})", printable(&metric.name)),
            }
        });
        names.collect::<Vec<_>>().join(", ")
    });
    Err(Error::new(format!(
        "These profiles have no metric in common: one measures {ours}, the other {theirs}. Compare two runs of the same profiler."
    )).coded(Code::Incomparable))
}

/// Without a name: the open profile's default if both have it, else the first that both have.
pub fn shared_metric(sections: [&Section; 2], name: Option<&str>) -> Result<String> {
    let shared = shared_metrics(sections)?;
    // A leak report opens on the worst kind that it has. A kind that only one run has is a leak that came or was
    // fixed, and goes first.
    let [ours, theirs] = sections.map(|section| &section.metrics[section.default_metric]);
    let is_only_in = |metric: &Metric, other: &Section| {
        metric.total != 0 && other.metrics.iter().any(|it| it.name == metric.name && it.total == 0)
    };
    let default =
        if is_only_in(theirs, sections[0]) && !is_only_in(ours, sections[1]) { theirs } else { ours };
    let wanted = name.unwrap_or(&default.name);
    let names: Vec<_> = shared.iter().map(|metric| metric.name.as_str()).collect();
    match name {
        _ if names.contains(&wanted) => Ok(wanted.to_owned()),
        None => Ok(names[0].to_owned()),
        Some(name) => Err(Error::new(format!(
            "There is no metric \"{name}\" in both profiles: choose from {}.",
            names.join(", ")
        ))),
    }
}

/// For each run: the settings that bear on its scope's metric, and that the other run lacks.
pub fn setting_changes(documents: [&Document; 2], scopes: &[Scope; 2]) -> Result<[Vec<String>; 2]> {
    let settings = |side: usize| -> Result<Vec<String>> {
        let section = scopes[side].section(documents[side])?;
        let terms = scopes[side].formula(section)?.terms;
        let events: Vec<_> = terms.iter().map(|term| &section.metrics[term.1].name).collect();
        let bearing = (documents[side].settings.iter())
            .filter(|it| it.metrics.is_empty() || it.metrics.iter().any(|name| events.contains(&name)));
        // A derived metric leaves out the events that were not recorded.
        let summed = events.iter().filter(|_| events.len() > 1).map(|name| format!("the event {name}"));
        Ok(bearing.map(|setting| setting.text.clone()).chain(summed).collect())
    };
    let both = [settings(0)?, settings(1)?];
    Ok([0, 1].map(|side| both[side].iter().filter(|it| !both[1 - side].contains(it)).cloned().collect()))
}
