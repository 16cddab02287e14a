//! The figures in the page's header.

use model::{Contention, Section, Shape, Snapshot, Snapshots, Threads, Unit, sum};
use query::compare::{Change, Comparison, heap_at_end};
use query::{Formula, Scope, attempts, weigh};
use serde::Serialize;

use crate::text::{self, ChangeText};

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Fact {
    pub label: String,
    pub value: String,
    pub help: String,
}

pub(crate) fn fact(label: &str, value: String, help: &str) -> Fact {
    Fact { label: label.to_owned(), value, help: help.to_owned() }
}

pub fn total_facts(section: &Section, formula: &Formula, scope: &Scope) -> Vec<Fact> {
    let part = match &section.shape {
        Shape::CallGraph(graph) => {
            scope.part.map(|part| graph.selected(Some(part as usize))).filter(|it| !it.is_empty())
        }
        _ => None,
    };
    let total_of = |formula: &Formula| match part {
        Some(parts) => {
            weigh(&formula.terms, |metric| sum(parts.iter().flat_map(|it| it.self_costs_in(metric))))
        }
        None => formula.metric.total,
    };
    let (metric, total) = (&formula.metric, total_of(formula));
    let term = |&(factor, index): &(i64, usize)| match factor {
        1 => section.metrics[index].name.clone(),
        _ => format!("{factor} × {}", section.metrics[index].name),
    };
    let terms = formula.terms.iter().map(term).collect::<Vec<_>>().join(" + ");
    let label = if part.is_some() { "Total of this part" } else { "Total" };
    let help = format!("{} ({terms}): {}", metric.title, text::exact(total, metric.measure));
    let mut facts = vec![fact(label, text::with_unit(total, metric.measure), &help)];
    if let Some(attempts) = attempts(section, &metric.name)
        && let Some(value) = text::percent(total, total_of(&attempts))
    {
        let help = format!("Of {} {}.", text::grouped(total_of(&attempts)), attempts.metric.title);
        facts.push(Fact { label: format!("Of all {}", attempts.metric.title), value, help });
    }
    if section.suppressed > 0 {
        facts.push(fact(
            "Suppressed",
            text::size(section.suppressed),
            "Suppressions hide it, so it is in no metric.",
        ));
    }
    facts.extend(section.threads.iter().flat_map(thread_facts));
    if section.contention.as_ref().is_some_and(Contention::has_estimates) {
        let help = "The report splits a line's counts in rounded percentages. Counts by line are exact.";
        facts.push(fact("Counts by function", "Estimated".to_owned(), help));
    }
    facts
}

fn thread_facts(threads: &Threads) -> impl Iterator<Item = Fact> {
    let duration = threads.end().map(|end| {
        let help =
            format!("From the first event to the last: {}.", text::exact(end, Unit::Nanoseconds.into()));
        fact("Duration", text::readable(end, Unit::Nanoseconds.into()), &help)
    });
    let count = text::grouped(threads.list.len() as i64);
    let calls = threads.trace().map(|trace| {
        let calls = trace.tracks.iter().map(|track| track.start.len() as i64).sum();
        fact("Calls", text::grouped(calls), "Every call of every thread.")
    });
    let count = fact("Threads", count, "The total is the sum over all threads.");
    [duration, Some(count), calls].into_iter().flatten()
}

pub fn heap_facts(heap: &Snapshots) -> Vec<Fact> {
    let size = |label: &str, bytes, snapshot: &Snapshot, remark: &str| {
        let [useful, extra, stacks] = [snapshot.heap, snapshot.extra, snapshot.stacks]
            .map(|bytes| text::exact(bytes, Unit::Bytes.into()));
        let parts = format!("{useful} heap, {extra} overhead, {stacks} stacks");
        fact(label, text::size(bytes), &format!("Snapshot {}: {parts}.{remark}", snapshot.number))
    };
    let (peak, largest) = (&heap.snapshots[heap.peak()], &heap.snapshots[heap.largest()]);
    let remark = match largest.heap > peak.heap {
        true => {
            format!(" Massif marks a peak only when memory is freed, and marked snapshot {}.", peak.number)
        }
        false => String::new(),
    };
    let most = if largest.heap > peak.heap { largest } else { peak };
    let mut facts = vec![size("Peak heap", most.heap, most, &remark)];
    let end = &heap.snapshots[heap.end()];
    let label = if heap.is_excerpt() { "Heap at end of excerpt" } else { "Heap at end" };
    facts.push(size(label, end.heap, end, " It is the last before the teardown."));
    let detailed = heap.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    let [all, detailed] = [heap.snapshots.len(), detailed].map(|count| text::grouped(count as i64));
    let help = "Only a detailed snapshot records who allocated. Massif takes more with --detailed-freq=1.";
    facts.push(fact("Snapshots", format!("{all} ({detailed} detailed)"), help));
    facts
}

pub fn compared_facts(comparison: &Comparison) -> Vec<Fact> {
    let (total, measure, heaps) = (comparison.absolute_total(), comparison.absolute.0, comparison.heaps());
    let title = text::printable(&comparison.sides[1].formula.metric.title);
    let fact =
        |label, value, stored| fact(label, value, &format!("{title}: {}", text::exact(stored, measure)));
    let [before, after] = if heaps.is_ok() { ["Peak before", "Peak after"] } else { ["Before", "After"] };
    let mut facts = vec![
        fact(before, text::with_unit(total.before, measure), total.before),
        fact(after, text::with_unit(total.after, measure), total.after),
        fact("Change", total.summary(measure), total.delta()),
    ];
    if let (Ok(heaps), false) = (heaps, comparison.is_filtered()) {
        let end = Change::from(heaps.map(heap_at_end));
        facts.push(fact("Heap at end", end.phrase(measure), end.delta()));
    }
    facts
}
