//! What grows, what spikes and what merely stays.

use model::{Document, FunctionId, Result, Snapshots, sum};
use query::history::{Shape, Shaped, Timeline, Trend, growth_callers, notable_shapes};
use query::{Rewriter, Scope, Site, is_at_least, sites};

use super::finding::MOST_FINDINGS;
use super::phrase::{chain, name, share, size};
use super::{Finding, Link, limits};

/// The order of the findings, so that one kind does not crowd out the others.
const TURNS: [Option<Trend>; 10] = {
    let [growth, spike, plateau] = [Some(Trend::Growth), Some(Trend::Spike), Some(Trend::Plateau)];
    // `None` is the turn of the recording's limits.
    [growth, growth, spike, None, growth, plateau, Some(Trend::Sawtooth), growth, spike, plateau]
};

pub fn findings(document: &Document, scope: &Scope, heap: &Snapshots) -> Result<Vec<Finding>> {
    let timeline = Timeline::new(heap);
    let sites = sites(document, scope)?;
    // The shape of the whole heap says nothing of a program that has less than its runtime.
    let chore = sites
        .iter()
        .find(|site| site.function.is_chore() && site.largest > heap.snapshots[heap.peak()].heap / 2);
    let mut shapes = notable_shapes(&sites, &timeline, scope.filter.rules.is_empty() && chore.is_none());
    let mut limits = limits::findings(heap, &sites).into_iter();
    let grows = shapes.iter().any(|(_, shape)| shape.trend == Trend::Growth);
    let rewriter = grows.then(|| Rewriter::new(document, scope)).transpose()?;
    let writer = HeapFindings { document, scope, heap, timeline: &timeline, rewriter };
    let mut findings = Vec::new();
    for turn in TURNS {
        match shapes.iter().position(|(_, shape)| Some(shape.trend) == turn) {
            _ if findings.len() == MOST_FINDINGS => break,
            Some(found) => findings.push(writer.of_shape(&shapes.remove(found))),
            None if turn.is_none() => findings.extend(limits.next()),
            None => {}
        }
    }
    if let Some(peak) = writer.peak(&sites)
        && !findings.iter().any(|finding| finding.function == peak.function)
    {
        // The peak goes last if something grows, and else right after the spikes.
        let urgent = findings.iter().take_while(|it| matches!(it.kind, "growth" | "spike")).count();
        findings.insert(if grows { findings.len() } else { urgent }, peak);
    }
    if let Some(chore) = chore.filter(|_| findings.iter().all(|finding| finding.kind == "limits")) {
        let name = document.symbols.name(chore.function).trim_matches(['(', ')']);
        let text = format!("Nothing stands out: most of the heap, {}, is the {name}.", size(chore.largest));
        findings.insert(0, Finding::new("none", text, Link::to("heap")));
    }
    findings.extend(limits);
    if findings.is_empty() {
        let text = match heap.snapshots.iter().map(|snapshot| snapshot.heap).max() {
            Some(most @ 1..) => format!(
                "Nothing stands out: no site keeps growing or spikes, and the heap holds at most {}.",
                size(most)
            ),
            _ => "Nothing stands out: the heap is empty in every snapshot.".to_owned(),
        };
        findings.push(Finding::new("none", text, Link::to("heap")));
    }
    Ok(findings)
}

struct HeapFindings<'a> {
    document: &'a Document,
    scope: &'a Scope,
    heap: &'a Snapshots,
    timeline: &'a Timeline<'a>,
    /// Only a growth needs it.
    rewriter: Option<Rewriter<'a>>,
}

impl HeapFindings<'_> {
    fn of_shape(&self, (function, shape): &Shaped) -> Finding {
        let symbols = &self.document.symbols;
        let who = function.map_or_else(|| "The heap".to_owned(), |function| name(function, symbols));
        let (index, bytes) = (shape.at.index, size(shape.at.bytes));
        let total = self.heap.snapshots[index].heap;
        let of = |whole| function.map_or_else(String::new, |_| share(shape.at.bytes, total, whole));
        let moment = self.moment(index);
        let reached = format!("{bytes} at {moment}{}", of("the heap"));
        let text = match shape.trend {
            Trend::Growth => format!("{who} keeps growing: {reached}.{}", self.remarks(*function, shape)),
            Trend::Spike => format!("{who} spikes: {reached}, freed afterwards."),
            Trend::Plateau => {
                let [start, end] =
                    [shape.during.start(), shape.during.end()].map(|&at| self.timeline.elapsed(at));
                let (share, percent) = (of(&format!("the heap at {moment}")), ((end - start) * 100.0) as u8);
                format!("{who} levels off at {bytes}{share}, and stays there for {percent}% of the run.")
            }
            Trend::Sawtooth => format!("{who} fills and empties repeatedly, reaching {reached}."),
        };
        let finding = Finding::new(shape.trend.name(), text, self.link(index));
        match *function {
            Some(function) => finding.about(function, symbols),
            None => finding,
        }
    }

    fn link(&self, snapshot: usize) -> Link {
        Link { snapshot: Some(snapshot as u32), ..Link::within("heap", self.scope) }
    }

    fn moment(&self, index: usize) -> String {
        let snapshots = &self.heap.snapshots;
        if self.heap.marked_peak == Some(index) {
            "the peak".to_owned()
        } else if index + 1 == snapshots.len() {
            "the end".to_owned()
        } else if snapshots.iter().rposition(|snapshot| snapshot.is_detailed()) == Some(index) {
            "the last detailed snapshot".to_owned()
        } else {
            format!("snapshot {}", snapshots[index].number)
        }
    }

    /// Which callers cause a growth, and whether it outlives the program's work.
    fn remarks(&self, function: Option<FunctionId>, shape: &Shape) -> String {
        let mut remarks = String::new();
        if let (Some(function), Some(rewriter)) = (function, &self.rewriter) {
            let symbols = &self.document.symbols;
            let found = growth_callers(function, &shape.during, self.heap, rewriter, symbols);
            if !found.callers.is_empty() {
                let how_much = if found.explain_all { "It" } else { "Most of it" };
                remarks = format!(" {how_much} comes through {}.", chain(&found.callers, symbols));
            }
        }
        if self.heap.snapshots.last().is_some_and(|last| last.heap < shape.at.bytes / 2) {
            remarks += " Most is freed before the program exits.";
        }
        remarks
    }

    fn peak(&self, sites: &[Site]) -> Option<Finding> {
        let index = self.heap.peak();
        let named = sites.iter().filter(|site| !site.function.is_placeholder());
        let site = named.rev().max_by_key(|site| site.bytes_at(index))?;
        let (bytes, total) = (site.bytes_at(index), self.heap.snapshots[index].heap);
        let chores =
            sum(sites.iter().filter(|site| site.function.is_chore()).map(|site| site.bytes_at(index)));
        (bytes > 0 && is_at_least(bytes, 5, total) && is_at_least(bytes, 10, total.saturating_sub(chores)))
            .then(|| {
                let (symbols, share) = (&self.document.symbols, share(bytes, total, "the heap"));
                let (who, moment) = (name(site.function, symbols), self.moment(index));
                let text = format!("{who} holds the most at {moment}: {}{share}.", size(bytes));
                Finding::new("peak", text, self.link(index)).about(site.function, symbols)
            })
    }
}
