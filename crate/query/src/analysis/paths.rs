//! The calls that most of the cost runs through.

use model::{FunctionId, Symbols, add_to};
use rustc_hash::FxHashMap;

use crate::{CostGraph, Costs, FrameTree, GraphEdge};

/// Outermost first, each step with its cost.
type Path = Vec<(FunctionId, i64)>;

/// Goes on for as long as the next step `is_heavy`. In stacks, a tie ends it too.
pub fn heaviest_path(costs: &Costs, symbols: &Symbols, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    match costs {
        Costs::Stacks(tree) => through_stacks(tree, symbols, is_heavy),
        Costs::Graph(graph) => through_calls(graph, is_heavy),
    }
}

/// Rows are places in functions, so each step gathers all rows of one function.
fn through_stacks(tree: &FrameTree, symbols: &Symbols, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    let function = |row: usize| symbols.frame(tree.frame[row]).function;
    let (mut path, mut rows) = (Vec::new(), vec![0]);
    loop {
        let mut children = Vec::new();
        let mut costs = FxHashMap::<FunctionId, i64>::default();
        for child in rows.into_iter().flat_map(|row| tree.children(row)) {
            if !function(child).is_placeholder() {
                children.push(child);
                add_to(costs.entry(function(child)).or_default(), tree.inclusive[child]);
            }
        }
        let is_alone = |&(_, most): &(_, i64)| costs.values().filter(|&&cost| cost == most).count() == 1;
        let heaviest =
            costs.iter().map(|(&it, &cost)| (it, cost)).max_by_key(|&(_, cost)| cost).filter(is_alone);
        let Some((next, next_cost)) = heaviest.filter(|&(_, cost)| is_heavy(cost)) else { return path };
        children.retain(|&row| function(row) == next);
        path.push((next, next_cost));
        rows = children;
    }
}

fn through_calls(graph: &CostGraph, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    let mut heaviest_call = vec![None; graph.nodes.len()];
    let mut uncalled: Vec<_> = graph.nodes.iter().map(|node| node.inclusive).collect();
    for edge in graph.edges.iter().filter(|edge| edge.caller != edge.callee) {
        add_to(&mut uncalled[edge.callee as usize], edge.cost.saturating_neg());
        let best = &mut heaviest_call[edge.caller as usize];
        if !edge.is_approximate || graph.nodes[edge.callee as usize].cycle.is_none() {
            *best = (*best).max(Some((edge.cost, edge.callee as usize)));
        }
    }
    // A root may be called too, as `clone` is, or a script that imports others.
    let root = (0..graph.nodes.len()).max_by_key(|&node| uncalled[node]);
    let mut next = root.map(|node| (graph.nodes[node].inclusive, node));
    let (mut path, mut cost) = (Vec::new(), i64::MAX);
    // A call that costs more than the one before it was mostly reached another way.
    while let Some((next_cost, node)) = next.filter(|&(next, _)| is_heavy(next) && next <= cost) {
        path.push((graph.nodes[node].function, next_cost));
        (cost, next) = (next_cost, heaviest_call[node].take());
    }
    path
}

/// Of the calls that `matter`, the one that is made most often, if that is often.
pub fn frequent_call<'a>(
    graph: &'a CostGraph,
    matters: &dyn Fn(&GraphEdge) -> bool,
) -> Option<&'a GraphEdge> {
    const MANY_CALLS: i64 = 1000;
    let edges =
        graph.edges.iter().filter(|edge| edge.caller != edge.callee && edge.calls >= Some(MANY_CALLS));
    edges.filter(|edge| matters(edge)).max_by_key(|edge| (edge.calls, edge.cost))
}
