//! Filters on a call graph. It does not record which of a function's calls came through which caller,
//! so cost is split in proportion, and a figure that needed such a split is marked as estimated.

use model::{Document, FunctionId, Placeholder, Result, sum};

use super::merge::{Merged, keep_entries, merge};

use super::scale::{Fate, focus, hide};
use super::{Marks, Matcher};
use crate::ownership::{Owners, home_file};
use crate::{CostGraph, Filter, GraphEdge, GraphNode};

/// What a filter did to each function, so that it can be done to the function's lines too.
#[derive(Debug, Default)]
pub struct Changes {
    /// For each of the document's functions.
    pub fates: Vec<Fate>,
    pub merged: Merged,
}

impl Changes {
    pub fn of(&self, function: FunctionId) -> Fate {
        self.fates[function.index()]
    }
}

pub fn filter_graph(
    mut graph: CostGraph,
    filter: &Filter,
    document: &Document,
) -> Result<(CostGraph, Changes)> {
    let symbols = &document.symbols;
    let matcher = Matcher::new(&filter.rules, symbols)?;
    let mark = |node: &GraphNode| match filter.rules.is_empty() {
        true => Marks::default(),
        false => matcher.marks(node.function, home_file(node.function, symbols)),
    };
    let marks: Vec<_> = graph.nodes.iter().map(mark).collect();
    let mut fates = vec![Fate { activity: 1.0, remaining: 1.0, ..Fate::default() }; marks.len()];
    if marks.iter().any(|marks| marks.is_hidden) {
        hide(&mut graph, &mut fates, &|node| marks[node].is_hidden);
    }
    if matcher.focus_bits() != 0 {
        focus_on_all(&mut graph, &mut fates, &marks, matcher.focus_bits());
    }
    let total = sum(graph.nodes.iter().map(|node| node.self_cost));
    let mut is_merged: Vec<_> = marks.iter().map(|marks| marks.is_merged).collect();
    let owners = filter.fold_libraries.then(|| Owners::new(document, filter));
    if let Some(owners) = &owners {
        let role = |node: usize| owners.of(graph.nodes[node].function);
        for (node, fate) in fates.iter_mut().enumerate() {
            fate.own_file = role(node).is_own().then(|| home_file(graph.nodes[node].function, symbols));
            is_merged[node] |= owners.is_mixed && !role(node).is_own() && marks[node].focus == 0;
        }
        keep_entries(&graph, &mut is_merged, &|node| !marks[node].is_merged && role(node).is_telling());
    }
    let merged = if is_merged.contains(&true) { merge(&mut graph, &is_merged) } else { Merged::default() };
    let mut changes = Changes { fates: vec![Fate::default(); symbols.functions().len()], merged };
    for ((node, fate), is_merged) in graph.nodes.iter().zip(fates).zip(is_merged) {
        changes.fates[node.function.index()] = Fate { is_merged, ..fate };
    }
    let mut graph = retain(graph, &changes);
    add_rest(&mut graph, total);
    limit_estimates(&mut graph, total);
    Ok((graph, changes))
}

/// Narrows from the outside in. The rules may name their functions in either order.
fn focus_on_all(graph: &mut CostGraph, fates: &mut Vec<Fate>, marks: &[Marks], bits: u32) {
    let narrowed = |order: &mut dyn Iterator<Item = u32>| {
        let (mut graph, mut fates) = (graph.clone(), fates.clone());
        for bit in order.map(|index| 1 << index).filter(|bit| bits & bit != 0) {
            focus(&mut graph, &mut fates, &|node| marks[node].focus & bit != 0);
        }
        (sum(graph.nodes.iter().map(|node| node.self_cost)), graph, fates)
    };
    let mut kept = narrowed(&mut (0..32));
    if bits.count_ones() > 1 {
        let mut other = narrowed(&mut (0..32).rev());
        if other.0 > kept.0 {
            std::mem::swap(&mut kept, &mut other);
        }
        // Each runs under the other.
        if other.0 != 0 && other.1 != kept.1 {
            kept.1.nodes.iter_mut().for_each(|node| (node.is_estimated, node.is_approximate) = (true, true));
        }
    }
    (*graph, *fates) = (kept.1, kept.2);
}

fn retain(graph: CostGraph, changes: &Changes) -> CostGraph {
    let mut kept = CostGraph::default();
    let mut moved = Vec::new();
    for node in graph.nodes {
        let stays = changes.of(node.function).stays();
        moved.push(stays.then_some(kept.nodes.len() as u32));
        kept.nodes.extend(stays.then_some(node));
    }
    kept.set_edges(graph.edges.into_iter().filter_map(|edge| {
        Some(GraphEdge { caller: moved[edge.caller as usize]?, callee: moved[edge.callee as usize]?, ..edge })
    }));
    kept
}

/// The cost of a merged function that has no remaining caller goes to "other".
fn add_rest(graph: &mut CostGraph, total: i64) {
    let self_cost = total.saturating_sub(sum(graph.nodes.iter().map(|node| node.self_cost)));
    if self_cost != 0 {
        let is_estimated = graph.nodes.iter().any(|node| node.is_estimated);
        let other = GraphNode { function: Placeholder::Hidden.function(), ..GraphNode::default() };
        graph.nodes.push(GraphNode { self_cost, inclusive: self_cost, is_estimated, ..other });
    }
}

/// Shares that are estimated one by one can contradict each other, most of all in a cycle.
fn limit_estimates(CostGraph { nodes, edges, .. }: &mut CostGraph, total: i64) {
    if nodes.iter().any(|node| node.self_cost < 0) {
        return;
    }
    for node in &mut *nodes {
        let limited = node.inclusive.min(total).max(node.self_cost);
        // Valgrind's own sums are off by an instruction or two.
        node.is_approximate |= limited.abs_diff(node.inclusive) > 2;
        node.inclusive = limited;
    }
    for edge in edges {
        let callee = &nodes[edge.callee as usize];
        let limited = edge.cost.min(if edge.is_approximate && !callee.is_approximate {
            callee.inclusive
        } else {
            total
        });
        edge.is_approximate |= limited.abs_diff(edge.cost) > 2;
        edge.cost = limited;
    }
}
