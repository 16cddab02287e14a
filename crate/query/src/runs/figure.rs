//! The one figure of a run that a limit applies to.

use model::{Document, FunctionId, Result, StackId, sum};

use crate::compare::{most_heap, stable_name};
use crate::{Analysis, Rewriter, Scope};

/// A function, with its clones and overloads.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub name: &'a str,
    pub is_inclusive: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Figure {
    pub value: i64,
    pub is_estimated: bool,
}

impl Held<'_> {
    /// For each function, whether it is meant.
    fn marks(self, document: &Document) -> Vec<bool> {
        let is_meant = |printed: &str| {
            let stable = stable_name(printed);
            [printed, &stable, stable.split('(').next().unwrap_or_default()].contains(&self.name)
        };
        document.symbols.functions().iter().map(|it| is_meant(document.symbols.text(it.name))).collect()
    }

    pub fn is_in(self, document: &Document) -> bool {
        self.marks(document).contains(&true)
    }
}

impl Figure {
    /// The function's cost, or else the total that the filter keeps. A heap's is the most at any time.
    pub fn new(document: &Document, scope: &Scope, held: Option<Held>) -> Result<Self> {
        if scope.heap(document).is_ok() {
            return Ok(Self { value: largest_heap(document, scope, held)?, is_estimated: false });
        }
        let analysis = Analysis::new(document, scope)?;
        let Some(held) = held else { return Ok(Self { value: analysis.total, is_estimated: false }) };
        let (graph, marks) = (analysis.graph(&document.symbols), held.marks(document));
        let nodes = graph.nodes.iter().filter(|node| marks[node.function.index()]);
        let is_estimated = nodes.clone().any(|it| it.is_estimated || held.is_inclusive && it.is_approximate);
        if !held.is_inclusive {
            return Ok(Self { value: sum(nodes.map(|node| node.self_cost)), is_estimated });
        }
        let is_meant = |node: u32| marks[graph.nodes[node as usize].function.index()];
        let within = graph
            .edges
            .iter()
            .filter(|it| it.caller != it.callee && is_meant(it.caller) && is_meant(it.callee));
        let value = sum(nodes.map(|node| node.inclusive)).saturating_sub(sum(within.map(|edge| edge.cost)));
        Ok(Self { value, is_estimated })
    }
}

/// Only detailed snapshots tell what a function or a filter has.
pub fn largest_heap(document: &Document, scope: &Scope, held: Option<Held>) -> Result<i64> {
    let heap = scope.heap(document)?;
    if held.is_none() && scope.filter.rules.is_empty() {
        return Ok(most_heap(heap));
    }
    let sites = Rewriter::new(document, scope)?.sites(&heap.paths);
    let marks = held.map(|held| held.marks(document));
    let is_meant = |function: FunctionId| marks.as_ref().is_none_or(|marks| marks[function.index()]);
    let mut passes = vec![false; heap.paths.count()];
    for (path, parent, frame) in heap.paths.iter().filter(|_| held.is_some_and(|held| held.is_inclusive)) {
        passes[path.index()] = passes[parent.index()] || is_meant(document.symbols.frame(frame).function);
    }
    let counts =
        |path: StackId| sites[path.index()].is_some_and(|site| is_meant(site) || passes[path.index()]);
    let bytes = |snapshot| sum(heap.entries(snapshot).filter(|entry| counts(entry.0)).map(|entry| entry.1));
    Ok(heap.snapshots.iter().map(bytes).max().unwrap_or(0))
}
