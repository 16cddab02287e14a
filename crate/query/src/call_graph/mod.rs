//! Inclusive costs, callers and source lines from a [`CallGraph`].

mod code;
mod lines;

pub use self::code::{CodeAt, Jump, machine_code};
pub use self::lines::{AtLine, CallSite, LineCost, Wanted, replay};
use model::{CallGraph, Interner, Part, add_to};

use crate::{CostGraph, GraphEdge, GraphNode, Term, weigh};

/// The graph of one part, or of all parts summed, in a weighted sum of metrics.
///
/// Where recursion depth is recorded, a function's inclusive cost is that of its outermost calls, and an
/// edge has the cost of only such calls. Otherwise a member of a cycle gets its self cost plus its
/// calls that leave the cycle, marked as approximate, unless it is called only once. A function's calls to
/// itself never add cost.
pub fn cost_graph(graph: &CallGraph, terms: &[Term], part: Option<usize>) -> CostGraph {
    let mut sums = Sums::default();
    graph.selected(part).iter().for_each(|part| sums.add(part, terms, graph.counts_calls));
    sums.graph.find_cycles();
    sums.set_inclusive_costs(graph.records_depth);
    sums.settle_single_calls();
    sums.graph
}

/// The parts merged by function, with what merging would otherwise lose.
#[derive(Default)]
struct Sums {
    graph: CostGraph,
    /// For each function so far.
    node_of: Vec<Option<u32>>,
    edge_of: Interner<(u32, u32)>,
    /// For each node.
    outermost: Vec<Outermost>,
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
    fn add(&mut self, part: &Part, terms: &[Term], counts_calls: bool) {
        let (columns, width, calls) = (part.columns(terms), part.metrics.len(), counts_calls.then_some(0));
        let mut nodes = Vec::with_capacity(part.entries.len());
        for (entry, costs) in part.entries.iter().zip(part.self_costs.chunks_exact(width)) {
            let function = entry.function;
            self.node_of.resize(self.node_of.len().max(function.index() + 1), None);
            let node = *self.node_of[function.index()].get_or_insert_with(|| {
                self.graph.nodes.push(GraphNode { function, calls, ..GraphNode::default() });
                self.outermost.push(Outermost::default());
                self.is_bare.push(true);
                self.graph.nodes.len() as u32 - 1
            }) as usize;
            nodes.push(node);
            let self_cost = weigh(&columns, |column| costs[column]);
            add_to(&mut self.graph.nodes[node].self_cost, self_cost);
            if !entry.is_nested {
                add_to(&mut self.outermost[node].cost, self_cost);
            }
            self.is_bare[node] &= costs.iter().all(|&cost| cost == 0);
        }
        if self.graph.edges.is_empty() {
            self.edge_of = Interner::with_capacity(part.edges.len());
            self.graph.edges.reserve(part.edges.len());
        }
        let edges = part.edges.iter().zip(&part.edge_calls).zip(part.edge_costs.chunks_exact(width));
        for ((&(from, to), &count), costs) in edges {
            let end = |entry: u32| (nodes[entry as usize], part.entries[entry as usize].is_nested);
            self.add_edge(end(from), end(to), (calls, count), weigh(&columns, |column| costs[column]));
        }
    }

    /// Each end is a node, and whether its entry is nested.
    fn add_edge(
        &mut self,
        (caller, is_from_nested): (usize, bool),
        (callee, is_to_nested): (usize, bool),
        (calls, count): (Option<i64>, i64),
        cost: i64,
    ) {
        let CostGraph { nodes, edges, .. } = &mut self.graph;
        let pair = (caller as u32, callee as u32);
        let index = self.edge_of.intern(pair) as usize;
        if index == edges.len() {
            edges.push(GraphEdge { caller: pair.0, callee: pair.1, calls, ..GraphEdge::default() });
        }
        let edge = &mut edges[index];
        if let (Some(of_edge), Some(of_callee)) = (&mut edge.calls, &mut nodes[callee].calls) {
            add_to(of_edge, count);
            add_to(of_callee, count);
        }
        add_to(&mut edge.gross, cost);
        if !is_to_nested && caller != callee {
            add_to(&mut edge.cost, cost);
        }
        if !is_from_nested && !is_to_nested && caller == callee {
            self.outermost[caller].calls_itself = true;
        } else if !is_from_nested {
            add_to(&mut self.outermost[caller].cost, cost);
        }
    }

    fn set_inclusive_costs(&mut self, records_depth: bool) {
        let Self { graph: CostGraph { nodes, edges, .. }, outermost, is_bare, .. } = self;
        let has_depth = |node: usize| records_depth && !outermost[node].calls_itself;
        for (index, node) in nodes.iter_mut().enumerate() {
            node.inclusive = if has_depth(index) { outermost[index].cost } else { node.self_cost };
            node.is_approximate = !has_depth(index) && node.cycle.is_some();
        }
        for edge in &mut *edges {
            let (caller, callee) = (edge.caller as usize, edge.callee as usize);
            if caller == callee {
                continue;
            }
            is_bare[caller] = false;
            let is_in_cycle = nodes[caller].cycle.is_some() && nodes[caller].cycle == nodes[callee].cycle;
            edge.is_approximate = is_in_cycle && !has_depth(callee);
            if !is_in_cycle && !has_depth(caller) {
                add_to(&mut nodes[caller].inclusive, edge.gross);
            }
        }
        // A cut-off file can lack a function's lines. Its cost is then that of the calls to it.
        for edge in edges.iter().filter(|edge| is_bare[edge.callee as usize]) {
            add_to(&mut nodes[edge.callee as usize].inclusive, edge.cost);
        }
    }

    /// A function that is called once never runs inside itself, so it costs what that call did.
    fn settle_single_calls(&mut self) {
        let CostGraph { nodes, edges, .. } = &mut self.graph;
        let mut spent: Vec<_> = nodes.iter().map(|node| node.self_cost).collect();
        edges.iter().for_each(|edge| add_to(&mut spent[edge.caller as usize], edge.cost));
        for edge in edges.iter_mut().filter(|edge| edge.calls == Some(1)) {
            let callee = &mut nodes[edge.callee as usize];
            // It spent more if it also ran without a recorded call: as the root, or since before a dump.
            let is_only_run = spent[edge.callee as usize] <= edge.cost.saturating_add(edge.cost / 100);
            if !(callee.is_approximate && callee.calls == Some(1) && is_only_run) {
                continue;
            }
            (callee.inclusive, callee.is_approximate, edge.is_approximate) = (edge.cost, false, false);
            let caller = &mut nodes[edge.caller as usize];
            if caller.is_approximate {
                caller.inclusive = caller.inclusive.max(edge.cost);
            }
        }
    }
}
