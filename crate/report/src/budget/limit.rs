//! Reads a budget's limit, such as `200MiB` or `5%`, without rounding through floating point.

use model::{Error, Measure, Result, Unit};
use query::units::{is_counted, time_exponent};

use crate::text::printable;

const MOST_DIGITS: usize = 19;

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
        return match prefix.strip_suffix(['i', 'I']).filter(|prefix| !prefix.is_empty()) {
            Some(binary) => Some((1024_i128.pow(power(binary)?), 1)),
            None => Some((1000_i128.pow(power(prefix)?), 1)),
        };
    }
    let given =
        [("ns", 0), ("us", 3), ("µs", 3), ("ms", 6), ("s", 9)].iter().find(|known| known.0 == suffix)?.1;
    Some((10_i128.pow(given), 10_i128.pow(time_exponent(unit)? as u32)))
}

/// The limit in stored units, rounded down. A percentage is of `base`.
pub(super) fn parse(limit: &str, measure: Measure, base: Option<i64>) -> Result<i64> {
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
