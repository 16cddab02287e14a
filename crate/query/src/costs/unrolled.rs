//! A call graph without recursion, from which a tree can be estimated that loses no cost.
//!
//! The members of a cycle are put in order, and the cost of a call back to an earlier one stays with that
//! function's outer call. Each function keeps all its self cost, and passes it up to its remaining callers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::{add_to, sum};

use super::fitting::fitted;
use crate::numbers::Rounding;
use crate::{CostGraph, Flows, GraphEdge};

pub struct Unrolled {
    pub flows: Flows,
    /// Nodes, each with the cost that no caller accounts for.
    pub roots: Vec<(usize, i64)>,
    /// For each node: the calls to it are drawn at another cost than they have in the graph.
    pub is_adjusted: Vec<bool>,
}

impl Unrolled {
    #[inline(never)] // Or a browser optimizes it with every tree.
    pub fn new(graph: &CostGraph) -> Self {
        // A filter's estimates need not agree with each other.
        let has_estimates = graph.nodes.iter().any(|node| node.is_estimated);
        if graph.cycles.is_empty() && !has_estimates {
            let is_adjusted = vec![false; graph.nodes.len()];
            return Self { flows: Flows::new(graph), roots: roots(graph), is_adjusted };
        }
        let order = entry_first(&members(graph, &sure_roots(graph), true), graph);
        let attempt = |weighed: &CostGraph, changes_all| Self::adjusted(graph, weighed, &order, changes_all);
        // The calls outside the cycles are exact, and stay so if the rest can be made to add up.
        let within_cycles = |weighed: &CostGraph, slack: u64| {
            let total = sum(graph.nodes.iter().map(|node| node.self_cost)).unsigned_abs();
            let found = (!has_estimates).then(|| attempt(weighed, false));
            found.filter(|&(_, gaps)| gaps <= 2 + total / slack).map(|(unrolled, _)| unrolled)
        };
        within_cycles(graph, 100_000).unwrap_or_else(|| {
            let weighed = fitted(graph, &order);
            within_cycles(&weighed, 1000).unwrap_or_else(|| attempt(&weighed, true).0)
        })
    }

    /// Gives new costs to the calls within cycles, or to all, in proportion to those in `weighed`. Also gives the
    /// cost that is then missing under some function.
    fn adjusted(
        recorded: &CostGraph,
        weighed: &CostGraph,
        order: &[usize],
        changes_all: bool,
    ) -> (Self, u64) {
        let roots = if changes_all { sure_roots(recorded) } else { roots(recorded) };
        let (mut graph, mut members) = (recorded.clone(), members(recorded, &roots, changes_all));
        for &edge in members.iter().flat_map(|member| &member.calls) {
            graph.edges[edge].cost = weighed.edges[edge].cost;
        }
        order.iter().enumerate().for_each(|(place, &node)| members[node].place = place);
        for &node in order.iter().rev().filter(|&&node| changes_all || recorded.nodes[node].cycle.is_some()) {
            settle(node, &mut members, &mut graph, !changes_all);
        }
        let mut is_adjusted = vec![false; graph.nodes.len()];
        for (edge, before) in graph.edges.iter().zip(&recorded.edges) {
            is_adjusted[edge.callee as usize] |= edge.cost.abs_diff(before.cost) > 2;
        }
        graph.edges.retain(|edge| edge.cost != 0);
        let uncalled = || members.iter().map(|member| member.uncalled);
        let roots = uncalled().enumerate().filter(|root| root.1 > 0).collect();
        (
            Self { flows: Flows::new(&graph), roots, is_adjusted },
            sum(uncalled().map(|it| it.min(0))).unsigned_abs(),
        )
    }
}

fn members(graph: &CostGraph, roots: &[(usize, i64)], changes_all: bool) -> Vec<Member> {
    let mut members = vec![Member::default(); graph.nodes.len()];
    roots.iter().for_each(|&(node, cost)| (members[node].received, members[node].uncalled) = (cost, cost));
    for (index, edge) in graph.edges.iter().enumerate().filter(|(_, it)| it.caller != it.callee) {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        let cycle = graph.nodes[caller].cycle;
        if changes_all || cycle.is_some() && cycle == graph.nodes[callee].cycle {
            members[caller].calls.push(index);
            members[callee].callers.push(index);
        } else {
            add_to(&mut members[caller].spent, edge.cost);
            add_to(&mut members[callee].received, edge.cost);
        }
    }
    members
}

#[derive(Clone, Default)]
struct Member {
    /// The edges whose costs may change.
    calls: Vec<usize>,
    callers: Vec<usize>,
    /// The costs of its calls, and of the calls to it, as far as they are settled.
    spent: i64,
    received: i64,
    /// The part of `received` that comes from no call.
    uncalled: i64,
    place: usize,
}

/// Takes next the function that has the least share of its cost from callers that are yet to come.
fn entry_first(members: &[Member], graph: &CostGraph) -> Vec<usize> {
    // A call that is always nested has no cost, but still leads somewhere.
    let weight = |edge: &usize| graph.edges[*edge].cost.unsigned_abs() as f64 + 1.0;
    let is_within = |edge: &usize| {
        let [caller, callee] =
            [graph.edges[*edge].caller, graph.edges[*edge].callee].map(|it| graph.nodes[it as usize].cycle);
        caller.is_some() && caller == callee
    };
    // For each function: the weight of the calls that are yet to come, of all, and how many come from outside its cycle.
    let waits = |member: &Member| {
        let open: f64 = member.callers.iter().map(weight).sum();
        let outer = member.callers.iter().filter(|edge| !is_within(edge)).count();
        (open, open + member.received.unsigned_abs() as f64, outer)
    };
    let mut waits: Vec<_> = members.iter().map(waits).collect();
    let key = |node: usize, (open, all, outer): (f64, f64, usize)| {
        (Reverse((outer > 0, (open / all.max(1.0)).max(0.0).to_bits())), graph.nodes[node].inclusive, node)
    };
    let mut next: BinaryHeap<_> = waits.iter().enumerate().map(|(node, &wait)| key(node, wait)).collect();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; members.len()]);
    while let Some((.., node)) = next.pop() {
        if std::mem::replace(&mut is_placed[node], true) {
            continue;
        }
        order.push(node);
        for edge in &members[node].calls {
            let callee = graph.edges[*edge].callee as usize;
            waits[callee].0 -= weight(edge);
            waits[callee].2 -= usize::from(!is_within(edge));
            next.push(key(callee, waits[callee]));
        }
    }
    order
}

/// All later members are settled. What a function spends beyond what it has received comes from its earlier
/// callers. If it has received more, the cycle was entered here, and the rest goes on to earlier members.
fn settle(
    node: usize,
    members: &mut [Member],
    CostGraph { nodes, edges, .. }: &mut CostGraph,
    passes_on: bool,
) {
    let Member { calls, callers, spent, received, uncalled, place } = members[node].clone();
    let is_earlier = |other: u32| members[other as usize].place < place;
    let from_earlier: Vec<_> = callers.into_iter().filter(|&edge| is_earlier(edges[edge].caller)).collect();
    let to_earlier: Vec<_> = calls.into_iter().filter(|&edge| is_earlier(edges[edge].callee)).collect();
    let spent = spent.saturating_add(nodes[node].self_cost);
    let taken = share_out(spent.saturating_sub(received).max(0), &from_earlier, edges);
    let passed_on =
        share_out(received.saturating_sub(spent).max(0) * i64::from(passes_on), &to_earlier, edges);
    for edge in from_earlier.into_iter().map(|edge| &edges[edge]) {
        add_to(&mut members[edge.caller as usize].spent, edge.cost);
    }
    for edge in to_earlier.into_iter().map(|edge| &edges[edge]) {
        add_to(&mut members[edge.callee as usize].received, edge.cost);
    }
    nodes[node].inclusive = spent.saturating_add(passed_on);
    let missing = nodes[node].inclusive.saturating_sub(received.saturating_add(taken));
    members[node].uncalled = uncalled.saturating_add(missing);
}

/// In proportion to the costs of the `chosen` edges. Gives what they took.
fn share_out(cost: i64, chosen: &[usize], edges: &mut [GraphEdge]) -> i64 {
    let has_outermost = chosen.iter().any(|&edge| edges[edge].cost != 0);
    let weight =
        |edge: &GraphEdge| if has_outermost { edge.cost } else { edge.gross.max(1) }.unsigned_abs() as f64;
    let whole: f64 = chosen.iter().map(|&edge| weight(&edges[edge])).sum();
    let mut rounding = Rounding::default();
    chosen.iter().for_each(|&edge| edges[edge].cost = rounding.part_of(cost, weight(&edges[edge]) / whole));
    if chosen.is_empty() { 0 } else { cost }
}

/// The cost that no caller accounts for. A cycle's goes to its largest member.
fn roots(graph: &CostGraph) -> Vec<(usize, i64)> {
    let largest = |members: &Vec<u32>| {
        members.iter().copied().max_by_key(|&member| graph.nodes[member as usize].inclusive)
    };
    let heads: Vec<_> = graph.cycles.iter().map(|members| largest(members).unwrap_or(0) as usize).collect();
    let head = |node: usize| graph.nodes[node].cycle.map_or(node, |cycle| heads[cycle as usize]);
    let mut uncalled = vec![0; graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate() {
        add_to(&mut uncalled[head(index)], node.self_cost);
    }
    for edge in &graph.edges {
        add_to(&mut uncalled[head(edge.caller as usize)], edge.cost);
        add_to(&mut uncalled[head(edge.callee as usize)], edge.cost.saturating_neg());
    }
    uncalled.into_iter().enumerate().filter(|&(_, cost)| cost > 0).collect()
}

/// The same where calls may be estimates, which leave no rest that could be trusted.
fn sure_roots(graph: &CostGraph) -> Vec<(usize, i64)> {
    let mut uncalled: Vec<_> =
        graph.nodes.iter().map(|node| Some(node.inclusive).filter(|_| !node.is_approximate)).collect();
    for edge in &graph.edges {
        let rest = &mut uncalled[edge.callee as usize];
        *rest = rest.filter(|_| !edge.is_approximate).map(|rest| rest.saturating_sub(edge.cost));
    }
    uncalled.into_iter().map(Option::unwrap_or_default).enumerate().filter(|&(_, cost)| cost > 0).collect()
}
