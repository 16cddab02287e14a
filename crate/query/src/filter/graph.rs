//! Filters on a call graph. It does not record which of a function's calls came through which caller,
//! so cost is split in proportion, and a figure that needed such a split is marked as estimated.

use model::{Placeholder, Result, Symbols, add_to, order, sum};
use rustc_hash::FxHashMap;

use super::{Marks, Matcher};
use crate::{CostGraph, Flows, GraphEdge, GraphNode, Rule};

/// A merged function passes its calls on to at most this many of its callers, the largest.
const MOST_HEIRS: usize = 12;

pub fn filter_graph(mut graph: CostGraph, rules: &[Rule], symbols: &Symbols) -> Result<CostGraph> {
    let matcher = Matcher::new(rules, symbols)?;
    let mark =
        |node: &GraphNode| matcher.marks(node.function, symbols.text(symbols.function(node.function).file));
    let marks: Vec<Marks> = graph.nodes.iter().map(mark).collect();
    let mut is_kept = vec![true; marks.len()];
    for bit in (0..32).map(|index| 1 << index).filter(|bit| matcher.focus_bits() & bit != 0) {
        let shares = Flows::new(&graph).under(&|node| marks[node].focus & bit != 0);
        scale(&mut graph, &mut is_kept, &shares, &vec![1.0; shares.len()]);
    }
    if marks.iter().any(|marks| marks.is_hidden) {
        let (flows, is_hidden) = (Flows::new(&graph), |node: usize| marks[node].is_hidden);
        let [outside, avoiding] = [flows.under(&is_hidden), flows.through(&is_hidden)]
            .map(|shares| shares.into_iter().map(|share| 1.0 - share).collect::<Vec<_>>());
        scale(&mut graph, &mut is_kept, &outside, &avoiding);
    }
    let is_merged: Vec<_> = marks.iter().map(|marks| marks.is_merged).collect();
    if is_merged.contains(&true) {
        merge(&mut graph, &is_merged);
        is_kept.iter_mut().zip(is_merged).for_each(|(is_kept, is_merged)| *is_kept &= !is_merged);
    }
    Ok(retain(graph, &is_kept))
}

/// Valgrind's sums can be off by an instruction or two, so a share this near to 0 or 1 counts as exact.
fn is_split(share: f64) -> bool {
    share > 1e-6 && share < 1.0 - 1e-6
}

fn part_of(value: i64, share: f64) -> i64 {
    if is_split(share) { (value as f64 * share).round() as i64 } else { value * i64::from(share > 0.5) }
}

/// Keeps `activity` of each function's calls, and `remaining` of the cost of each call that is kept.
fn scale(graph: &mut CostGraph, is_kept: &mut [bool], activity: &[f64], remaining: &[f64]) {
    for (index, node) in graph.nodes.iter_mut().enumerate() {
        is_kept[index] &= activity[index] > 1e-6;
        node.self_cost = part_of(node.self_cost, activity[index]);
        node.inclusive = part_of(node.inclusive, activity[index] * remaining[index]);
        node.calls = node.calls.map(|calls| part_of(calls, activity[index]));
        node.removed_share = 1.0 - (1.0 - node.removed_share) * activity[index];
        node.is_estimated |= is_split(activity[index]);
        node.is_approximate |= node.is_estimated || is_split(remaining[index]);
    }
    for edge in &mut graph.edges {
        let (activity, remaining) = (activity[edge.caller as usize], remaining[edge.callee as usize]);
        edge.cost = part_of(edge.cost, activity * remaining);
        edge.calls = edge.calls.map(|calls| part_of(calls, activity));
        edge.is_approximate |= is_split(activity) || is_split(remaining);
    }
}

fn merge(graph: &mut CostGraph, is_merged: &[bool]) {
    let flows = Flows::new(graph);
    let returning = flows.through(&|node| !is_merged[node]);
    let heirs = heirs(graph, &flows, is_merged);
    let total = sum(graph.nodes.iter().map(|node| node.self_cost));
    let mut passed_on = Vec::new();
    for edge in &graph.edges {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        if !is_merged[caller] && is_merged[callee] {
            let node = &mut graph.nodes[caller];
            add_to(&mut node.self_cost, part_of(edge.cost, 1.0 - returning[callee]));
            node.is_estimated |= edge.cost != 0 && (is_split(returning[callee]) || edge.is_approximate);
        } else if is_merged[caller] && !is_merged[callee] {
            passed_on.extend(heirs[caller].iter().map(|&(heir, share)| GraphEdge {
                caller: heir,
                callee: edge.callee,
                calls: edge.calls.map(|calls| part_of(calls, share)),
                cost: if heir == edge.callee { 0 } else { part_of(edge.cost, share) },
                is_approximate: edge.is_approximate || is_split(share),
            }));
        }
    }
    graph.edges.extend(passed_on);
    // The cost of a merged function that has no remaining caller goes to "other".
    let kept = graph.nodes.iter().zip(is_merged).filter(|(_, is_merged)| !**is_merged);
    let is_estimated = kept.clone().any(|(node, _)| node.is_estimated);
    let self_cost = total.saturating_sub(sum(kept.map(|(node, _)| node.self_cost)));
    if self_cost > 0 {
        let other = GraphNode { function: Placeholder::Hidden.function(), ..GraphNode::default() };
        graph.nodes.push(GraphNode { self_cost, inclusive: self_cost, is_estimated, ..other });
    }
}

/// For each merged function, its nearest callers that stay, with the share of its cost under each.
fn heirs(graph: &CostGraph, flows: &Flows, is_merged: &[bool]) -> Vec<Vec<(u32, f64)>> {
    let mut heirs: Vec<Vec<(u32, f64)>> = vec![Vec::new(); graph.nodes.len()];
    let mut shares = FxHashMap::<u32, f64>::default();
    // Callers come before callees except in a cycle, which needs the second round.
    for node in flows.callers_first().chain(flows.callers_first()).filter(|&node| is_merged[node]) {
        for (caller, share) in flows.caller_shares(node) {
            let itself = [(caller as u32, 1.0)];
            for &(heir, part) in if is_merged[caller] { &heirs[caller][..] } else { &itself } {
                *shares.entry(heir).or_default() += share * part;
            }
        }
        heirs[node] = shares.drain().collect();
        order::sort_by(&mut heirs[node], |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        heirs[node].truncate(MOST_HEIRS);
    }
    heirs
}

/// Nodes beyond `is_kept` stay.
fn retain(graph: CostGraph, is_kept: &[bool]) -> CostGraph {
    let mut kept = CostGraph::default();
    let mut moved = Vec::new();
    for (index, node) in graph.nodes.into_iter().enumerate() {
        let stays = is_kept.get(index).copied().unwrap_or(true);
        moved.push(stays.then_some(kept.nodes.len() as u32));
        kept.nodes.extend(stays.then_some(node));
    }
    kept.set_edges(graph.edges.into_iter().filter_map(|edge| {
        Some(GraphEdge { caller: moved[edge.caller as usize]?, callee: moved[edge.callee as usize]?, ..edge })
    }));
    kept
}
