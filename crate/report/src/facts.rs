//! The figures in the page's header.

use model::{Contention, Section, Shape, Snapshot, Snapshots, Threads, Unit, sum};
use query::{Formula, Scope, attempts, weigh};
use serde::Serialize;

use crate::text;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Fact {
    pub label: String,
    pub value: String,
    pub help: String,
}

pub fn total_facts(section: &Section, formula: &Formula, scope: &Scope) -> Vec<Fact> {
    let part = match &section.shape {
        Shape::CallGraph(graph) => scope.part.and_then(|part| graph.parts.get(part as usize)),
        _ => None,
    };
    let total_of = |formula: &Formula| match part {
        Some(part) => weigh(&formula.terms, |metric| sum(part.self_costs_in(metric))),
        None => formula.metric.total,
    };
    let (metric, total) = (&formula.metric, total_of(formula));
    let term = |&(factor, index): &(i64, usize)| {
        format!(
            "{}{}",
            if factor == 1 { String::new() } else { format!("{factor} × ") },
            section.metrics[index].name
        )
    };
    let mut facts = vec![Fact {
        label: if part.is_some() { "Total of this part" } else { "Total" }.to_owned(),
        value: text::with_unit(total, metric.measure),
        help: format!(
            "{} ({}): {}",
            metric.title,
            formula.terms.iter().map(term).collect::<Vec<_>>().join(" + "),
            text::exact(total, metric.measure)
        ),
    }];
    if let Some(attempts) = attempts(section, &metric.name)
        && let Some(value) = text::percent(total, total_of(&attempts))
    {
        let help = format!("Of {} {}.", text::grouped(total_of(&attempts)), attempts.metric.title);
        facts.push(Fact { label: format!("Of all {}", attempts.metric.title), value, help });
    }
    facts.extend(section.threads.iter().flat_map(thread_facts));
    if section.contention.as_ref().is_some_and(Contention::has_estimates) {
        facts.push(Fact {
            label: "Counts by function".to_owned(),
            value: "Estimated".to_owned(),
            help: "The report splits a line's counts in rounded percentages. Counts by line are exact."
                .to_owned(),
        });
    }
    facts
}

fn thread_facts(threads: &Threads) -> impl Iterator<Item = Fact> {
    let fact = |label: &str, value, help| Fact { label: label.to_owned(), value, help };
    let duration = threads.end().map(|end| {
        let help =
            format!("From the first event to the last: {}.", text::exact(end, Unit::Nanoseconds.into()));
        fact("Duration", text::readable(end, Unit::Nanoseconds.into()), help)
    });
    let count = text::grouped(threads.list.len() as i64);
    let calls = threads.trace().map(|trace| {
        let calls = trace.tracks.iter().map(|track| track.start.len() as i64).sum();
        fact("Calls", text::grouped(calls), "Every call of every thread.".to_owned())
    });
    [duration, Some(fact("Threads", count, "The total is the sum over all threads.".to_owned())), calls]
        .into_iter()
        .flatten()
}

pub fn heap_facts(heap: &Snapshots) -> Vec<Fact> {
    let size = |label: &str, bytes, snapshot: &Snapshot, remark: &str| {
        let [useful, extra, stacks] = [snapshot.heap, snapshot.extra, snapshot.stacks]
            .map(|bytes| text::exact(bytes, Unit::Bytes.into()));
        Fact {
            label: label.to_owned(),
            value: text::readable(bytes, Unit::Bytes.into()),
            help: format!(
                "Snapshot {}: {useful} heap, {extra} overhead, {stacks} stacks.{remark}",
                snapshot.number
            ),
        }
    };
    let (peak, largest) = (&heap.snapshots[heap.peak()], &heap.snapshots[heap.largest()]);
    let mut facts = vec![size("Peak heap", peak.heap, peak, "")];
    if peak.total() != peak.heap {
        facts.push(size(
            if peak.stacks > 0 { "With stacks" } else { "With overhead" },
            peak.total(),
            peak,
            "",
        ));
    }
    if largest.total() > peak.total() {
        let remark = " Massif marks a peak only when memory is freed, so the peak can be below the maximum.";
        facts.push(size("True maximum", largest.total(), largest, remark));
    }
    let last = &heap.snapshots[heap.snapshots.len() - 1];
    facts.push(size("Heap at end", last.heap, last, ""));
    let detailed = heap.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    facts.push(Fact {
        label: "Snapshots".to_owned(),
        value: format!(
            "{} ({} detailed)",
            text::grouped(heap.snapshots.len() as i64),
            text::grouped(detailed as i64)
        ),
        help: "Only a detailed snapshot records who allocated. Record more with --detailed-freq=1."
            .to_owned(),
    });
    facts
}
