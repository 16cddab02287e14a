//! What grows, what spikes and what merely stays.

use model::{Document, FunctionId, Result, Snapshots, order, sum};
use query::history::{HeapShape, Histories, Shaped, main_chore, notable_shapes};
use query::route::Router;
use query::{Analysis, Scope, is_at_least, is_nameless};

use super::finding::{ADD_BINARY, Priority, ranked_as};
use super::leaks::{self, Verdict};
use super::phrase::{name, share, size};
use super::route::{RouteWriter, Shows};
use super::sentence::{Sentence, say};
use super::shares::HEAVY;
use super::{Finding, Kind, Link, limits};
use crate::text::words;

/// So many findings on shapes come before the one on temporary blocks.
const LEADING_SHAPES: usize = 3;
/// A growth that stops before this share of the run is told with its end.
const STILL_GROWING: f64 = 0.75;

pub fn findings(document: &Document, scope: &Scope, heap: &Snapshots) -> Result<Vec<Finding>> {
    let histories = Histories::new(document, scope)?;
    let shapes = notable_shapes(&histories, heap);
    let grows = shapes.iter().any(|it| it.episode.shape == HeapShape::Growth);
    let writer = HeapFindings { document, scope, heap, histories: &histories };
    let (mut findings, mut untold) = (Vec::new(), shapes.clone());
    while !untold.is_empty() {
        findings.push(writer.of_shape(&untold.remove(0), &mut untold)?);
    }
    // A proven leak goes first.
    order::sort_by(&mut findings, |a, b| (a.kind != Kind::Leak).cmp(&(b.kind != Kind::Leak)));
    let urgent =
        findings.iter().take_while(|it| matches!(it.kind, Kind::Leak | Kind::Growth | Kind::Spike)).count();
    let peak = writer.peak(&shapes)?;
    // The peak goes last if something grows, and else right after the spikes.
    let place = if grows { findings.len() } else { urgent };
    findings.splice(place..place, peak);
    let limits = limits::findings(document, heap, &histories, &shapes);
    let place = findings.len().min(LEADING_SHAPES);
    findings.splice(place..place, leaks::temporary(document, scope)?);
    if findings.is_empty() {
        findings.extend(writer.nothing(limits.is_empty()));
    }
    if let Some((unnamed, is_most)) = writer.unnamed() {
        // An address is worth a sentence only where it grows or spikes.
        findings.retain(|it| {
            matches!(it.kind, Kind::Growth | Kind::Spike) || !it.function.as_deref().is_some_and(is_nameless)
        });
        findings.insert(if is_most { 0 } else { findings.len().min(2) }, unnamed);
    }
    findings.extend(ranked_as(Priority::Needed, 2, limits));
    Ok(findings)
}

struct HeapFindings<'a> {
    document: &'a Document,
    scope: &'a Scope,
    heap: &'a Snapshots,
    histories: &'a Histories,
}

impl HeapFindings<'_> {
    fn analysis(&self, snapshot: usize) -> Result<Analysis> {
        Analysis::new(
            self.document,
            &Scope { snapshot: Some(snapshot as u32), metric: None, ..self.scope.clone() },
        )
    }

    /// Ends the sentence on a site with its route. A growth has that of what it gained `since`, so that a caller which
    /// holds much and adds nothing is not blamed. The sites that have the same cause are taken out of `alike`.
    fn routed(
        &self,
        (kind, text, remark): (Kind, Sentence, Sentence),
        site: usize,
        (since, at): (Option<usize>, usize),
        alike: &mut Vec<usize>,
    ) -> Result<Finding> {
        let (symbols, function) = (&self.document.symbols, |site: usize| self.histories.sites[site].function);
        let (earlier, later) = (since.map(|since| self.analysis(since)).transpose()?, self.analysis(at)?);
        let router =
            Router::between(self.document, [earlier.as_ref(), Some(&later)].map(|it| Some((it?, 1.0))));
        let mut route = router.route(function(site));
        alike.retain(|&other| !route.absorbs_sibling(&router.route(function(other)), symbols));
        let writer = RouteWriter::new(&later, symbols, since.map_or(Shows::Amount, |_| Shows::Growth));
        let route = route.shortened(symbols);
        let text = say!("{}{}.{}{}", text, writer.lines(&route), writer.callers(&route), remark);
        Ok(writer.attach(&route, Finding::new(kind, text, self.link(at)).about(function(site), symbols)))
    }

    /// Takes the sites that it tells of too out of `untold`.
    fn of_shape(&self, shaped: &Shaped, untold: &mut Vec<Shaped>) -> Result<Finding> {
        let (symbols, &Shaped { site, episode, bytes }) = (&self.document.symbols, shaped);
        let function = site.map(|site| self.histories.sites[site].function);
        let who = function.map_or_else(|| say!("The heap"), |function| name(function, symbols));
        let of_heap = function.map_or_else(Sentence::default, |_| {
            share(bytes, self.histories.totals[episode.at] as i64, "the heap")
        });
        let reached = say!("{} at {}{}", size(bytes), self.moment(episode.at), of_heap);
        let grows = episode.shape == HeapShape::Growth;
        let verdict = function.and_then(|site| self.verdict(site, bytes, grows));
        // A site that frees again leaks as a whole only if most of it is lost.
        let leaks = matches!(verdict, Some(Verdict::Leaks(lost)) if grows || episode.shape == HeapShape::Plateau || lost >= bytes / 2);
        let text = match episode.shape {
            _ if leaks => say!("{} leaks: {}", who, reached),
            _ if let Some(Verdict::Reachable) = verdict => {
                say!("{} grows, but is still reachable at exit: {}", who, reached)
            }
            // From then on, the program only computes or builds a temporary.
            HeapShape::Growth if self.heap.elapsed(episode.until) < STILL_GROWING => {
                say!(
                    "{} grows until {}, and keeps it: {}{}",
                    who,
                    self.time(episode.until),
                    size(bytes),
                    of_heap
                )
            }
            HeapShape::Growth => say!("{} keeps growing: {}", who, reached),
            HeapShape::Spike if self.histories.bounds(site, self.histories.end).least >= bytes / 2 => {
                say!("{} spikes: {}, freed as the program exits", who, reached)
            }
            HeapShape::Spike => say!("{} spikes: {}, freed afterwards", who, reached),
            HeapShape::Plateau => {
                say!("{} levels off at {}{}, by {}", who, size(bytes), of_heap, self.time(episode.since))
            }
            HeapShape::Sawtooth => say!("{} fills and empties repeatedly, reaching {}", who, reached),
        };
        let remark = match verdict {
            Some(Verdict::Leaks(lost)) => say!(" Memcheck finds {} lost.", size(lost)),
            Some(Verdict::Remark(remark)) => say!(" {}", remark),
            _ if grows && self.heap.snapshots[self.heap.snapshots.len() - 1].heap < bytes / 2 => {
                say!(" Most is freed before the program exits.")
            }
            _ => say!(""),
        };
        let kind = match episode.shape {
            HeapShape::Growth => Kind::Growth,
            _ if leaks => Kind::Leak,
            HeapShape::Spike => Kind::Spike,
            HeapShape::Plateau => Kind::Plateau,
            HeapShape::Sawtooth => Kind::Sawtooth,
        };
        let Some(site) = site else {
            return Ok(Finding::new(kind, say!("{}.{}", text, remark), self.link(episode.at)));
        };
        // Memcheck has a verdict for each site.
        let is_alike =
            |other: &Shaped| other.episode.shape == episode.shape && self.heap.leak_check.is_none();
        let mut alike: Vec<_> = untold.iter().filter(|it| is_alike(it)).filter_map(|it| it.site).collect();
        let finding =
            self.routed((kind, text, remark), site, (grows.then_some(episode.since), episode.at), &mut alike);
        untold.retain(|other| !is_alike(other) || other.site.is_none_or(|site| alike.contains(&site)));
        finding
    }

    /// Memcheck's word on a site. That it is not lost is news only of one that `grows`.
    fn verdict(&self, site: FunctionId, bytes: i64, grows: bool) -> Option<Verdict> {
        let verdict = leaks::verdict(self.document, self.scope, self.heap.leak_check?, (site, bytes)).ok()?;
        (grows || matches!(verdict, Verdict::Leaks(_))).then_some(verdict)
    }

    fn link(&self, snapshot: usize) -> Link {
        Link { snapshot: Some(snapshot as u32), ..Link::within("heap", self.scope) }
    }

    /// The snapshots are not all of the run, so neither its peak nor its end is known.
    fn is_partial(&self) -> bool {
        self.heap.is_excerpt() || self.document.truncated
    }

    fn time(&self, index: usize) -> Sentence {
        match (self.heap.elapsed(index) * 100.0).round() as u8 {
            _ if self.is_partial() => say!("snapshot {}", self.heap.snapshots[index].number),
            0 => say!("the start"),
            percent => say!("{}% of the run", percent.min(99)),
        }
    }

    fn moment(&self, index: usize) -> Sentence {
        match index {
            _ if self.is_partial() => self.time(index),
            _ if index == self.histories.end && self.heap.marked_peak != Some(index) => say!("the end"),
            _ if index == self.heap.largest() => say!("the peak"),
            _ => self.time(index),
        }
    }

    /// The site that holds the most at the peak, unless it has a shape.
    fn peak(&self, told: &[Shaped]) -> Result<Option<Finding>> {
        let (index, sites) = (self.heap.fullest(), &self.histories.sites);
        let named = sites.iter().enumerate().filter(|(_, site)| !site.function.is_placeholder());
        let largest = named.rev().max_by_key(|(_, site)| site.bytes_at(index));
        let Some((place, site)) = largest.filter(|it| told.iter().all(|told| told.site != Some(it.0))) else {
            return Ok(None);
        };
        let (bytes, total) = (site.bytes_at(index), self.histories.totals[index] as i64);
        let chores =
            sum(sites.iter().filter(|site| site.function.is_chore()).map(|site| site.bytes_at(index)));
        let is_large = is_at_least(bytes, 5, total) && is_at_least(bytes, 10, total.saturating_sub(chores));
        let (who, share) = (name(site.function, &self.document.symbols), share(bytes, total, "the heap"));
        let text = say!("{} holds the most at {}: {}{}", who, self.moment(index), size(bytes), share);
        let (kind, remark) = match self.verdict(site.function, bytes, false) {
            Some(Verdict::Leaks(lost)) => {
                (Kind::Leak, say!(" It leaks: Memcheck finds {} lost.", size(lost)))
            }
            _ => (Kind::Peak, say!("")),
        };
        let routed = || self.routed((kind, text, remark), place, (None, index), &mut Vec::new());
        (bytes > 0 && is_large).then(routed).transpose()
    }

    /// With whether that is most of the heap.
    fn unnamed(&self) -> Option<(Finding, bool)> {
        let (symbols, index) = (&self.document.symbols, self.heap.fullest());
        let sites = self.histories.sites.iter().filter(|site| is_nameless(symbols.name(site.function)));
        let module = symbols.function(sites.clone().max_by_key(|site| site.bytes_at(index))?.function).module;
        let sites = sites.filter(|site| symbols.function(site.function).module == module);
        let (bytes, total) =
            (sum(sites.map(|site| site.bytes_at(index))), self.histories.totals[index] as i64);
        (bytes > 0 && is_at_least(bytes, HEAVY, total) && symbols.has_copies()).then(|| {
            let (who, held) = (
                words::unnamed_code(symbols.text(module)),
                say!("{}{}", size(bytes), share(bytes, total, "the heap")),
            );
            let text = say!("{} holds {}. {}", who, held, ADD_BINARY);
            (Finding::new(Kind::Unnamed, text, self.link(index)), bytes > total / 2)
        })
    }

    /// With `is_all_seen`, the recording has no limit that could hide something.
    fn nothing(&self, is_all_seen: bool) -> Option<Finding> {
        let chore = main_chore(self.histories, self.heap).map(|site| &self.histories.sites[site]);
        let reason = match (chore, self.heap.snapshots[self.heap.largest()].heap) {
            (Some(chore), _) => {
                let name = self.document.symbols.name(chore.function).trim_matches(['(', ')']);
                say!("most of the heap, {}, is the {}", size(chore.largest), name)
            }
            (_, ..=0) => say!("the heap is empty in every snapshot"),
            (_, most) if is_all_seen => {
                say!("no site is seen to keep growing or to spike, and the heap holds at most {}", size(most))
            }
            _ => return None,
        };
        Some(Finding::new(Kind::None, say!("Nothing stands out: {}.", reason), Link::to("heap")))
    }
}
