//! The one figure of a run that a limit applies to, with the bounds that its true value lies in.
//!
//! Massif's snapshot 7 says that `cache` holds 1 kB, and that 2 kB are below its threshold. Snapshot 8 has no tree, and
//! a heap of 50 MB. The most that `cache` held is then measured as 1 kB, and is between 1 kB and 50 MB.

mod graph;
mod stacks;

use std::rc::Rc;

use model::{Document, Result, Section};

use crate::compare::most_heap;
use crate::matching::stable_name;
use crate::{Analysis, Filter, Scope};

/// A function, with its clones and overloads.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub name: &'a str,
    pub is_inclusive: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// What the profile shows, if cost without a known place counts for nothing and estimates are believed.
    pub measured: i64,
    pub least: i64,
    /// [`UNBOUNDED`] if nothing limits it.
    pub most: i64,
    /// Why the bounds differ.
    pub doubts: Vec<Doubt>,
}

pub const UNBOUNDED: i64 = i64::MAX;

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// The profiler saw no cost at all.
    NothingMeasured,
    /// Only a shell or the like was recorded, and not what it started.
    Wrapper,
    /// A sanitizer's allocator is out of the profiler's sight.
    Sanitizer,
    /// The profile says in these words that it left cost out.
    Gap(String),
    /// A snapshot has a total but no tree.
    NotDetailed,
    /// Several stacks held their most at unknown times.
    BetweenSnapshots,
    BelowThreshold,
    NoStack,
    /// A stack may have more callers than the profiler recorded.
    CutStack,
    /// The profile does not have the function under its name.
    Unnamed,
    /// A call graph does not say how a function's cost divides among its callers.
    Estimated,
}

/// The functions that a [`Held`] means in one document.
struct Meant {
    /// For each function.
    marks: Rc<Vec<bool>>,
    is_inclusive: bool,
    /// No function has the name, so any without a name could be the one.
    is_absent: bool,
}

impl Held<'_> {
    fn meant(self, document: &Document) -> Meant {
        let symbols = &document.symbols;
        let is_meant = |printed: &str| {
            let stable = stable_name(printed);
            [printed, &stable, stable.split('(').next().unwrap_or_default()].contains(&self.name)
        };
        let mark_all = || symbols.functions().iter().map(|it| is_meant(symbols.text(it.name))).collect();
        let marks: Rc<Vec<_>> = document.cache.value("meant", &self.name, mark_all);
        Meant { is_absent: !marks.contains(&true), marks, is_inclusive: self.is_inclusive }
    }

    pub fn is_in(self, document: &Document) -> bool {
        !self.meant(document).is_absent
    }
}

impl Figure {
    /// The function's cost, or else the total that the filter keeps. A heap's is the most at any snapshot.
    pub fn new(document: &Document, scope: &Scope, held: Option<Held>) -> Result<Self> {
        let (section, filter) = (scope.section(document)?, &scope.filter);
        let (meant, formula) = (held.map(|held| held.meant(document)), scope.formula(section)?);
        let is_whole = held.is_none() && filter.rules.is_empty();
        let judge = |meant| stacks::Judge::new(document, scope, meant);
        let mut figure = match scope.heap(document) {
            Ok(heap) if is_whole => Self::exact(most_heap(heap)),
            Ok(heap) => stacks::of_heap(heap, &judge(meant)?),
            Err(_) => {
                let by_sample =
                    Filter { key: filter.key.clone(), shortest: filter.shortest, ..Filter::default() };
                let all = Analysis::new(document, &Scope { filter: by_sample, ..scope.clone() })?;
                match &all.costs {
                    _ if is_whole => Self::exact(all.total),
                    crate::Costs::Stacks(tree) => stacks::of_tree(tree, &judge(meant)?),
                    crate::Costs::Graph(_) => graph::figure(document, scope, &all, meant.as_ref())?,
                }
            }
        };
        // Massif's stacks at the end are those of an earlier tree, if the end has none.
        if let model::Shape::Snapshots(heap) = &section.shape
            && formula.terms[0].1 > 0
            && !is_whole
            && !heap.snapshots[heap.end()].is_detailed()
        {
            (figure.least, figure.most) = (0, formula.metric.total);
            figure.note(Doubt::NotDetailed);
        }
        Self::doubts_of_total(document, scope)?.into_iter().for_each(|doubt| figure.widen(UNBOUNDED, doubt));
        Ok(figure)
    }

    /// Why even the total may be higher than it was measured.
    pub fn doubts_of_total(document: &Document, scope: &Scope) -> Result<Vec<Doubt>> {
        let section = scope.section(document)?;
        let terms = scope.formula(section)?.terms;
        let gaps = section.gaps.iter().filter(|gap| terms.iter().any(|term| term.1 == gap.metric));
        let nothing = has_measured_nothing(document, section).then_some(Doubt::NothingMeasured);
        let recording = crate::recording::Recording::of(document);
        let wrapper = recording.wrapper.is_some().then_some(Doubt::Wrapper);
        let sanitizer = (recording.has_sanitizer && section.is_allocation).then_some(Doubt::Sanitizer);
        Ok(gaps
            .map(|gap| Doubt::Gap(gap.reason.clone()))
            .chain([wrapper, sanitizer, nothing].into_iter().flatten())
            .collect())
    }

    pub fn exact(value: i64) -> Self {
        Self { measured: value, least: value, most: value, doubts: Vec::new() }
    }

    pub fn is_exact(&self) -> bool {
        self.least == self.most
    }

    /// Raises the upper bound to `most`.
    pub fn widen(&mut self, most: i64, doubt: Doubt) {
        if most > self.most {
            self.most = most;
            self.note(doubt);
        }
    }

    fn note(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Adds a cost that may or may not belong to it.
    fn add_doubtful(&mut self, cost: i64, doubt: Doubt) {
        if cost != 0 {
            model::add_to(if cost < 0 { &mut self.least } else { &mut self.most }, cost);
            self.note(doubt);
        }
    }

    /// In a smaller unit.
    #[must_use]
    pub fn times(self, factor: i64) -> Self {
        let [measured, least, most] =
            [self.measured, self.least, self.most].map(|it| it.saturating_mul(factor));
        Self { measured, least, most, ..self }
    }
}

/// What comparisons and trends take for a run's total. A heap's is the most at any snapshot.
pub fn measured_total(document: &Document, analysis: &Analysis) -> Result<i64> {
    if analysis.snapshot.is_some() {
        Ok(Figure::new(document, &analysis.scope, None)?.measured)
    } else {
        Ok(analysis.total)
    }
}

/// A run without leaks is a result, and so is one idle interval among others. A run without a single allocation
/// or instruction is not: the profiler missed the program.
fn has_measured_nothing(document: &Document, section: &Section) -> bool {
    let is_empty = |section: &Section| match &section.shape {
        model::Shape::Snapshots(heap) => most_heap(heap) == 0,
        _ => section.histograms.is_empty() && section.metrics.iter().all(|metric| metric.total == 0),
    };
    !section.is_leak_check
        && is_empty(section)
        && (section.is_allocation
            || *document.cache.value("empty", &(), || document.sections.iter().all(is_empty)))
}
