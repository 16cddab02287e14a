//! What units are called, and how they convert.

use model::{Measure, Unit};

/// Shares are kept in hundredths of a percent.
pub const SHARE: Measure = Measure { unit: Unit::Percent, decimals: 2 };
pub const WHOLE_SHARE: f64 = 10_000.0;

/// The power of ten that a unit of time is of a nanosecond.
pub fn time_exponent(unit: Unit) -> Option<i32> {
    match unit {
        Unit::Seconds => Some(9),
        Unit::Milliseconds => Some(6),
        Unit::Microseconds => Some(3),
        Unit::TenNanoseconds => Some(1),
        Unit::Nanoseconds => Some(0),
        _ => None,
    }
}

pub fn is_counted(unit: Unit) -> bool {
    !matches!(unit, Unit::Bytes | Unit::Percent) && time_exponent(unit).is_none()
}

/// The finer of two measures, with what each side's stored values are multiplied by to be in it.
pub fn common(measures: [Measure; 2]) -> Option<(Measure, [i64; 2])> {
    let units = measures.map(|measure| measure.unit);
    let is_convertible = units[0] == units[1]
        || units.iter().all(|&unit| time_exponent(unit).is_some())
        || units.contains(&Unit::Count) && units.iter().all(|&unit| is_counted(unit));
    let steps =
        measures.map(|measure| time_exponent(measure.unit).unwrap_or(0) - i32::from(measure.decimals));
    let finer = usize::from(steps[1] < steps[0]);
    let [ours, theirs] = steps.map(|step| 10_i64.checked_pow(step.abs_diff(steps[finer])));
    is_convertible.then_some((measures[finer], [ours?, theirs?]))
}

/// What is counted, for the units that have no symbol.
pub fn noun(unit: Unit) -> &'static str {
    match unit {
        Unit::Blocks => "blocks",
        Unit::Instructions => "instructions",
        Unit::Samples => "samples",
        Unit::Calls => "calls",
        _ => "",
    }
}

/// With its leading space, if it takes one. Empty for what is counted.
pub fn symbol(unit: Unit) -> &'static str {
    match unit {
        Unit::Bytes => " B",
        Unit::Percent => "%",
        Unit::Seconds => " s",
        Unit::Milliseconds => " ms",
        Unit::Microseconds => " µs",
        Unit::TenNanoseconds | Unit::Nanoseconds => " ns",
        _ => "",
    }
}
