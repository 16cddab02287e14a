//! What grows, what spikes and what merely stays.

use model::{Document, FunctionId, Result, Snapshots, order};
use query::{Rewriter, Scope, Site, sites};

use super::history::{History, Point, Shape, Timeline, Trend};
use super::words::{chain, is_at_least, name, share, size};
use super::{Finding, Link, holders, limits};

/// Sites are looked at in order of size. Massif's default threshold lets about this many through.
const MOST_SITES: usize = 200;
const LEAST_BYTES: i64 = 1024;

/// What is told first, so that one kind does not crowd out the others.
const TURNS: [Option<Trend>; 10] = {
    let [growth, spike, plateau] = [Some(Trend::Growth), Some(Trend::Spike), Some(Trend::Plateau)];
    // `None` is the turn of the recording's limits.
    [growth, growth, spike, None, growth, plateau, Some(Trend::Sawtooth), growth, spike, plateau]
};

/// A shape, and the function that has it; none for the whole heap.
type Shaped = (Option<FunctionId>, Shape);

pub fn findings(document: &Document, scope: &Scope, heap: &Snapshots) -> Result<Vec<Finding>> {
    let timeline = Timeline::new(heap);
    let sites = sites(document, scope)?;
    let mut shapes = notable_shapes(&sites, &timeline, scope.filter.rules.is_empty());
    let mut limits = limits::findings(document, heap, &sites).into_iter();
    let grows = shapes.iter().any(|(_, shape)| shape.trend == Trend::Growth);
    let rewriter = grows.then(|| Rewriter::new(document, scope)).transpose()?;
    let teller = Teller { document, scope, heap, timeline: &timeline, rewriter };
    let mut findings = Vec::new();
    for turn in TURNS {
        match shapes.iter().position(|(_, shape)| Some(shape.trend) == turn) {
            _ if findings.len() == super::MOST_FINDINGS => break,
            Some(found) => findings.push(teller.tell(&shapes.remove(found))),
            None if turn.is_none() => findings.extend(limits.next()),
            None => {}
        }
    }
    if let Some(peak) = teller.peak(&sites)
        && !findings.iter().any(|finding| finding.function == peak.function)
    {
        // It is the answer when nothing grows or spikes.
        let urgent = findings.iter().take_while(|it| matches!(it.kind, "growth" | "spike")).count();
        findings.insert(if grows { findings.len() } else { urgent }, peak);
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

/// Largest first.
fn notable_shapes(sites: &[Site], timeline: &Timeline, is_unfiltered: bool) -> Vec<Shaped> {
    let mut shapes = Vec::new();
    let mut grows_unnamed = false;
    for site in sites.iter().take(MOST_SITES) {
        let Some(shape) = History::of_site(site, timeline).shape() else { continue };
        let is_share =
            |percent| is_at_least(shape.at.bytes, percent, timeline.snapshots[shape.at.index].heap);
        let is_notable = match shape.trend {
            Trend::Growth => true,
            Trend::Spike => is_share(20) && is_at_least(shape.at.bytes, 10, sites[0].largest),
            Trend::Plateau | Trend::Sawtooth => {
                is_share(10) && is_at_least(shape.at.bytes, 2, sites[0].largest)
            }
        };
        if site.function.is_placeholder() {
            grows_unnamed |= shape.trend == Trend::Growth && is_share(10);
        } else if is_notable && shape.at.bytes >= LEAST_BYTES {
            shapes.push((Some(site.function), shape));
        }
    }
    order::sort_by(&mut shapes, |a, b| b.1.at.bytes.cmp(&a.1.at.bytes));
    let detailed = timeline.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    let lacks_names =
        detailed < limits::ENOUGH_DETAILED || sites.iter().all(|it| it.function.is_placeholder());
    if is_unfiltered
        && timeline.snapshots.len() >= 10
        && let Some(whole) = History::of_whole_heap(timeline).shape()
        && (lacks_names || grows_unnamed && whole.trend == Trend::Growth)
        && whole.at.bytes >= LEAST_BYTES
        && !shapes.iter().any(|(_, shape)| shape.trend == whole.trend)
    {
        shapes.extend(with_owner(whole, sites, timeline));
    }
    shapes
}

/// A growth of the whole heap is that of a site if the site holds nearly all of it late in the run.
fn with_owner(whole: Shape, sites: &[Site], timeline: &Timeline) -> Option<Shaped> {
    let snapshots = timeline.snapshots;
    if whole.trend != Trend::Growth {
        return Some((None, whole));
    }
    // Every short program builds up its data and then frees it. Totals alone cannot tell more.
    if snapshots[snapshots.len() - 1].heap < whole.at.bytes / 2 {
        return None;
    }
    let owned = snapshots.iter().rposition(|snapshot| snapshot.is_detailed()).and_then(|index| {
        let is_owner = |site: &&Site| {
            let (bytes, heap) = (site.bytes_at(index), snapshots[index].heap);
            !site.function.is_placeholder()
                && is_at_least(bytes, 90, heap)
                && is_at_least(bytes, 65, whole.at.bytes)
        };
        let site = sites.iter().find(is_owner)?;
        let at = Point { index, bytes: site.bytes_at(index) };
        Some((Some(site.function), Shape { trend: Trend::Growth, at, during: 0..=index }))
    });
    owned.or(Some((None, whole)))
}

struct Teller<'a> {
    document: &'a Document,
    scope: &'a Scope,
    heap: &'a Snapshots,
    timeline: &'a Timeline<'a>,
    /// Only a growth needs it.
    rewriter: Option<Rewriter<'a>>,
}

impl Teller<'_> {
    fn tell(&self, (function, shape): &Shaped) -> Finding {
        let symbols = &self.document.symbols;
        let who = function.map_or_else(|| "The heap".to_owned(), |function| name(function, symbols));
        let (index, bytes) = (shape.at.index, size(shape.at.bytes));
        let total = self.heap.snapshots[index].heap;
        let of = |whole| function.map_or_else(String::new, |_| share(shape.at.bytes, total, whole));
        let moment = self.moment(index);
        let text = match shape.trend {
            Trend::Growth => {
                format!(
                    "{who} keeps growing: {bytes} at {moment}{}.{}",
                    of("the heap"),
                    self.remarks(*function, shape)
                )
            }
            Trend::Spike => format!("{who} spikes: {bytes} at {moment}{}, freed afterwards.", of("the heap")),
            Trend::Plateau => {
                let time =
                    self.timeline.elapsed(*shape.during.end()) - self.timeline.elapsed(*shape.during.start());
                let share = of(&format!("the heap at {moment}"));
                format!(
                    "{who} levels off at {bytes}{share}, and stays there for {}% of the run.",
                    (time * 100.0) as u8
                )
            }
            Trend::Sawtooth => {
                format!("{who} fills and empties repeatedly, reaching {bytes} at {moment}{}.", of("the heap"))
            }
        };
        self.finding(shape.trend.name(), text, *function, index)
    }

    fn finding(
        &self,
        kind: &'static str,
        text: String,
        function: Option<FunctionId>,
        index: usize,
    ) -> Finding {
        let finding = Finding::new(kind, text, Link { snapshot: Some(index as u32), ..Link::to("heap") });
        match function {
            Some(function) => finding.about(function, &self.document.symbols),
            None => finding,
        }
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

    /// Who holds a growth, and whether it outlives the program's work.
    fn remarks(&self, function: Option<FunctionId>, shape: &Shape) -> String {
        let mut remarks = String::new();
        if let (Some(function), Some(rewriter)) = (function, &self.rewriter) {
            let symbols = &self.document.symbols;
            let holders =
                holders::of_growth(function, &shape.during, self.heap, rewriter, symbols, self.scope);
            if !holders.callers.is_empty() {
                let how_much = if holders.hold_all { "It" } else { "Most of it" };
                remarks = format!(" {how_much} comes through {}.", chain(&holders.callers, symbols));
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
        (bytes > 0 && is_at_least(bytes, 10, total)).then(|| {
            let (who, moment) = (name(site.function, &self.document.symbols), self.moment(index));
            let text = format!(
                "{who} holds the most at {moment}: {}{}.",
                size(bytes),
                share(bytes, total, "the heap")
            );
            self.finding("peak", text, Some(site.function), index)
        })
    }
}
