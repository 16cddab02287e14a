//! Reduces every shape of section to stacks or to a graph, in one metric.

mod chance;
mod lines;
mod occurrences;
mod places;
mod search;
mod spending;
mod start_up;
mod tree;
mod whole;

use std::cell::OnceCell;

use model::{
    Document, Error, Frame, FunctionId, Measure, Result, Section, Shape, Snapshots, StackId, Stacks, Symbols,
    add_to, sum,
};
use rustc_hash::FxHashMap;

pub use self::chance::{chance_bounds, exceeds_chance, sample_count, sample_weight};
pub use self::lines::{WorstLine, visit_places, worst_line};
pub use self::occurrences::{Occurrences, occurrences};
pub use self::places::{Place, PlaceCost, places, with_calls};
pub use self::search::{Search, marked_cost};
pub use self::spending::{LibraryCall, library_calls, summed_calls};
pub use self::start_up::is_start_up;
pub use self::tree::{DEEPEST_ESTIMATE, Tree, TreeNode, TreeShape};
pub use self::whole::Basis;
use crate::costs::Unrolled;
use crate::filter::{Changes, Recorded, filter_graph};
use crate::{CostGraph, Flows, Formula, FrameTree, Paged, Rewriter, Scope, Window, cost_graph, timed};

#[derive(Debug)]
pub enum Costs {
    Stacks(FrameTree),
    Graph(CostGraph),
}

/// The costs in one scope. All other queries start from it.
pub struct Analysis {
    pub scope: Scope,
    pub window: Window,
    pub formula: Formula,
    pub measure: Measure,
    pub total: i64,
    /// What shares are shares of.
    pub whole: i64,
    pub basis: Basis,
    /// The total before the filter, in the same threads and time.
    pub unfiltered: i64,
    /// For a heap, the index of the snapshot.
    pub snapshot: Option<usize>,
    pub costs: Costs,
    /// What a filter did to a call graph.
    changes: Option<Changes>,
    graph_of_stacks: OnceCell<CostGraph>,
    unrolled: OnceCell<(Unrolled, tree::CallCounts)>,
    flows: OnceCell<Flows>,
}

impl Analysis {
    pub fn new(document: &Document, scope: &Scope) -> Result<Self> {
        Self::of_formula(document, scope, scope.formula(scope.section(document)?)?)
    }

    /// Ignores the scope's metric.
    pub fn of_formula(document: &Document, scope: &Scope, formula: Formula) -> Result<Self> {
        let (symbols, filter) = (&document.symbols, &scope.filter);
        let self_sum = |graph: &CostGraph| sum(graph.nodes.iter().map(|node| node.self_cost));
        let filtered =
            |tree| Rewriter::new(document, scope).map(|rewriter| Costs::Stacks(rewriter.apply(tree)));
        let (mut unfiltered, mut snapshot, mut changes) = (formula.metric.total, None, None);
        let mut whole = None;
        let section = scope.section(document)?;
        let window = Window::new(scope, section)?;
        crate::scope::line_size(scope.line_size, section)?;
        let is_whole = window.has_all_time() && window.has_all_threads() && window.shortest <= 0;
        let threads = section.threads.as_ref().filter(|_| scope.apart || !is_whole);
        let costs = match &section.shape {
            Shape::Samples(samples) if let Some(threads) = threads => {
                let tree = timed::tree((section, samples, threads), &window, formula.terms[0].1, scope.apart);
                unfiltered = tree.inclusive[0];
                filtered(tree)?
            }
            Shape::Samples(samples) | Shape::Table(samples) => {
                // `Some(None)` for a label that no sample has.
                let key = filter.key.as_ref().map(|key| symbols.find_string(key));
                let (metric, rewriter) = (formula.terms[0].1, Rewriter::new(document, scope)?);
                let has_key = |label| key.is_none_or(|key| key == Some(label));
                whole = whole::of_samples((section, samples), metric, &has_key, &rewriter);
                let tree = FrameTree::of_samples(samples, metric, |sample| has_key(samples.label[sample]));
                Costs::Stacks(rewriter.apply(if key.is_some() { tree.without_idle_rows() } else { tree }))
            }
            Shape::CallGraph(graph) => {
                let recorded = Recorded { document, graph, terms: &formula.terms, part: scope.part(graph)? };
                let mut graph = cost_graph(graph, recorded.terms, recorded.part);
                unfiltered = self_sum(&graph);
                let has_losses = whole::has_losses(&graph);
                if filter.removes_functions() {
                    (graph, changes) =
                        filter_graph(graph, filter, recorded).map(|(graph, it)| (graph, Some(it)))?;
                }
                whole = has_losses.then(|| whole::of_graph(&graph));
                Costs::Graph(graph)
            }
            Shape::Snapshots(heap) if let metric @ 1.. = formula.terms[0].1 => {
                let entries = heap.run_paths.iter().copied().zip(heap.run_values[metric - 1].iter().copied());
                filtered(allocated(heap, &mut entries.filter(|entry| entry.1 != 0)))?
            }
            Shape::Snapshots(heap) => {
                let index = scope.snapshot.map_or_else(|| heap.fullest(), |index| index as usize);
                let last = heap.snapshots.len() - 1;
                let missing = || Error::new(format!("There is no snapshot {index}: the last is {last}."));
                let chosen = heap.snapshots.get(index).ok_or_else(missing)?;
                (unfiltered, snapshot) = (chosen.heap, Some(index));
                filtered(allocated(heap, &mut heap.entries(chosen)))?
            }
        };
        let total = match &costs {
            _ if filter.rules.is_empty() && filter.key.is_none() => unfiltered,
            Costs::Stacks(tree) => tree.inclusive[0],
            Costs::Graph(graph) => self_sum(graph),
        };
        let (whole, basis) = whole.unwrap_or((total, Basis::Total));
        Ok(Self {
            scope: scope.clone(),
            window,
            measure: formula.metric.measure,
            formula,
            total,
            whole,
            basis,
            unfiltered,
            snapshot,
            costs,
            changes,
            graph_of_stacks: OnceCell::new(),
            unrolled: OnceCell::new(),
            flows: OnceCell::new(),
        })
    }

    pub fn section<'a>(&self, document: &'a Document) -> &'a Section {
        &document.sections[self.scope.section as usize]
    }

    /// Callers and callees, whichever way they were recorded.
    pub fn graph(&self, symbols: &Symbols) -> &CostGraph {
        match &self.costs {
            Costs::Graph(graph) => graph,
            Costs::Stacks(tree) => self.graph_of_stacks.get_or_init(|| CostGraph::of_stacks(tree, symbols)),
        }
    }

    pub fn flows(&self, symbols: &Symbols) -> &Flows {
        self.flows.get_or_init(|| Flows::new(self.graph(symbols)))
    }

    /// For each function.
    pub fn self_costs(&self, symbols: &Symbols) -> Paged<i64> {
        let mut costs = Paged::new(symbols.functions().len());
        match &self.costs {
            Costs::Graph(graph) => {
                graph.nodes.iter().for_each(|it| add_to(&mut costs[it.function.index()], it.self_cost))
            }
            Costs::Stacks(tree) => {
                for row in tree.rows() {
                    add_to(&mut costs[symbols.frame(tree.frame[row]).function.index()], tree.self_cost(row));
                }
            }
        }
        costs
    }

    /// For a library's function that stands for the user's code inlined into it: that code's costliest line.
    pub fn inlined_at(&self, function: FunctionId) -> Option<Frame> {
        self.changes.as_ref()?.hosts.get(&function)?.place
    }

    /// The least cost that the filter lists by itself.
    pub fn least_cost(&self) -> u64 {
        (self.whole.unsigned_abs() as f64 * self.scope.filter.minimum / 100.0).ceil() as u64
    }
}

fn allocated(heap: &Snapshots, entries: &mut dyn Iterator<Item = (StackId, i64)>) -> FrameTree {
    let mut stacks = Stacks::default();
    let mut stack_cost = vec![0];
    // The heap's paths are those of all snapshots, so this one's are copied out, each row once.
    let mut copies = FxHashMap::from_iter([(StackId::EMPTY, StackId::EMPTY)]);
    let mut missing = Vec::new();
    for (mut path, bytes) in entries {
        while !copies.contains_key(&path) {
            missing.push(path);
            path = heap.paths.node(path).0;
        }
        let stack = missing.drain(..).rev().fold(copies[&path], |parent, path| {
            *copies.entry(path).or_insert(stacks.child(parent, heap.paths.node(path).1))
        });
        stack_cost.resize(stacks.count(), 0);
        add_to(&mut stack_cost[stack.index()], bytes);
    }
    FrameTree::inverted(&stacks, &stack_cost)
}

/// Whether the section says who called whom.
pub fn has_calls(section: &Section) -> bool {
    match &section.shape {
        Shape::CallGraph(graph) => graph.parts.iter().any(|part| !part.edges.is_empty()),
        Shape::Table(_) => false,
        Shape::Samples(_) | Shape::Snapshots(_) => true,
    }
}
