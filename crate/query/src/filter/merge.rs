//! Gives the cost of merged functions to the callers that stay.
//!
//! A call to a merged function becomes self cost, less the calls back to functions that stay. That is exact
//! unless several callers share the code that calls back.

use model::{FunctionId, add_to, order, sum};
use rustc_hash::FxHashMap;

use crate::numbers::{Few, Rounding, is_split, part_of};
use crate::{CostGraph, Flows, GraphEdge, Side, is_at_least};

/// A merged function passes its calls on to at most this many of its callers, the largest.
const MOST_HEIRS: usize = 12;
/// Stands for the heir of what runs under no function that stays.
const NOBODY: u32 = u32::MAX;
/// Percent of the total.
const LEAST_ENTRY: u8 = 1;

#[derive(Debug, Default)]
pub struct Merged {
    /// By caller and merged callee.
    pub calls: FxHashMap<(FunctionId, FunctionId), Absorbed>,
    /// For each caller, what its calls to merged functions passed on.
    pub passed_on: FxHashMap<FunctionId, i64>,
    /// For each function, those that it now calls in place of a merged one.
    pub callbacks: FxHashMap<FunctionId, Vec<(FunctionId, GraphEdge)>>,
}

/// What became of the calls from one function to a merged one.
#[derive(Clone, Copy, Debug)]
pub struct Absorbed {
    /// What the caller's self cost gained.
    pub cost: i64,
    /// What the calls cost before.
    pub gross: i64,
}

struct Inheritance {
    flows: Flows,
    edges: Vec<GraphEdge>,
    /// For each function, its nearest callers that stay.
    heirs: Vec<Few<u32>>,
    /// For each function, the part of its cost that no call accounts for.
    uncalled: Vec<i64>,
}

impl Inheritance {
    fn new(graph: &CostGraph, is_merged: &[bool]) -> Self {
        let calls = || graph.edges.iter().filter(|edge| edge.caller != edge.callee);
        let mut received = vec![0; graph.nodes.len()];
        calls().for_each(|edge| add_to(&mut received[edge.callee as usize], edge.gross));
        // `clone` is called by `pthread_create`, and is also where the new thread begins. A call that costs
        // far more than all calls to its caller did not come through them.
        let starts_anew = |edge: &GraphEdge| {
            let paid = received[edge.caller as usize];
            is_merged[edge.caller as usize] && !edge.is_approximate && paid > 0 && edge.cost / 2 > paid
        };
        let mut edges = Vec::with_capacity(graph.edges.len());
        edges.extend(calls().filter(|edge| !starts_anew(edge)).cloned());
        let mut gross = CostGraph { nodes: graph.nodes.clone(), edges, cycles: Vec::new() };
        gross.nodes.iter_mut().for_each(|node| node.inclusive = 0);
        let (flows, edges) = (Flows::of_all_calls(&gross), gross.edges);
        let mut uncalled: Vec<_> = graph.nodes.iter().map(|node| node.self_cost).collect();
        for edge in &edges {
            add_to(&mut uncalled[edge.caller as usize], edge.gross);
            add_to(&mut uncalled[edge.callee as usize], edge.gross.saturating_neg());
        }
        let heirs = find_heirs(&flows, is_merged);
        Self { flows, edges, heirs, uncalled }
    }

    /// For each function: whether it makes one of the chosen calls back, itself or through merged ones.
    fn leads_to(&self, is_merged: &[bool], is_chosen: &dyn Fn(&GraphEdge) -> bool) -> Vec<bool> {
        let is_callback =
            |edge: &&GraphEdge| is_merged[edge.caller as usize] && !is_merged[edge.callee as usize];
        let callbacks =
            self.edges.iter().filter(is_callback).filter(|edge| edge.gross != 0 && is_chosen(edge));
        let callers = callbacks.map(|edge| edge.caller as usize).collect();
        self.flows.reached(Side::Callers, callers, &|node| is_merged[node])
    }

    /// The calls from merged functions to those that stay, as calls from the heirs.
    fn callbacks(&self, is_merged: &[bool]) -> Vec<GraphEdge> {
        let heirs = self.shares(is_merged, &self.leads_to(is_merged, &|_| true));
        let mut callbacks = Vec::new();
        for edge in self.edges.iter().filter(|edge| !is_merged[edge.callee as usize]) {
            let heirs = &heirs[edge.caller as usize];
            let all: f64 = heirs.iter().map(|&(_, share)| share).sum();
            // A function's outermost calls did not come from itself.
            let others: f64 = heirs.iter().filter(|it| it.0 != edge.callee).map(|&(_, share)| share).sum();
            for &(heir, share) in heirs.iter().filter(|&&(heir, _)| heir != NOBODY) {
                let cost = if heir == edge.callee { 0 } else { part_of(edge.cost, share / others) };
                let nested = if others == 0.0 { edge.gross } else { edge.gross.saturating_sub(edge.cost) };
                callbacks.push(GraphEdge {
                    caller: heir,
                    callee: edge.callee,
                    calls: edge.calls.map(|calls| part_of(calls, share / all)),
                    cost,
                    gross: cost.saturating_add(part_of(nested, share / all)),
                    is_approximate: edge.is_approximate || is_split(share / all),
                });
            }
        }
        callbacks
    }

    /// For each merged function, its heirs with the share of its cost under each.
    fn shares(&self, is_merged: &[bool], calls_back: &[bool]) -> Vec<Vec<(u32, f64)>> {
        let mut heirs: Vec<Vec<(u32, f64)>> = vec![Vec::new(); is_merged.len()];
        let mut shares = FxHashMap::<u32, f64>::default();
        // Callers come before callees except in a cycle, which needs further rounds.
        for node in (0..4).flat_map(|_| self.flows.callers_first()).filter(|&node| is_merged[node]) {
            match self.heirs[node] {
                Few::One(heir) => _ = shares.insert(heir, 1.0),
                Few::Several if calls_back[node] => {
                    for (caller, share) in self.flows.shares(Side::Callers, node) {
                        let itself = [(caller as u32, 1.0)];
                        for &(heir, part) in if is_merged[caller] { &heirs[caller][..] } else { &itself } {
                            *shares.entry(heir).or_default() += share * part;
                        }
                    }
                }
                _ => continue,
            }
            heirs[node] = shares.drain().collect();
            order::sort_by(&mut heirs[node], |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            heirs[node].truncate(MOST_HEIRS);
        }
        heirs
    }
}

fn find_heirs(flows: &Flows, is_merged: &[bool]) -> Vec<Few<u32>> {
    let start = |node: usize| match is_merged[node] {
        false => Few::One(node as u32),
        true if flows.shares(Side::Callers, node).next().is_none() => Few::One(NOBODY),
        true => Few::None,
    };
    let mut heirs: Vec<_> = (0..is_merged.len()).map(start).collect();
    let mut open: Vec<_> = (0..heirs.len()).filter(|&node| heirs[node] != Few::None).collect();
    while let Some(node) = open.pop() {
        let inherited = heirs[node];
        for (callee, _) in flows.shares(Side::Callees, node).filter(|&(callee, _)| is_merged[callee]) {
            if heirs[callee].add(inherited) {
                open.push(callee);
            }
        }
    }
    heirs
}

/// Work that no remaining function has asked for, such as the loader's, keeps its outermost name.
pub fn keep_entries(graph: &CostGraph, is_merged: &mut [bool], is_telling: &dyn Fn(usize) -> bool) {
    let inheritance = Inheritance::new(graph, is_merged);
    let calls_back = inheritance.leads_to(is_merged, &|_| true);
    let total = sum(graph.nodes.iter().map(|node| node.self_cost));
    let mut is_covered = vec![false; is_merged.len()];
    for node in inheritance.flows.callers_first() {
        is_covered[node] =
            inheritance.flows.shares(Side::Callers, node).any(|(caller, _)| is_covered[caller]);
        let is_entry = inheritance.heirs[node] == Few::One(NOBODY) && !calls_back[node] && !is_covered[node];
        if is_entry && is_telling(node) && is_at_least(graph.nodes[node].inclusive, LEAST_ENTRY, total) {
            (is_merged[node], is_covered[node]) = (false, true);
        }
    }
}

pub fn merge(graph: &mut CostGraph, is_merged: &[bool]) -> Merged {
    let inheritance = Inheritance::new(graph, is_merged);
    let mut merged = Merged::default();
    let callbacks = inheritance.callbacks(is_merged);
    let absorbed = absorbed_costs(graph, &inheritance, is_merged, &callbacks);
    for (edge, (cost, is_estimated)) in inheritance.edges.iter().zip(absorbed) {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        if !is_merged[caller] && is_merged[callee] {
            let cost = if is_estimated { cost.min(edge.gross.max(0)) } else { cost };
            let ends = (graph.nodes[caller].function, graph.nodes[callee].function);
            merged.calls.insert(ends, Absorbed { cost, gross: edge.gross });
            add_to(merged.passed_on.entry(ends.0).or_default(), edge.gross.saturating_sub(cost));
            add_to(&mut graph.nodes[caller].self_cost, cost);
            graph.nodes[caller].is_estimated |= is_estimated;
        }
    }
    for edge in callbacks {
        let [heir, callee] = [edge.caller, edge.callee].map(|node| graph.nodes[node as usize].function);
        merged.callbacks.entry(heir).or_default().push((callee, edge.clone()));
        graph.edges.push(edge);
    }
    merged
}

/// For each edge into a merged function: what its caller gains, and whether that is an estimate.
fn absorbed_costs(
    graph: &CostGraph,
    inheritance: &Inheritance,
    is_merged: &[bool],
    callbacks: &[GraphEdge],
) -> Vec<(i64, bool)> {
    let Inheritance { flows, edges, heirs, uncalled } = inheritance;
    let returning = flows.through(&|node| !is_merged[node]);
    let has_one_heir = |node: u32| matches!(heirs[node as usize], Few::One(heir) if heir != NOBODY);
    let is_unsure = |edge: &GraphEdge| edge.is_approximate || !has_one_heir(edge.caller);
    let is_shared = inheritance.leads_to(is_merged, &is_unsure);
    let enters = |edge: &GraphEdge| !is_merged[edge.caller as usize] && is_merged[edge.callee as usize];
    // For each caller: what its calls back cost, what each callee's share would give, and whether that is a guess.
    let mut returns = vec![(0, 0.0, false); is_merged.len()];
    callbacks.iter().for_each(|edge| add_to(&mut returns[edge.caller as usize].0, edge.gross));
    for edge in edges.iter().filter(|edge| enters(edge)) {
        returns[edge.caller as usize].1 += edge.gross as f64 * returning[edge.callee as usize];
        returns[edge.caller as usize].2 |= edge.gross != 0 && is_shared[edge.callee as usize];
    }
    let mut roundings = vec![Rounding::default(); is_merged.len()];
    let absorb = |edge: &GraphEdge| {
        let (returned, expected, is_guess) = returns[edge.caller as usize];
        let correction = if expected == 0.0 { 1.0 } else { returned as f64 / expected };
        let share = 1.0 - returning[edge.callee as usize] * correction;
        let is_estimated =
            is_guess && returning[edge.callee as usize] > 0.0 || edge.is_approximate && edge.gross != 0;
        match enters(edge) {
            true => (
                roundings[edge.caller as usize].part_of(edge.gross, share.max(0.0)),
                is_estimated || share < -1e-6,
            ),
            false => (0, false),
        }
    };
    let mut absorbed: Vec<_> = edges.iter().map(absorb).collect();
    let merged_nodes = || (0..is_merged.len()).filter(|&node| is_merged[node]);
    if graph.nodes.iter().all(|node| node.self_cost >= 0) {
        let roots = merged_nodes().filter(|&node| heirs[node] == Few::One(NOBODY) && uncalled[node] > 0);
        let ownerless = roots.map(|node| uncalled[node] as f64 * (1.0 - returning[node])).sum();
        fit(&mut absorbed, sum(merged_nodes().map(|node| graph.nodes[node].self_cost)), ownerless);
    }
    absorbed
}

/// Makes the estimates add up to what the exact costs leave of `available`, less the share of the `ownerless`.
fn fit(absorbed: &mut [(i64, bool)], available: i64, ownerless: f64) {
    let total = |is_estimated| sum(absorbed.iter().filter(|it| it.1 == is_estimated).map(|it| it.0));
    let (left, estimated) = (available.saturating_sub(total(false)), total(true));
    let (share, mut rounding) =
        (left.max(0) as f64 / (estimated as f64 + ownerless).max(1.0), Rounding::default());
    absorbed.iter_mut().filter(|it| it.1).for_each(|it| it.0 = rounding.part_of(it.0, share));
    // Some profilers give calls more than their callees spent.
    let mut excess = left.saturating_neg();
    if excess > 0 {
        for index in order::sorted_indices(absorbed.len(), &mut |a, b| absorbed[b].0.cmp(&absorbed[a].0)) {
            let (cost, is_estimated) = &mut absorbed[index as usize];
            let taken = excess.min(*cost).max(0);
            (*cost, *is_estimated, excess) = (*cost - taken, *is_estimated || taken > 0, excess - taken);
        }
    }
}
