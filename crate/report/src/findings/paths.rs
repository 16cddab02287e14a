//! The chain of calls that most of the cost runs through.

use model::{FunctionId, Symbols, add_to};
use query::{CostGraph, Costs, FrameTree};
use rustc_hash::FxHashMap;

use super::Finding;
use super::costs::Teller;
use super::words::{chain, is_at_least};

/// A path goes on while it holds this percentage of the total.
const HEAVY: u8 = 20;
const MOST_SHOWN: usize = 4;

/// Outermost first, and the cost of the last step.
type Path = (Vec<FunctionId>, i64);

pub fn finding(teller: &Teller) -> Option<Finding> {
    let (symbols, analysis) = (&teller.document.symbols, teller.analysis);
    let is_heavy = |cost| teller.has_shares && is_at_least(cost, HEAVY, analysis.total);
    let (mut path, cost) = match &analysis.costs {
        Costs::Stacks(tree) => through_stacks(tree, symbols, &is_heavy),
        Costs::Graph(graph) => through_calls(graph, &is_heavy),
    };
    path.dedup();
    let start = path.iter().position(|&function| symbols.name(function) == "main").unwrap_or(0);
    let (path, last) = (&path[start..], *path.last()?);
    if path.len() < 2 {
        return None;
    }
    let skipped = path.len().saturating_sub(MOST_SHOWN);
    let shown = format!("{}{}", if skipped > 0 { "… > " } else { "" }, chain(&path[skipped..], symbols));
    let amount = teller.amount(cost);
    let text = match analysis.costs {
        Costs::Stacks(_) => format!("The heaviest path is {shown}: {amount}."),
        Costs::Graph(_) => {
            let about = if analysis.scope.filter.rules.is_empty() { "" } else { "about " };
            format!(
                "The heaviest calls lead {shown}; the last costs {about}{amount}. Whole stacks were not recorded."
            )
        }
    };
    Some(Finding::new("hot-path", text, teller.link("flame")).about(last, symbols))
}

/// Rows are places in functions, so each step gathers all rows of one function.
fn through_stacks(tree: &FrameTree, symbols: &Symbols, is_heavy: &dyn Fn(i64) -> bool) -> Path {
    let function = |row: usize| symbols.frame(tree.frame[row]).function;
    let (mut path, mut cost, mut rows) = (Vec::new(), 0, vec![0]);
    loop {
        let mut children = Vec::new();
        let mut costs = FxHashMap::<FunctionId, i64>::default();
        for row in rows {
            let mut child = row + 1;
            while child < tree.end[row] as usize {
                if !function(child).is_placeholder() {
                    children.push(child);
                    add_to(costs.entry(function(child)).or_default(), tree.inclusive[child]);
                }
                child = tree.end[child] as usize;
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
