use std::ops::Range;

use model::{Bucket, Measure, Unit};
use query::Basis;
use query::units::{is_counted, noun, symbol, time_exponent};

/// A unit that suits some magnitude: stored values are divided by `divisor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub divisor: f64,
    /// With its leading space, if it takes one.
    pub suffix: &'static str,
}

const BYTE_SUFFIXES: &[&str] = &[" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"];
const TIME_SUFFIXES: &[&str] = &[" ns", " µs", " ms", " s"];
const COUNT_SUFFIXES: &[&str] = &["", "k", "M", "G", "T", "P", "E"];

impl Scale {
    pub fn suiting(measure: Measure, magnitude: f64) -> Self {
        let one = 10_f64.powi(measure.decimals.into());
        let (mut divisor, step, suffixes) = match (measure.unit, time_exponent(measure.unit)) {
            (_, Some(exponent)) => (one / 10_f64.powi(exponent), 1000.0, TIME_SUFFIXES),
            (Unit::Bytes, _) => (one, 1024.0, BYTE_SUFFIXES),
            (Unit::Percent, _) => (one, 1.0, &["%"][..]),
            _ => (one, 1000.0, COUNT_SUFFIXES),
        };
        // Zero reads best in the file's own unit.
        let magnitude = if magnitude == 0.0 { one } else { magnitude.abs() };
        let mut index = 0;
        while index + 1 < suffixes.len() && magnitude / divisor >= step - 0.5 {
            divisor *= step;
            index += 1;
        }
        Self { divisor, suffix: suffixes[index] }
    }

    pub fn format(self, value: f64, decimals: u8) -> String {
        fixed(value / self.divisor, decimals) + self.suffix
    }
}

/// `value` divided by ten to the power of `decimals`, with every digit.
fn decimal(value: i128, decimals: u8) -> String {
    let decimals = usize::from(decimals);
    let digits = format!("{:0>width$}", value.unsigned_abs(), width = decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if value < 0 { "-" } else { "" });
    for (index, digit) in whole.char_indices() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    if decimals > 0 { text + "." + fraction } else { text }
}

/// Rounds through an integer, which keeps the float printer out of the wasm.
fn fixed(value: f64, decimals: u8) -> String {
    decimal((value * 10_f64.powi(decimals.into())).round() as i128, decimals)
}

pub fn grouped(value: i64) -> String {
    decimal(value.into(), 0)
}

fn every_digit(value: i64, measure: Measure) -> String {
    let factor = if measure.unit == Unit::TenNanoseconds { 10 } else { 1 };
    let text = decimal(i128::from(value) * factor, measure.decimals);
    if measure.decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

pub fn add_noun(number: String, unit: Unit) -> String {
    match noun(unit) {
        "" => number,
        plural if number == "1" => format!("1 {}", plural.trim_end_matches('s')),
        plural => format!("{number} {plural}"),
    }
}

/// Every digit, in the file's unit: "8,192,000 B", "13,666,010 instructions".
pub fn exact(value: i64, measure: Measure) -> String {
    add_noun(every_digit(value, measure) + symbol(measure.unit), measure.unit)
}

/// Three significant digits: "7.81 MiB", "13.7M".
pub fn compact(value: f64, measure: Measure) -> String {
    let scale = Scale::suiting(measure, value);
    let size = (value / scale.divisor).abs();
    let is_whole_as_stored = size.fract() == 0.0 && scale.divisor <= 10_f64.powi(measure.decimals.into());
    let decimals = match size {
        _ if is_whole_as_stored || measure.unit == Unit::Percent && measure.decimals == 0 => 0,
        99.95.. => 0,
        _ if measure.unit == Unit::Percent => measure.decimals,
        9.995.. => 1,
        0.1.. => 2,
        _ => (2.0 - size.log10().floor()).min(9.0) as u8,
    };
    scale.format(value, decimals)
}

/// For a table cell: counts keep every digit, sizes and times get a fitting unit.
pub fn readable(value: i64, measure: Measure) -> String {
    if is_counted(measure.unit) { every_digit(value, measure) } else { compact(value as f64, measure) }
}

/// To be read at a glance: "32M", "1.2M", "1,200", "7.81 MiB".
pub fn rounded(value: i64, measure: Measure) -> String {
    let scale = Scale::suiting(measure, value as f64);
    match (value as f64 / 10_f64.powi(measure.decimals.into())).abs() {
        size if size < 10_000.0 || !is_counted(measure.unit) => readable(value, measure),
        _ => scale.format(value as f64, u8::from((value as f64 / scale.divisor).abs() < 9.95)),
    }
}

/// Whole percents, except where they would hide that a part is small or not the whole.
pub fn rounded_percent(part: i64, whole: i64) -> String {
    match part as f64 / whole as f64 * 100.0 {
        share @ (1.0..99.5 | 100.5..) if whole != 0 => fixed(share, 0) + "%",
        _ => percent(part, whole).unwrap_or_default(),
    }
}

/// For a sentence: "7.81 MiB", "13,666,010 instructions".
pub fn with_unit(value: i64, measure: Measure) -> String {
    add_noun(readable(value, measure), measure.unit)
}

pub fn size(bytes: i64) -> String {
    with_unit(bytes, Unit::Bytes.into())
}

/// "1 row", "1,200 rows"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as i64), if count == 1 { "" } else { "s" })
}

/// What goes before a figure that is not exact.
pub fn mark(is_approximate: bool) -> &'static str {
    if is_approximate { "≈ " } else { "" }
}

/// A mean, in the style of [`readable`].
pub fn average(value: f64, measure: Measure) -> String {
    let units = value / 10_f64.powi(measure.decimals.into());
    if is_counted(measure.unit) && units.abs() >= 99.95 { fixed(units, 0) } else { compact(value, measure) }
}

/// Never rounds a part to nothing or to the whole. A share of zero is no share at all.
pub fn percent(part: i64, whole: i64) -> Option<String> {
    let share = part as f64 / whole as f64 * 100.0;
    Some(match share {
        _ if whole == 0 => return None,
        _ if part == 0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        0.0..0.05 => "<0.1%".to_owned(),
        -0.05..0.0 => ">-0.1%".to_owned(),
        99.95..=100.0 => ">99.9%".to_owned(),
        _ => fixed(share, 1) + "%",
    })
}

pub fn whole_name(basis: Basis) -> &'static str {
    match basis {
        Basis::Total => "the total",
        Basis::Magnitudes => "the sum of magnitudes",
        Basis::Base => "the base",
    }
}

/// " (12.0% of the total)", or nothing if the whole is zero.
pub fn of_whole(part: i64, whole: i64, basis: Basis) -> String {
    percent(part, whole).map(|share| format!(" ({share} of {})", whole_name(basis))).unwrap_or_default()
}

/// With enough digits to tell its ends apart: "from 3.6754 ms to 3.6859 ms".
pub fn time_range(time: &Range<i64>) -> String {
    let (start, end) = (time.start as f64, time.end as f64);
    let scale = Scale::suiting(Unit::Nanoseconds.into(), end);
    let magnitude = |value: f64| value.max(1.0).log10().floor();
    let decimals = (magnitude(scale.divisor) - (magnitude(end - start) - 2.0).max(0.0)).max(0.0) as u8;
    format!("from {} to {}", scale.format(start, decimals), scale.format(end, decimals))
}

/// The whole numbers that a bucket holds: "512–1,023".
pub fn bucket_range(bucket: &Bucket) -> String {
    match (bucket.low, bucket.high.map(|high| high.saturating_sub(1))) {
        (Some(low), Some(last)) if low >= last => grouped(low),
        (Some(low), Some(last)) if low < 0 => format!("{} to {}", grouped(low), grouped(last)),
        (Some(low), Some(last)) => format!("{}–{}", grouped(low), grouped(last)),
        (Some(low), None) => format!("≥ {}", grouped(low)),
        (None, Some(last)) => format!("≤ {}", grouped(last)),
        (None, None) => "any".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_get_a_fitting_unit() {
        assert_eq!(readable(8_192_000, Unit::Bytes.into()), "7.81 MiB");
        assert_eq!(readable(1000, Unit::Bytes.into()), "1,000 B");
        assert_eq!(readable(1_048_570, Unit::Bytes.into()), "1.00 MiB");
        assert_eq!(readable(0, Unit::Bytes.into()), "0 B");
        assert_eq!(readable(150_000, Unit::TenNanoseconds.into()), "1.50 ms");
        assert_eq!(readable(25, Unit::Milliseconds.into()), "25 ms");
        assert_eq!(readable(1250, Measure { unit: Unit::Seconds, decimals: 3 }), "1.25 s");
    }

    #[test]
    fn a_time_range_has_the_digits_that_its_length_needs() {
        assert_eq!(time_range(&(3_675_411..3_685_900)), "from 3.6754 ms to 3.6859 ms");
        assert_eq!(time_range(&(0..250_000_000_000)), "from 0 s to 250 s");
        assert_eq!(time_range(&(5_000_000_001..5_000_000_003)), "from 5.000000001 s to 5.000000003 s");
    }

    #[test]
    fn exact_values_keep_every_digit() {
        assert_eq!(exact(i64::MIN, Unit::Count.into()), "-9,223,372,036,854,775,808");
        assert_eq!(exact(1, Unit::Samples.into()), "1 sample");
        assert_eq!(exact(7, Unit::TenNanoseconds.into()), "70 ns");
        assert_eq!(exact(3_120_500, Measure { unit: Unit::Count, decimals: 5 }), "31.205");
        assert_eq!(exact(10_000, Measure { unit: Unit::Count, decimals: 3 }), "10");
    }

    #[test]
    fn a_share_is_never_rounded_to_nothing_or_everything() {
        let shown =
            [(1, 3), (1, 100_000), (99_999, 100_000), (5, 5), (0, 5)].map(|(a, b)| percent(a, b).unwrap());
        assert_eq!(shown, ["33.3%", "<0.1%", ">99.9%", "100%", "0%"]);
        assert_eq!(percent(1, 0), None);
    }
}
