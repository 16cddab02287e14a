//! Limits for CI. All arithmetic is on integers, so a value at the limit passes and one above it fails.

use serde::Serialize;

use super::heaps::most_heap;
use super::units::{is_counted, time_exponent};
use super::{Change, Comparison};
use crate::api::Amount;
use crate::model::{Document, Measure, Unit};
use crate::query::{Analysis, Scope};
use crate::text::{self, printable};
use crate::{Error, Result};

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Budget {
    pub passes: bool,
    /// The verdict as a sentence.
    pub text: String,
    /// The total or the increase, in the metric's unit.
    pub value: Amount,
    /// The greatest `value` that passes.
    pub limit: Amount,
}

const MOST_DIGITS: usize = 19;
const HEAP_TITLE: &str = "Heap at its maximum";

/// The power that a prefix stands for, from 1 for kilo.
fn power(prefix: &str) -> Option<u32> {
    ["", "k", "m", "g", "t"].iter().position(|known| known.eq_ignore_ascii_case(prefix)).map(|at| at as u32)
}

/// How many of the metric's units one `suffix` is, as a fraction.
fn worth(suffix: &str, unit: Unit) -> Option<(i128, i128)> {
    if suffix.is_empty() || (suffix, unit) == ("%", Unit::Percent) {
        return Some((1, 1));
    } else if is_counted(unit) {
        // A small m could be read as milli or minutes.
        return Some((1000_i128.pow(power(suffix).filter(|_| suffix != "m")?), 1));
    } else if unit == Unit::Bytes {
        let prefix = suffix.strip_suffix(['B', 'b'])?;
        let binary = prefix.strip_suffix(['i', 'I']).filter(|prefix| !prefix.is_empty());
        return Some((
            if binary.is_some() { 1024_i128 } else { 1000 }.pow(power(binary.unwrap_or(prefix))?),
            1,
        ));
    }
    let given =
        [("ns", 0), ("us", 3), ("µs", 3), ("ms", 6), ("s", 9)].iter().find(|known| known.0 == suffix)?.1;
    Some((10_i128.pow(given), 10_i128.pow(time_exponent(unit)? as u32)))
}

/// The limit in stored units, rounded down. A percentage is of `base`.
fn parse(limit: &str, measure: Measure, base: Option<i64>) -> Result<i64> {
    let limit = limit.trim();
    let suffix = limit.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (number, suffix) = (&limit[..limit.len() - suffix.len()], suffix.trim_start());
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole, fraction].concat();
    let examples = match measure.unit {
        Unit::Bytes => "a size such as 200MiB",
        Unit::Percent => "a number such as 50",
        unit if is_counted(unit) => "a count such as 2M",
        _ => "a time such as 300ms",
    };
    let refusal = |fault: &str| {
        let percentage = if base.is_some() { ", or a percentage such as 5%" } else { "" };
        Error::new(format!("The limit \"{}\" {fault}. Give {examples}{percentage}.", printable(limit)))
    };
    let mantissa = digits.parse::<u64>().ok().filter(|_| digits.len() <= MOST_DIGITS);
    let mantissa = i128::from(mantissa.ok_or_else(|| refusal("cannot be read"))?);
    let (times, over) = match base.filter(|_| suffix == "%") {
        Some(base) => (Some(base.unsigned_abs().into()), 100),
        None => {
            let (times, over) =
                worth(suffix, measure.unit).ok_or_else(|| refusal("does not fit this metric"))?;
            (10_i128.checked_pow(measure.decimals.into()).and_then(|one| one.checked_mul(times)), over)
        }
    };
    let product =
        times.and_then(|times| mantissa.checked_mul(times)).ok_or_else(|| refusal("is too large"))?;
    Ok((product / (over * 10_i128.pow(fraction.len() as u32))).min(i64::MAX.into()) as i64)
}

fn check_is_whole(lost_data: bool, which: &str) -> Result<()> {
    match lost_data {
        true => Err(Error::new(format!("{which} has lost data, so its total cannot be held to a limit."))),
        false => Ok(()),
    }
}

fn check_is_unfiltered(scope: &Scope) -> Result<()> {
    match scope.filter.rules.is_empty() {
        true => Ok(()),
        false => {
            Err(Error::new("A heap's maximum cannot be filtered: not every snapshot records who allocated."))
        }
    }
}

fn verdict(figures: String, value: i64, limit: i64, given: &str, measure: Measure) -> Budget {
    let (passes, given) = (value <= limit, printable(given.trim()));
    let text = match passes {
        true => format!("{figures}, within the limit of {given}."),
        false => format!(
            "{figures}, over the limit of {given} by {}.",
            text::with_unit(value.saturating_sub(limit), measure)
        ),
    };
    Budget { passes, text, value: Amount::new(value, measure), limit: Amount::new(limit, measure) }
}

pub fn greatest_total(document: &Document, analysis: &Analysis, limit: &str) -> Result<Budget> {
    let most = parse(limit, analysis.measure, None)?;
    check_is_whole(document.lost_data(), "The profile")?;
    let (title, value) = match analysis.scope.heap(document) {
        Ok(heap) => check_is_unfiltered(&analysis.scope).map(|()| (HEAP_TITLE, most_heap(heap)))?,
        Err(_) => (analysis.formula.metric.title.as_str(), analysis.total),
    };
    let figures = format!("{}: {}", printable(title), text::readable(value, analysis.measure));
    Ok(verdict(figures, value, most, limit, analysis.measure))
}

pub fn greatest_increase(comparison: &Comparison, limit: &str) -> Result<Budget> {
    let (measure, factors) = comparison.absolute;
    let (mut title, mut change): (_, Change) =
        (comparison.sides[1].formula.metric.title.as_str(), comparison.absolute_total());
    for (side, analysis) in comparison.sides.iter().enumerate() {
        let lost_data = comparison.pair.lost_data[analysis.scope.section as usize];
        check_is_whole(lost_data, ["The profile before", "The profile after"][side])?;
        if let Ok(heap) = analysis.scope.heap(&comparison.pair.document) {
            check_is_unfiltered(&analysis.scope)?;
            (title, *change.side(side)) = (HEAP_TITLE, most_heap(heap).saturating_mul(factors[side]));
        }
    }
    let most = parse(limit, measure, Some(change.before))?;
    Ok(verdict(
        format!("{}: {}", printable(title), change.phrase(measure)),
        change.delta(),
        most,
        limit,
        measure,
    ))
}
