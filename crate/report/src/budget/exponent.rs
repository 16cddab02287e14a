//! A limit on how fast any cost grows with the size of the input.

use model::{Code, Error, Result};
use query::figure::Doubt;
use query::scaling::{Fit, ScaledRow, Scaling};

use super::verdict::{OVERRULE, reason};
use super::{Budget, BudgetRequest, Outcome, Verdict};
use crate::api::Amount;
use crate::series::scaling;
use crate::text::{printable, words};

/// An exponent that is not proven leaves the verdict open if its function has one part in this many of the growth.
/// Smaller ones are erratic in any program, as the allocator's work is.
const LARGE: i64 = 20;

/// Exponents are compared as they are shown.
fn hundredths(exponent: f64) -> i64 {
    (exponent * 100.0).round() as i64
}

pub fn greatest_exponent(scaling: &Scaling, request: &BudgetRequest) -> Result<Budget> {
    let given = printable(request.limit.trim());
    let refusal = || {
        Error::new(format!("An exponent is a positive number such as 1.5, not \"{given}\"."))
            .coded(Code::BadOption)
    };
    let limit =
        hundredths(given.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0).ok_or_else(refusal)?);
    let name = |row: &ScaledRow| words::name(row.function, &scaling.series.symbols);
    let fits = scaling.rows.iter().filter_map(|row| Some((row, row.steepest?)));
    let (unnamed, named): (Vec<_>, Vec<_>) = fits.partition(|it| it.0.function.is_placeholder());
    let total = scaling.total.map(|fit| ("the total".to_owned(), fit));
    let is_over = |exponent: f64| hundredths(exponent) > limit;
    let failing = named.iter().find(|it| is_over(it.1.proven)).map(|it| (name(it.0), it.1));
    let failing = failing.or(total.clone().filter(|it| is_over(it.1.proven)));

    let is_large = |row: &ScaledRow| row.cost().saturating_sub(row.costs[0]) > scaling.gain() / LARGE;
    let large = named.iter().filter(|it| is_large(it.0)).filter_map(|it| Some((name(it.0), it.0.fit?)));
    let highest = large.chain(total).max_by(|a, b| a.1.exponent.total_cmp(&b.1.exponent));
    let mut doubts: Vec<_> =
        scaling.digests().flat_map(|it| &it.doubts).map(|it| reason(it).to_owned()).collect();
    if unnamed.iter().any(|it| is_over(it.1.proven)) {
        doubts.push(
            reason(if scaling.series.is_heap { &Doubt::BelowThreshold } else { &Doubt::NoStack }).into(),
        );
    }
    if highest.as_ref().is_some_and(|it| is_over(it.1.exponent)) {
        doubts.push(
            "Chance or a container's steps may explain it: record sizes that double, and larger ones.".into(),
        );
    }
    if scaling.runs.len() < 3 {
        doubts.push("With two sizes, a start-up cost can hide any growth: add a third.".into());
    }
    model::order::sort_by(&mut doubts, Ord::cmp);
    doubts.dedup();

    let is_measured_over =
        request.allow_incomplete && highest.as_ref().is_some_and(|it| is_over(it.1.exponent));
    let (outcome, judgement) = match scaling::fall(scaling) {
        Some(fall) => (Outcome::Unknown, format!("but the limit of {given} cannot be judged. {fall}")),
        _ if failing.is_some() || is_measured_over => {
            (Outcome::Failed, format!("over the limit of {given}."))
        }
        _ if doubts.is_empty() => (Outcome::Passed, format!("within the limit of {given}.")),
        _ if request.allow_incomplete => {
            (Outcome::Passed, format!("within the limit of {given}, as far as measured."))
        }
        _ => (
            Outcome::Unknown,
            format!(
                "and the true one may be over the limit of {given}. {} {OVERRULE}",
                printable(&doubts.join(" "))
            ),
        ),
    };
    let told: Option<(String, Fit)> = failing.or(highest);
    let figure =
        told.as_ref().map_or("0".to_owned(), |(name, fit)| format!("{} in {name}", scaling::exponent(fit)));
    let [value, limit] =
        [told.map_or(0, |it| hundredths(it.1.exponent)), limit].map(|value| Amount { value, decimals: 2 });
    let text = format!("Exponent: {figure}, {judgement}");
    Ok(Budget {
        verdict: Verdict { passes: outcome == Outcome::Passed, outcome, text, value, limit },
        sections: None,
    })
}
