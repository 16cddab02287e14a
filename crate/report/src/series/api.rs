//! The result of the public `trend()`.

use model::Unit;
use query::runs::{Run, Series, SeriesRow};
use query::scaling::Scaling;
use serde::Serialize;

use super::scaling::{self, TrendScaling};
use crate::api::{Amount, module_and_file};
use crate::findings::Finding;

#[derive(Debug, Serialize, ts_rs::TS)]
#[ts(rename = "Trend")]
pub struct TrendResult {
    pub metric: String,
    pub unit: Unit,
    pub runs: Vec<TrendRun>,
    /// By their largest self cost in any run.
    pub rows: Vec<TrendFunction>,
    /// With sizes: what would dominate first comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub scaling: Option<Vec<TrendScaling>>,
    /// Steps and slow creep, by the user's own functions. With sizes, what grows faster than they do.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct TrendRun {
    pub name: String,
    /// A heap's true maximum. Null for a run that is left out.
    pub total: Option<Amount>,
    /// Since the nearest run before that is not left out.
    pub delta: Option<Amount>,
    /// The part of the total that is in no row.
    pub other: Option<Amount>,
    /// Why it is left out.
    pub problem: Option<String>,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct TrendFunction {
    pub name: String,
    pub module: Option<String>,
    pub file: Option<String>,
    /// Its self cost in each run; null in one that is left out.
    pub values: Vec<Option<Amount>>,
}

pub fn result(
    series: &Series,
    sized: Option<&Scaling>,
    folds_libraries: bool,
    limit: Option<u32>,
) -> TrendResult {
    let (measure, mut rows) = (series.metric.measure, series.ranked(folds_libraries));
    let limit = limit.map_or(usize::MAX, |limit| limit as usize);
    rows.truncate(limit);
    let total = |run: usize| series.runs[run].total.as_ref().ok().copied();
    let amount = |value: Option<i64>| value.map(|value| Amount::new(value, measure));
    let rest = series.rest(&rows, folds_libraries);
    let run = |(at, run): (usize, &Run)| TrendRun {
        name: run.name.clone(),
        total: amount(total(at)),
        delta: amount(
            total(at).zip(series.before(at).and_then(total)).map(|(now, was)| now.saturating_sub(was)),
        ),
        other: amount(total(at).and(Some(rest[at]))),
        problem: run.total.clone().err(),
    };
    let function = |row: &&SeriesRow| TrendFunction {
        name: series.symbols.name(row.function).to_owned(),
        module: module_and_file(row.subject(), &series.symbols)[0].take(),
        file: module_and_file(row.subject(), &series.symbols)[1].take(),
        values: (0..series.runs.len())
            .map(|at| amount(total(at).and(Some(row.cost_in(at, folds_libraries)))))
            .collect(),
    };
    TrendResult {
        metric: series.metric.name.clone(),
        unit: measure.unit,
        runs: series.runs.iter().enumerate().map(run).collect(),
        rows: rows.iter().map(function).collect(),
        scaling: sized.map(|it| scaling::results(it, limit)),
        findings: sized.map_or_else(|| super::findings(series), scaling::findings),
    }
}
