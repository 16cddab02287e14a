//! The result of the public `trend()`.

use model::Unit;
use query::runs::{Run, Trend, TrendRow};
use serde::Serialize;

use crate::api::Amount;
use crate::findings::Finding;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(rename = "Trend"))]
pub struct TrendResult {
    pub metric: String,
    pub unit: Unit,
    pub runs: Vec<TrendRun>,
    /// By their largest self cost in any run.
    pub rows: Vec<TrendFunction>,
    /// Steps and slow creep, by the user's own functions.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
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

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrendFunction {
    pub name: String,
    pub module: Option<String>,
    pub file: Option<String>,
    /// Its self cost in each run; null in one that is left out.
    pub values: Vec<Option<Amount>>,
}

pub fn result(trend: &Trend, folds_libraries: bool, limit: Option<u32>) -> TrendResult {
    let (measure, mut rows) = (trend.metric.measure, trend.ranked(folds_libraries));
    rows.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
    let total = |run: usize| trend.runs[run].total.as_ref().ok().copied();
    let amount = |value: Option<i64>| value.map(|value| Amount::new(value, measure));
    let rest = trend.rest(&rows, folds_libraries);
    let run = |(at, run): (usize, &Run)| TrendRun {
        name: run.name.clone(),
        total: amount(total(at)),
        delta: amount(
            total(at).zip(trend.before(at).and_then(total)).map(|(now, was)| now.saturating_sub(was)),
        ),
        other: amount(total(at).and(Some(rest[at]))),
        problem: run.total.clone().err(),
    };
    let known = |text: &String| (!text.is_empty()).then(|| text.clone());
    let function = |row: &&TrendRow| TrendFunction {
        name: row.key.name.clone(),
        module: known(&row.key.module),
        file: known(&row.key.file),
        values: (0..trend.runs.len())
            .map(|at| amount(total(at).and(Some(row.cost_in(at, folds_libraries)))))
            .collect(),
    };
    TrendResult {
        metric: trend.metric.name.clone(),
        unit: measure.unit,
        runs: trend.runs.iter().enumerate().map(run).collect(),
        rows: rows.iter().map(function).collect(),
        findings: super::findings(trend),
    }
}
