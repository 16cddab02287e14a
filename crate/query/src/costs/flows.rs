//! Spreads shares through a call graph in proportion to its edges' costs.

use crate::{CostGraph, GraphEdge, Side};

/// Enough for a cycle to settle; a graph without one takes two.
const MOST_ROUNDS: usize = 60;

/// Each node's edges, as ranges of one list.
#[derive(Default)]
struct Adjacency {
    starts: Vec<u32>,
    edges: Vec<u32>,
}

impl Adjacency {
    fn new(graph: &CostGraph, end: fn(&GraphEdge) -> u32) -> Self {
        let calls = || graph.edges.iter().enumerate().filter(|(_, edge)| edge.caller != edge.callee);
        let mut starts = vec![0; graph.nodes.len() + 2];
        calls().for_each(|(_, edge)| starts[end(edge) as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut edges = vec![0; starts[starts.len() - 1] as usize];
        for (index, edge) in calls() {
            let next = &mut starts[end(edge) as usize + 1];
            edges[*next as usize] = index as u32;
            *next += 1;
        }
        Self { starts, edges }
    }

    fn of(&self, node: usize) -> &[u32] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

/// Calls of a function to itself are left out.
#[derive(Default)]
pub struct Flows {
    incoming: Adjacency,
    outgoing: Adjacency,
    /// For each edge: caller, callee, and the size of its cost.
    edges: Vec<(u32, u32, f64)>,
    /// For each node, the totals that give its callers' shares and its callees' shares.
    wholes: Vec<(f64, f64)>,
    order: Vec<u32>,
}

impl Flows {
    pub fn new(graph: &CostGraph) -> Self {
        Self::by(graph, |edge| edge.cost)
    }

    /// With the cost of nested calls too, so that what enters a function equals what it spends.
    pub(crate) fn of_all_calls(graph: &CostGraph) -> Self {
        Self::by(graph, |edge| edge.gross)
    }

    fn by(graph: &CostGraph, cost: fn(&GraphEdge) -> i64) -> Self {
        let size = |cost: i64| cost.unsigned_abs() as f64;
        let mut flows = Self {
            incoming: Adjacency::new(graph, |edge| edge.callee),
            outgoing: Adjacency::new(graph, |edge| edge.caller),
            edges: graph.edges.iter().map(|edge| (edge.caller, edge.callee, size(cost(edge)))).collect(),
            ..Self::default()
        };
        for (index, node) in graph.nodes.iter().enumerate() {
            let cost = |side: &Adjacency| {
                side.of(index).iter().map(|&edge| flows.edges[edge as usize].2).sum::<f64>()
            };
            let (above, below) = (cost(&flows.incoming), cost(&flows.outgoing) + size(node.self_cost));
            flows.wholes.push((above.max(size(node.inclusive)), below.max(size(node.inclusive))));
        }
        flows.order = flows.callees_first();
        flows
    }

    fn callees_first(&self) -> Vec<u32> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.wholes.len()];
        for start in 0..self.wholes.len() {
            let mut open =
                Vec::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some((start, 0)));
            while let Some((node, next)) = open.pop() {
                let Some(&edge) = self.outgoing.of(node).get(next) else {
                    order.push(node as u32);
                    continue;
                };
                open.push((node, next + 1));
                let callee = self.edges[edge as usize].1 as usize;
                if !std::mem::replace(&mut is_seen[callee], true) {
                    open.push((callee, 0));
                }
            }
        }
        order
    }

    /// The nodes, each before its callees. Within a cycle the order is arbitrary.
    pub fn callers_first(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.order.iter().rev().map(|&node| node as usize)
    }

    /// Each caller or callee with its share of the function's cost. Its callers share equally if it cost nothing.
    pub fn shares(&self, side: Side, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let edges = if side == Side::Callers { self.incoming.of(node) } else { self.outgoing.of(node) };
        let (above, below) = self.wholes[node];
        edges.iter().map(move |&edge| match (side, self.edges[edge as usize]) {
            (Side::Callers, (caller, _, cost)) if above > 0.0 => (caller as usize, cost / above),
            (Side::Callers, (caller, ..)) => (caller as usize, 1.0 / edges.len() as f64),
            (Side::Callees, (_, callee, cost)) => (callee as usize, cost / below.max(1.0)),
        })
    }

    /// The share of a function's cost that `self_cost` makes up.
    pub fn self_share(&self, node: usize, self_cost: i64) -> f64 {
        self_cost.unsigned_abs() as f64 / self.wholes[node].1.max(1.0)
    }

    /// For each function, whether it is one of `open` or lies to that side of one. Only admitted functions are entered.
    pub(crate) fn reached(
        &self,
        side: Side,
        mut open: Vec<usize>,
        admits: &dyn Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut is_reached = vec![false; self.wholes.len()];
        while let Some(node) = open.pop() {
            if admits(node) && !std::mem::replace(&mut is_reached[node], true) {
                open.extend(self.shares(side, node).map(|(next, _)| next));
            }
        }
        is_reached
    }

    /// For each function, the share of its cost that arose in or under a marked one.
    pub fn under(&self, is_marked: &dyn Fn(usize) -> bool) -> Vec<f64> {
        self.spread(Side::Callers, &|node| is_marked(node).then_some(1.0))
    }

    /// For each function, the share of its inclusive cost that runs through a marked one.
    pub fn through(&self, is_marked: &dyn Fn(usize) -> bool) -> Vec<f64> {
        self.spread(Side::Callees, &|node| is_marked(node).then_some(1.0))
    }

    /// A function whose share is not `given` takes it from its neighbours on that side.
    pub(crate) fn spread(&self, side: Side, given: &dyn Fn(usize) -> Option<f64>) -> Vec<f64> {
        let order: Vec<_> = match side {
            Side::Callers => self.callers_first().collect(),
            Side::Callees => self.callers_first().rev().collect(),
        };
        let mut shares = vec![0.0; order.len()];
        for _ in 0..MOST_ROUNDS {
            let mut change = 0_f64;
            for &node in &order {
                let gathered = || self.shares(side, node).map(|(at, part)| shares[at] * part).sum::<f64>();
                let share = given(node).unwrap_or_else(|| gathered().min(1.0));
                change = change.max(share - std::mem::replace(&mut shares[node], share));
            }
            if change < 1e-7 {
                break;
            }
        }
        shares
    }
}
