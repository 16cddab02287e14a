//! The chain of calls that most of the cost runs through.

use model::{FunctionId, Symbols, add_to};
use rustc_hash::FxHashMap;

use crate::{CostGraph, Costs, FrameTree};

/// Outermost first, and the cost of the last step.
type Path = (Vec<FunctionId>, i64);

/// Goes on for as long as the next step `is_heavy`.
pub fn heaviest_path(costs: &Costs, symbols: &Symbols, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    match costs {
        Costs::Stacks(tree) => through_stacks(tree, symbols, is_heavy),
        Costs::Graph(graph) => through_calls(graph, is_heavy),
    }
}

/// Rows are places in functions, so each step gathers all rows of one function.
fn through_stacks(tree: &FrameTree, symbols: &Symbols, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    let function = |row: usize| symbols.frame(tree.frame[row]).function;
    let (mut path, mut cost, mut rows) = (Vec::new(), 0, vec![0]);
    loop {
        let mut children = Vec::new();
        let mut costs = FxHashMap::<FunctionId, i64>::default();
        for child in rows.into_iter().flat_map(|row| tree.children(row)) {
            if !function(child).is_placeholder() {
                children.push(child);
                add_to(costs.entry(function(child)).or_default(), tree.inclusive[child]);
            }
        }
        let heaviest = costs.into_iter().max_by_key(|&(function, cost)| (cost, !function.index()));
        let Some((next, next_cost)) = heaviest.filter(|&(_, cost)| is_heavy(cost)) else {
            return (path, cost);
        };
        children.retain(|&row| function(row) == next);
        path.push(next);
        (cost, rows) = (next_cost, children);
    }
}

fn through_calls(graph: &CostGraph, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    let mut heaviest_call = vec![None; graph.nodes.len()];
    let mut is_called = vec![false; graph.nodes.len()];
    for edge in graph.edges.iter().filter(|edge| edge.caller != edge.callee) {
        is_called[edge.callee as usize] = true;
        let best = &mut heaviest_call[edge.caller as usize];
        if !edge.is_approximate || graph.nodes[edge.callee as usize].cycle.is_none() {
            *best = (*best).max(Some((edge.cost, edge.callee as usize)));
        }
    }
    let roots = (0..graph.nodes.len()).filter(|&node| !is_called[node]);
    let mut next = roots.map(|node| (graph.nodes[node].inclusive, node)).max();
    let (mut path, mut cost) = (Vec::new(), i64::MAX);
    // A call that costs more than the one before it was mostly reached another way.
    while let Some((next_cost, node)) = next.filter(|&(next, _)| is_heavy(next) && next <= cost) {
        path.push(graph.nodes[node].function);
        (cost, next) = (next_cost, heaviest_call[node].take());
    }
    (path, cost)
}
