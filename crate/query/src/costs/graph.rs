use model::order::sort_indices;
use model::{FunctionId, Symbols, add_to};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::FrameTree;
use crate::numbers::{Keyed, add_count};

/// Who calls whom and what it costs, in one metric.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CostGraph {
    /// One for each function that occurs.
    pub nodes: Vec<GraphNode>,
    /// One for each pair of caller and callee.
    pub edges: Vec<GraphEdge>,
    /// Groups of two or more nodes that all reach each other, each in ascending order.
    pub cycles: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphNode {
    pub function: FunctionId,
    pub self_cost: i64,
    pub inclusive: i64,
    /// Incoming calls, recursive ones included; `None` where the profile does not count them.
    pub calls: Option<i64>,
    /// An index into `cycles`.
    pub cycle: Option<u32>,
    /// `inclusive` is only an approximation, as for a cycle whose recursion depth was not recorded.
    pub is_approximate: bool,
    /// A filter had to estimate `self_cost` and `calls`.
    pub is_estimated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphEdge {
    /// Indices into `nodes`.
    pub caller: u32,
    pub callee: u32,
    pub calls: Option<i64>,
    /// What the callee cost under this caller. Nested calls count once wherever the profile allows.
    pub cost: i64,
    /// The cost of all the calls, even of those that an outer one includes. Only a call graph has it.
    pub gross: i64,
    /// The cost may count nested calls more than once.
    pub is_approximate: bool,
}

impl CostGraph {
    /// An edge has the cost of the callee's outermost calls, so a function's callers add up to its
    /// inclusive cost.
    pub fn of_stacks(tree: &FrameTree, symbols: &Symbols) -> Self {
        let mut graph = Self::default();
        let mut node_of_function = crate::Paged::<Option<_>>::new(symbols.functions().len());
        let (mut node_of_row, mut covered_until) = (vec![0; tree.parent.len()], Vec::new());
        let nodes = &mut graph.nodes;
        for row in tree.rows() {
            let function = symbols.frame(tree.frame[row]).function;
            node_of_row[row] = *node_of_function[function.index()].get_or_insert_with(|| {
                nodes.push(GraphNode { function, ..GraphNode::default() });
                covered_until.push(0);
                nodes.len() as u32 - 1
            });
            let index = node_of_row[row] as usize;
            if row >= covered_until[index] {
                add_to(&mut nodes[index].inclusive, tree.inclusive[row]);
                covered_until[index] = tree.end[row] as usize;
            }
            add_to(&mut nodes[index].self_cost, tree.self_cost(row));
            add_count(&mut nodes[index].calls, tree.calls.get(row).copied());
        }
        let edges = tree.row_calls(symbols).map(|call| GraphEdge {
            caller: node_of_row[call.caller],
            callee: node_of_row[call.callee],
            calls: call.calls,
            cost: call.outermost,
            ..GraphEdge::default()
        });
        graph.set_edges(edges);
        graph
    }

    /// Sums edges with the same ends, and finds the cycles anew.
    pub(crate) fn set_edges(&mut self, edges: impl Iterator<Item = GraphEdge>) {
        self.edges = summed(edges);
        self.find_cycles();
    }

    pub(crate) fn find_cycles(&mut self) {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.nodes.len(), self.edges.len());
        graph.extend_with_edges(self.edges.iter().map(|edge| (edge.caller, edge.callee)));
        self.cycles.clear();
        self.nodes.iter_mut().for_each(|node| node.cycle = None);
        // Unlike Tarjan's in this library, it does not recurse.
        for component in kosaraju_scc(&graph).iter().filter(|component| component.len() > 1) {
            let mut members: Vec<_> = component.iter().map(|node| node.index() as u32).collect();
            sort_indices(&mut members, &mut |a, b| a.cmp(&b));
            members.iter().for_each(|&it| self.nodes[it as usize].cycle = Some(self.cycles.len() as u32));
            self.cycles.push(members);
        }
    }

    pub fn node_of(&self, function: FunctionId) -> Option<usize> {
        self.nodes.iter().position(|node| node.function == function)
    }
}

fn summed(edges: impl Iterator<Item = GraphEdge>) -> Vec<GraphEdge> {
    let mut sums = Keyed::new();
    // For each callee, its last caller and their sum. Stacks mostly reach a function the same way again.
    let mut latest = Vec::new();
    for edge in edges {
        latest.resize(latest.len().max(edge.callee as usize + 1), (u32::MAX, 0));
        let latest = &mut latest[edge.callee as usize];
        if latest.0 != edge.caller {
            let empty = || GraphEdge { caller: edge.caller, callee: edge.callee, ..GraphEdge::default() };
            *latest = (edge.caller, sums.index((edge.caller, edge.callee), empty) as u32);
        }
        let sum = &mut sums.values[latest.1 as usize];
        add_to(&mut sum.cost, edge.cost);
        add_to(&mut sum.gross, edge.gross);
        add_count(&mut sum.calls, edge.calls);
        sum.is_approximate |= edge.is_approximate;
    }
    sums.values
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Side {
    Callers,
    Callees,
}

impl Side {
    /// The node whose neighbours are listed, then the neighbour.
    pub fn ends(self, edge: &GraphEdge) -> (usize, usize) {
        match self {
            Self::Callers => (edge.callee as usize, edge.caller as usize),
            Self::Callees => (edge.caller as usize, edge.callee as usize),
        }
    }

    /// The part of a node's inclusive cost that is in none of its edges, whose costs add up to `listed`.
    pub fn rest(self, node: &GraphNode, listed: i64) -> i64 {
        match self {
            Self::Callers => node.inclusive.saturating_sub(listed).max(0),
            Self::Callees => node.self_cost,
        }
    }
}
