//! The metrics of a profile's sample types.

use model::{Metric, Unit};

use super::names::Names;

/// Each takes a column as long as the samples.
pub const MOST_METRICS: usize = 64;

const TITLES: [(&str, &str); 8] = [
    ("samples", "Samples"),
    ("cpu", "CPU time"),
    ("alloc_objects", "Objects allocated"),
    ("alloc_space", "Bytes allocated"),
    ("inuse_objects", "Objects in use"),
    ("inuse_space", "Bytes in use"),
    ("contentions", "Contentions"),
    ("delay", "Delay"),
];

/// The spellings that pprof converts, each with our unit and how many of those it is.
const UNITS: [(&[&str], Unit, i64); 12] = [
    (&["b", "byte"], Unit::Bytes, 1),
    (&["kb", "kbyte", "kilobyte"], Unit::Bytes, 1 << 10),
    (&["mb", "mbyte", "megabyte"], Unit::Bytes, 1 << 20),
    (&["gb", "gbyte", "gigabyte"], Unit::Bytes, 1 << 30),
    (&["tb", "tbyte", "terabyte"], Unit::Bytes, 1 << 40),
    (&["pb", "pbyte", "petabyte"], Unit::Bytes, 1 << 50),
    (&["ns", "nanosecond"], Unit::Nanoseconds, 1),
    (&["us", "μs", "µs", "microsecond"], Unit::Microseconds, 1),
    (&["ms", "millisecond"], Unit::Milliseconds, 1),
    (&["s", "sec", "second"], Unit::Seconds, 1),
    (&["hr", "hour"], Unit::Seconds, 3600),
    (&["", "count", "sample"], Unit::Count, 1),
];

/// The metrics, and what the values of each are multiplied by.
pub fn metrics(names: &Names) -> (Vec<Metric>, Vec<i64>) {
    let (mut metrics, mut factors) = (Vec::<Metric>::new(), Vec::new());
    for (at, kind) in names.profile.sample_types.iter().enumerate().take(MOST_METRICS) {
        let (mut name, unit) = (names.text(kind.name), names.text(kind.unit));
        if name.is_empty() || metrics.iter().any(|metric| metric.name == name) {
            name = format!("{}_{}", if name.is_empty() { "value" } else { &name }, at + 1);
        }
        let written = unit.to_lowercase();
        let singular = written.strip_suffix('s').filter(|stem| !stem.is_empty()).unwrap_or(&written);
        let known = UNITS.iter().find(|it| it.0.contains(&written.as_str()) || it.0.contains(&singular));
        let title = match (TITLES.iter().find(|title| title.0 == name), known) {
            (_, None) => format!("{name} in {unit}"),
            (Some(title), _) => title.1.to_owned(),
            (None, _) => name.clone(),
        };
        let (unit, factor) = match known {
            Some((_, Unit::Count, _)) if name == "samples" => (Unit::Samples, 1),
            Some(&(_, unit, factor)) => (unit, factor),
            None => (Unit::Count, 1),
        };
        metrics.push(Metric::new(name, title, unit, 0));
        factors.push(factor);
    }
    (metrics, factors)
}

/// The file's choice, or else the last. After a garbage collection nothing may be in use, so a metric without
/// values gives way to the last that has some, in the same unit if there is one.
pub fn default_metric(metrics: &[Metric], values: &[Vec<i64>], wanted: &str) -> usize {
    let wanted = metrics.iter().position(|metric| metric.name == wanted).unwrap_or(metrics.len() - 1);
    let with_values = (0..metrics.len()).filter(|&at| values[at].iter().any(|&value| value != 0));
    with_values
        .max_by_key(|&at| (at == wanted, metrics[at].measure == metrics[wanted].measure))
        .unwrap_or(wanted)
}
