//! Inclusive costs, callers and source lines from a [`CallGraph`].

mod code;
mod lines;

pub use self::code::{CodeAt, Jump, machine_code};
pub(crate) use self::lines::replay_log;
pub use self::lines::{AtLine, CallSite, LineCost, Wanted, replay};
use model::{CallGraph, Interner, Part, add_to};

use crate::numbers::add_count;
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
    notes: Vec<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The self cost and all calls of the function's entries without a depth suffix.
    outermost_cost: i64,
    /// Such an entry calls itself, so depth was not recorded for this function.
    calls_itself: bool,
    /// It has a self cost in some metric, or calls something.
    has_costs: bool,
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
                self.notes.push(Notes::default());
                self.graph.nodes.len() as u32 - 1
            }) as usize;
            nodes.push(node);
            let self_cost = weigh(&columns, |column| costs[column]);
            add_to(&mut self.graph.nodes[node].self_cost, self_cost);
            if !entry.is_nested {
                add_to(&mut self.notes[node].outermost_cost, self_cost);
            }
            self.notes[node].has_costs |= costs.iter().any(|&cost| cost != 0);
        }
        if self.graph.edges.is_empty() {
            self.edge_of = Interner::with_capacity(part.edges.len());
            self.graph.edges.reserve(part.edges.len());
        }
        self.add_edges(part, &nodes, &columns, counts_calls);
    }

    /// `node_of` has the node of each entry.
    fn add_edges(&mut self, part: &Part, node_of: &[usize], columns: &[Term], counts_calls: bool) {
        let CostGraph { nodes, edges, .. } = &mut self.graph;
        let costs = part.edge_costs.chunks_exact(part.metrics.len());
        for ((&(from, to), &count), costs) in part.edges.iter().zip(&part.edge_calls).zip(costs) {
            let (caller, callee) = (node_of[from as usize], node_of[to as usize]);
            let is_nested = |entry: u32| part.entries[entry as usize].is_nested;
            let (cost, calls) = (weigh(columns, |column| costs[column]), counts_calls.then_some(count));
            let pair = (caller as u32, callee as u32);
            let index = self.edge_of.intern(pair) as usize;
            if index == edges.len() {
                edges.push(GraphEdge { caller: pair.0, callee: pair.1, ..GraphEdge::default() });
            }
            let edge = &mut edges[index];
            add_count(&mut edge.calls, calls);
            add_count(&mut nodes[callee].calls, calls);
            add_to(&mut edge.gross, cost);
            if !is_nested(to) && caller != callee {
                add_to(&mut edge.cost, cost);
            }
            if !is_nested(from) && !is_nested(to) && caller == callee {
                self.notes[caller].calls_itself = true;
            } else if !is_nested(from) {
                add_to(&mut self.notes[caller].outermost_cost, cost);
            }
            self.notes[caller].has_costs |= caller != callee;
        }
    }

    fn set_inclusive_costs(&mut self, records_depth: bool) {
        let Self { graph: CostGraph { nodes, edges, .. }, notes, .. } = self;
        let has_depth = |node: usize| records_depth && !notes[node].calls_itself;
        for (index, node) in nodes.iter_mut().enumerate() {
            node.inclusive = if has_depth(index) { notes[index].outermost_cost } else { node.self_cost };
            node.is_approximate = !has_depth(index) && node.cycle.is_some();
        }
        for edge in edges.iter_mut().filter(|edge| edge.caller != edge.callee) {
            let (caller, callee) = (edge.caller as usize, edge.callee as usize);
            let is_in_cycle = nodes[caller].cycle.is_some() && nodes[caller].cycle == nodes[callee].cycle;
            edge.is_approximate = is_in_cycle && !has_depth(callee);
            if !is_in_cycle && !has_depth(caller) {
                add_to(&mut nodes[caller].inclusive, edge.gross);
            }
        }
        // A cut-off file can lack a function's lines. Its cost is then that of the calls to it.
        for edge in edges.iter().filter(|edge| !notes[edge.callee as usize].has_costs) {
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
