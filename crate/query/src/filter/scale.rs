//! Keeps or removes the cost in and under some functions of a call graph.

use model::add_to;

use crate::numbers::{Rounding, is_split, part_of};
use crate::{CostGraph, Flows, Side};

/// What a filter did to one function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fate {
    /// The share of its calls that are kept.
    pub activity: f64,
    /// The share of such a call's cost that is kept.
    pub remaining: f64,
    pub is_merged: bool,
    /// All its calls, if what remains of them is exact.
    pub exact_calls: Option<i64>,
    /// It is the user's, libraries are folded, and no binary says which lines their code was inlined into.
    pub guesses_lines: bool,
}

impl Fate {
    pub fn stays(self) -> bool {
        self.activity > 1e-6 && !self.is_merged
    }
}

pub fn focus(graph: &mut CostGraph, fates: &mut [Fate], is_marked: &dyn Fn(usize) -> bool) {
    let shares = shares_under(graph, &Flows::of_all_calls(graph), is_marked);
    scale(graph, fates, &shares, &vec![1.0; shares.len()]);
}

pub fn hide(graph: &mut CostGraph, fates: &mut [Fate], is_marked: &dyn Fn(usize) -> bool) {
    let flows = Flows::of_all_calls(graph);
    let [outside, avoiding] = [shares_under(graph, &flows, is_marked), flows.through(is_marked)]
        .map(|shares| shares.into_iter().map(|share| 1.0 - share).collect::<Vec<_>>());
    scale(graph, fates, &outside, &avoiding);
}

/// For each function, the share of its cost that arose in or under a marked one.
fn shares_under(graph: &CostGraph, flows: &Flows, is_marked: &dyn Fn(usize) -> bool) -> Vec<f64> {
    let nodes = || 0..graph.nodes.len();
    // Shares settle slowly in deep recursion, so what only a marked function leads to is found first.
    let is_root =
        |&node: &usize| flows.shares(Side::Callers, node).map(|(_, share)| share).sum::<f64>() < 1.0 - 1e-6;
    let marked: Vec<_> = nodes().filter(|&node| is_marked(node)).collect();
    let is_free = flows.reached(Side::Callees, nodes().filter(is_root).collect(), &|node| !is_marked(node));
    let is_below = flows.reached(Side::Callees, marked.clone(), &|_| true);
    let is_sure = |node: usize| is_below[node] && !is_free[node];
    let shares = flows.under(&is_sure);
    match marked[..] {
        [only] if graph.nodes[only].cycle.is_some() => {
            let settled = calibrated(&shares, graph, only);
            let spread = flows.spread(Side::Callers, &|node| settled[node].or(is_sure(node).then_some(1.0)));
            spread
                .into_iter()
                .zip(shares)
                .map(|(new, old)| if is_split(old) { still_split(new) } else { old })
                .collect()
        }
        _ => shares,
    }
}

/// An estimate must not pass for exact by reaching 0 or 1.
fn still_split(share: f64) -> f64 {
    share.clamp(2e-6, 1.0 - 2e-6)
}

/// The shares of the members of a function's cycle, scaled so that they add up to that function's cost.
fn calibrated(shares: &[f64], graph: &CostGraph, marked: usize) -> Vec<Option<f64>> {
    let node = &graph.nodes[marked];
    let is_member = |other: u32| graph.nodes[other as usize].cycle == node.cycle;
    let mut spent: Vec<_> = graph.nodes.iter().map(|node| node.self_cost as f64).collect();
    let mut known = node.inclusive;
    for edge in graph.edges.iter().filter(|edge| is_member(edge.caller)) {
        spent[edge.caller as usize] += if is_member(edge.callee) { 0.0 } else { edge.gross as f64 };
        // Without recursion depths only the least is known, which is also what any single call cost.
        if node.is_approximate && edge.caller as usize == marked && edge.calls == Some(1) {
            known = known.max(edge.cost);
        }
    }
    let members: Vec<_> = (0..shares.len()).filter(|&other| is_member(other as u32)).collect();
    let scaled = |member: usize, power: f64| match shares[member] {
        share if is_split(share) => still_split(share * power.exp2()),
        share => share,
    };
    let (mut low, mut high) = (if node.is_approximate { 0.0 } else { -20.0 }, 20.0);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        let total: f64 = members.iter().map(|&member| spent[member] * scaled(member, middle)).sum();
        *(if total < known as f64 { &mut low } else { &mut high }) = middle;
    }
    (0..shares.len()).map(|other| is_member(other as u32).then(|| scaled(other, high))).collect()
}

/// Keeps `activity` of each function's calls, and `remaining` of the cost of each call that is kept.
fn scale(graph: &mut CostGraph, fates: &mut [Fate], activity: &[f64], remaining: &[f64]) {
    let is_left_exact = exact_remainders(graph, remaining);
    // For each function: the calls that it keeps, whether any of them is an estimate, and whether it makes any.
    let mut received = vec![(0, false, false); graph.nodes.len()];
    for edge in &mut graph.edges {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        let (share, is_only_call) =
            (activity[caller] * remaining[callee], edge.cost == graph.nodes[callee].inclusive);
        let is_in_cycle = graph.nodes[callee].cycle.is_some() && is_split(activity[callee]);
        received[callee].1 |= is_split(activity[caller]) || edge.is_approximate || is_in_cycle;
        // With the outer calls gone, a nested one may be the outermost.
        let cost = if is_in_cycle && caller != callee { edge.gross } else { edge.cost };
        (edge.cost, edge.gross) = (part_of(cost, share), part_of(edge.gross, share));
        edge.calls = edge.calls.map(|calls| part_of(calls, activity[caller]));
        edge.is_approximate |= is_split(activity[caller])
            || is_in_cycle
            || is_split(remaining[callee]) && !(is_only_call && is_left_exact[callee]);
        add_to(&mut received[callee].0, edge.calls.unwrap_or(0));
        received[caller].2 = true;
    }
    let mut rounding = Rounding::default();
    for (index, (node, fate)) in graph.nodes.iter_mut().zip(fates).enumerate() {
        let ((calls, is_guessed, has_callees), is_partial) = (received[index], is_split(activity[index]));
        node.self_cost = rounding.part_of(node.self_cost, activity[index]);
        node.inclusive = part_of(node.inclusive, activity[index] * remaining[index]);
        node.calls = node.calls.map(|all| if is_partial { calls } else { part_of(all, activity[index]) });
        // The calls that are kept give the inclusive cost, but not how it divides.
        node.is_estimated |= is_partial && (is_guessed || has_callees);
        node.is_approximate |=
            is_partial && is_guessed || is_split(remaining[index]) && (is_partial || !is_left_exact[index]);
        (fate.activity, fate.remaining) =
            (fate.activity * activity[index], fate.remaining * remaining[index]);
        fate.exact_calls = node.calls.filter(|_| !node.is_approximate);
    }
}

/// For each function, whether `remaining` of its whole cost is exact: it is unless the function shares with
/// other callers a callee that loses part of its cost.
fn exact_remainders(graph: &CostGraph, remaining: &[f64]) -> Vec<bool> {
    let mut is_exact: Vec<_> = graph.nodes.iter().map(|node| node.cycle.is_none()).collect();
    let flows = Flows::new(graph);
    for node in flows.callers_first().rev().filter(|&node| is_split(remaining[node])) {
        let is_whole = is_exact[node];
        flows
            .shares(Side::Callers, node)
            .for_each(|(caller, share)| is_exact[caller] &= is_whole && !is_split(share));
    }
    is_exact
}
