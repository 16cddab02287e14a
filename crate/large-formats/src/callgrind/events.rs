//! Turns event names into metrics with titles and units.

use model::{Builder, CallGraph, DerivedEvent, Error, Loss, Metric, Result, Unit};

use super::grammar::Event;
use super::header::Producer;
use crate::common::text::words;

/// Every function and edge has a column for each event, so their number needs a bound.
pub const MOST_EVENTS: usize = 256;

const MEANINGS: &[(&str, &str, Unit)] = &[
    ("Ir", "Instructions executed", Unit::Instructions),
    ("Dr", "Data reads", Unit::Count),
    ("Dw", "Data writes", Unit::Count),
    ("I1mr", "L1 instruction misses", Unit::Count),
    ("D1mr", "L1 data read misses", Unit::Count),
    ("D1mw", "L1 data write misses", Unit::Count),
    ("ILmr", "Last-level instruction misses", Unit::Count),
    ("DLmr", "Last-level data read misses", Unit::Count),
    ("DLmw", "Last-level data write misses", Unit::Count),
    ("I2mr", "L2 instruction misses", Unit::Count),
    ("D2mr", "L2 data read misses", Unit::Count),
    ("D2mw", "L2 data write misses", Unit::Count),
    ("ILdmr", "Last-level instruction misses with write-back", Unit::Count),
    ("DLdmr", "Last-level data read misses with write-back", Unit::Count),
    ("DLdmw", "Last-level data write misses with write-back", Unit::Count),
    ("Bc", "Conditional branches", Unit::Count),
    ("Bcm", "Mispredicted conditional branches", Unit::Count),
    ("Bi", "Indirect branches", Unit::Count),
    ("Bim", "Mispredicted indirect branches", Unit::Count),
    ("Ge", "Global bus events", Unit::Count),
    ("AcCost1", "L1 access cost", Unit::Count),
    ("AcCost2", "Last-level access cost", Unit::Count),
    ("SpLoss1", "Bytes loaded into L1 and never used", Unit::Bytes),
    ("SpLoss2", "Bytes loaded into the last level and never used", Unit::Bytes),
    ("sysCount", "System calls", Unit::Calls),
    ("sysTime", "Time in system calls", Unit::Milliseconds),
    ("sysCpuTime", "CPU time in system calls", Unit::Nanoseconds),
    ("Instructions", "Instructions", Unit::Instructions),
    ("Time_(10ns)", "Time", Unit::TenNanoseconds),
    ("Memory_(bytes)", "Memory", Unit::Bytes),
    ("wall_time", "Wall time", Unit::Microseconds),
    ("ns", "Time", Unit::Nanoseconds),
    ("microseconds", "Time", Unit::Microseconds),
    ("hits", "Line hits", Unit::Count),
];

/// Memcheck's bytes that are definitely, indirectly and possibly lost.
const LOSSES: [&str; 3] = ["DB", "IB", "PB"];

/// pprofile's time per hit.
const RATIO: &str = "usphit";

#[derive(Default)]
pub struct Events {
    /// With the producer that first named each.
    recorded: Vec<(String, Producer)>,
    /// The `event:` lines. Those that only give a title have no terms.
    described: Vec<DerivedEvent>,
}

impl Events {
    pub fn is_empty(&self) -> bool {
        self.recorded.is_empty()
    }

    pub fn name(&self, metric: usize) -> &str {
        &self.recorded[metric].0
    }

    /// Reads `events:`, and gives the metric of each column. Parts are matched by event name.
    pub fn declare(
        &mut self,
        value: &[u8],
        by: Producer,
        line: u64,
        out: &mut Builder,
    ) -> Result<Vec<usize>> {
        let mut metrics = Vec::new();
        for name in words(value).map(text) {
            let metric = self.recorded.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
                self.recorded.push((name, by));
                self.recorded.len() - 1
            });
            if metrics.contains(&metric) {
                out.warn(Loss::None, Some(line), "An event is listed twice. Only its first column is shown.");
            }
            metrics.push(metric);
            if metrics.len().max(self.recorded.len()) > MOST_EVENTS {
                return Err(Error::at(line, format!("there are more than {MOST_EVENTS} events, the limit.")));
            }
        }
        if metrics.is_empty() {
            return Err(Error::at(line, "\"events:\" names no event, so nothing says what the costs count."));
        }
        Ok(metrics)
    }

    /// Reads `event:`.
    pub fn describe(&mut self, event: Option<Event>, line: u64, out: &mut Builder) {
        let Some(found) = event else {
            return out.warn(Loss::Data, Some(line), "An \"event:\" line is unreadable and was skipped.");
        };
        let name = text(found.name);
        if self.described.len() < 2 * MOST_EVENTS && self.described.iter().all(|known| known.name != name) {
            self.described.push(DerivedEvent { name: name.clone(), title: String::new(), terms: Vec::new() });
        }
        let Some(event) = self.described.iter_mut().find(|known| known.name == name) else { return };
        if !found.title.is_empty() {
            event.title = text(found.title);
        }
        if !found.terms.is_empty() {
            let term = |&(factor, name): &(u64, &[u8])| (factor.try_into().unwrap_or(i64::MAX), text(name));
            event.terms = found.terms.iter().map(term).collect();
        }
    }

    /// The first event; in a leak report, the worst kind of loss that occurs.
    pub fn default_metric(&self, metrics: &[Metric]) -> usize {
        let is_found = |kind: &str, at: usize| {
            self.recorded[at].1 == Producer::Xtree && metrics[at].name == kind && metrics[at].total != 0
        };
        LOSSES.iter().find_map(|kind| (0..metrics.len()).find(|&at| is_found(kind, at))).unwrap_or(0)
    }

    pub fn finish(&self, graph: &CallGraph, out: &mut Builder) -> (Vec<Metric>, Vec<DerivedEvent>) {
        let mut metrics = Vec::new();
        for (metric, (name, producer)) in self.recorded.iter().enumerate() {
            let (mut title, mut unit) = meaning(name, *producer);
            if let Some(event) = self.described.iter().find(|event| event.name == *name)
                && !event.title.is_empty()
                && name != RATIO
            {
                title = &event.title;
                unit = unit_in(title).unwrap_or(unit);
            }
            let self_costs: Vec<_> = graph.parts.iter().flat_map(|part| part.self_costs_in(metric)).collect();
            metrics.push(Metric::new(name, title, unit, out.total(&self_costs)));
        }
        let mut derived: Vec<_> =
            self.described.iter().filter(|event| !event.terms.is_empty()).cloned().collect();
        for event in derived.iter_mut().filter(|event| event.title.is_empty()) {
            event.title = event.name.clone();
        }
        (metrics, derived)
    }
}

/// The metric for an event that has only a name.
pub fn metric(name: &str, total: i64) -> Metric {
    let (title, unit) = meaning(name, Producer::Other);
    Metric::new(name, title, unit, total)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn meaning(name: &str, producer: Producer) -> (&str, Unit) {
    match (producer, name) {
        (Producer::Xdebug, "Time") | (Producer::Yappi, "Ticks") => ("Time", Unit::Microseconds),
        (Producer::Xdebug, "Memory") => ("Memory", Unit::Bytes),
        (Producer::Xdebug, "Peakmemory") => ("Peak memory", Unit::Bytes),
        (Producer::Stackprof, "Instructions") => ("Samples", Unit::Samples),
        (_, RATIO) => ("Microseconds per hit (a ratio: its sums mean nothing)", Unit::Count),
        _ => match MEANINGS.iter().find(|(known, ..)| *known == name) {
            Some(&(_, title, unit)) => (title, unit),
            None => (name, unit_in(name).unwrap_or_default()),
        },
    }
}

/// Finds the unit in `cpu(ms)`, `sysTime (elapsed ns)` or `Reachable Bytes`. A rate, such as bytes per second, has no unit.
fn unit_in(label: &str) -> Option<Unit> {
    let label = label.to_ascii_lowercase();
    let mut unit = None;
    for word in label.as_bytes().split(|byte| b" _()".contains(byte)) {
        let is_bracketed = label.ends_with(')');
        unit = unit.or(match word {
            b"ns" | b"nanoseconds" => Some(Unit::Nanoseconds),
            b"us" | b"\xc2\xb5s" | b"microseconds" => Some(Unit::Microseconds),
            b"ms" | b"milliseconds" => Some(Unit::Milliseconds),
            b"s" if is_bracketed => Some(Unit::Seconds),
            b"seconds" => Some(Unit::Seconds),
            b"b" if is_bracketed => Some(Unit::Bytes),
            b"bytes" => Some(Unit::Bytes),
            b"samples" => Some(Unit::Samples),
            b"blocks" if !label.contains("basic") => Some(Unit::Blocks),
            _ => None,
        });
        // "per second" and "10 ns" are not the unit that they name.
        if word == b"per" || word.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
    }
    unit
}
