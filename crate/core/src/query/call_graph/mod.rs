//! Inclusive costs, callers and source lines from a [`CallGraph`].

pub(super) mod cycles;
mod lines;

use rustc_hash::FxHashMap;

pub use self::lines::{CallSite, LineCost, replay, visit_calls, visit_lines};
use super::{CostGraph, GraphEdge, GraphNode, Term, add_to};
use crate::model::{CallGraph, Interner};

/// The graph of one part, or of all parts summed.
///
/// Where recursion depth is recorded, a function's inclusive cost is that of its outermost calls, and an
/// edge holds the cost of only such calls. Otherwise a member of a cycle gets its self cost plus its
/// calls that leave the cycle, marked as approximate. A function's calls to itself never add cost.
pub fn cost_graph(graph: &CallGraph, metric: usize, part: Option<usize>) -> CostGraph {
    let mut sums = Sums::new(graph, metric, part);
    let cycles = cycles::find(sums.nodes.len(), &sums.edges);
    for (cycle, members) in cycles.iter().enumerate() {
        for &member in members {
            sums.nodes[member as usize].cycle = Some(cycle as u32);
        }
    }
    sums.set_inclusive_costs(graph.records_depth);
    CostGraph { nodes: sums.nodes, edges: sums.edges, cycles }
}

/// The graph of a weighted sum of metrics. Nodes and edges are in one order whatever the metric.
pub fn weighted_graph(graph: &CallGraph, terms: &[Term], part: Option<usize>) -> CostGraph {
    let weighted = terms.iter().map(|&(factor, metric)| {
        let mut term = cost_graph(graph, metric, part);
        let nodes = term.nodes.iter_mut().flat_map(|node| [&mut node.own, &mut node.inclusive]);
        nodes
            .chain(term.edges.iter_mut().map(|edge| &mut edge.cost))
            .for_each(|cost| *cost = cost.saturating_mul(factor));
        term
    });
    let add = |mut sum: CostGraph, term: CostGraph| {
        for (node, added) in sum.nodes.iter_mut().zip(term.nodes) {
            add_to(&mut node.own, added.own);
            add_to(&mut node.inclusive, added.inclusive);
        }
        sum.edges.iter_mut().zip(term.edges).for_each(|(edge, added)| add_to(&mut edge.cost, added.cost));
        sum
    };
    weighted.reduce(add).unwrap_or_default()
}

/// The parts merged by function, with what merging would otherwise lose.
#[derive(Default)]
struct Sums {
    nodes: Vec<GraphNode>,
    edges: Vec<GraphEdge>,
    /// For each node.
    outermost: Vec<Outermost>,
    /// For each edge, the cost of nested and outermost calls together.
    given_costs: Vec<i64>,
    /// For each node: it has no self cost in any metric, and calls nothing.
    is_bare: Vec<bool>,
}

#[derive(Clone, Default)]
struct Outermost {
    /// The self cost and all calls of the function's entries without a depth suffix.
    cost: i64,
    /// Such an entry calls itself, so depth was not recorded for this function.
    calls_itself: bool,
}

impl Sums {
    fn new(graph: &CallGraph, metric: usize, part: Option<usize>) -> Self {
        let mut sums = Self::default();
        let no_calls = graph.counts_calls.then_some(0);
        let mut node_of = FxHashMap::default();
        let mut edge_of = Interner::<(u32, u32)>::default();
        for part in graph.selected(part) {
            let mut nodes = Vec::with_capacity(part.entries.len());
            for (entry, own) in part.entries.iter().zip(part.own_in(metric)) {
                let node = *node_of.entry(entry.function).or_insert_with(|| {
                    sums.nodes.push(GraphNode {
                        function: entry.function,
                        calls: no_calls,
                        ..GraphNode::default()
                    });
                    sums.outermost.push(Outermost::default());
                    sums.is_bare.push(true);
                    sums.nodes.len() - 1
                });
                nodes.push(node);
                add_to(&mut sums.nodes[node].own, own);
                if !entry.is_nested {
                    add_to(&mut sums.outermost[node].cost, own);
                }
            }
            for (&node, costs) in nodes.iter().zip(part.own.chunks_exact(part.metrics.len())) {
                sums.is_bare[node] &= costs.iter().all(|&cost| cost == 0);
            }
            let edges = part.edges.iter().zip(&part.edge_calls).zip(part.edge_costs_in(metric));
            for ((&(from, to), &calls), cost) in edges {
                let (caller, callee) = (nodes[from as usize], nodes[to as usize]);
                let pair = (caller as u32, callee as u32);
                let index = edge_of.intern(pair) as usize;
                if index == sums.edges.len() {
                    sums.edges.push(GraphEdge {
                        caller: pair.0,
                        callee: pair.1,
                        calls: no_calls,
                        ..GraphEdge::default()
                    });
                    sums.given_costs.push(0);
                }
                let edge = &mut sums.edges[index];
                for count in [&mut edge.calls, &mut sums.nodes[callee].calls].into_iter().flatten() {
                    add_to(count, calls);
                }
                add_to(&mut sums.given_costs[index], cost);
                let [is_from_nested, is_to_nested] =
                    [from, to].map(|entry| part.entries[entry as usize].is_nested);
                if !is_to_nested && caller != callee {
                    add_to(&mut edge.cost, cost);
                }
                if !is_from_nested && !is_to_nested && caller == callee {
                    sums.outermost[caller].calls_itself = true;
                } else if !is_from_nested {
                    add_to(&mut sums.outermost[caller].cost, cost);
                }
            }
        }
        sums
    }

    fn set_inclusive_costs(&mut self, records_depth: bool) {
        let Self { nodes, edges, outermost, given_costs, is_bare } = self;
        let has_depth = |node: usize| records_depth && !outermost[node].calls_itself;
        for (index, node) in nodes.iter_mut().enumerate() {
            node.inclusive = if has_depth(index) { outermost[index].cost } else { node.own };
            node.is_approximate = !has_depth(index) && node.cycle.is_some();
        }
        for (edge, &given) in edges.iter_mut().zip(&*given_costs) {
            let (caller, callee) = (edge.caller as usize, edge.callee as usize);
            if caller == callee {
                continue;
            }
            is_bare[caller] = false;
            let is_in_cycle = nodes[caller].cycle.is_some() && nodes[caller].cycle == nodes[callee].cycle;
            edge.is_approximate = is_in_cycle && !has_depth(callee);
            if !is_in_cycle && !has_depth(caller) {
                add_to(&mut nodes[caller].inclusive, given);
            }
        }
        // Only its callers tell what a function cost whose own lines are missing, as in a cut-off file.
        for edge in edges.iter().filter(|edge| is_bare[edge.callee as usize]) {
            add_to(&mut nodes[edge.callee as usize].inclusive, edge.cost);
        }
    }
}
