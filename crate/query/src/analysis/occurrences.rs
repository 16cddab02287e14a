//! Finds where functions are in a call tree, which is too large to grow whole.

use std::collections::BinaryHeap;

use model::Symbols;

use crate::{Analysis, Flows, Side, Tree};

/// The search gives up after so many nodes.
const MOST_VISITS: usize = 30_000;

pub struct Occurrences {
    /// The costliest first. None is below another.
    pub nodes: Vec<usize>,
    /// There may be cheaper ones.
    pub is_cut: bool,
}

/// At most `limit` nodes of the functions that are marked.
pub fn occurrences(
    tree: &mut Tree,
    analysis: &Analysis,
    symbols: &Symbols,
    marks: &[bool],
    limit: usize,
) -> Occurrences {
    let leads_to_one = leading_to(analysis, symbols, marks, tree.shape.is_inverted);
    let (mut nodes, mut pending) = (Vec::new(), BinaryHeap::from([(0, 0)]));
    for _ in 0..MOST_VISITS {
        if nodes.len() == limit {
            break;
        }
        let Some((_, node)) = pending.pop() else { break };
        let function = |tree: &Tree, node: usize| tree.nodes[node].subject?.function(symbols);
        if function(tree, node).is_some_and(|function| marks[function.index()]) {
            nodes.push(node);
            continue;
        }
        for child in tree.children(node, analysis, symbols) {
            let cost = tree.nodes[child].cost.unsigned_abs();
            if cost >= analysis.least_cost()
                && function(tree, child).is_none_or(|it| leads_to_one[it.index()])
            {
                pending.push((cost, child));
            }
        }
    }
    Occurrences { nodes, is_cut: !pending.is_empty() }
}

/// The marked functions, and all that can be above them in the tree.
fn leading_to(analysis: &Analysis, symbols: &Symbols, marks: &[bool], is_inverted: bool) -> Vec<bool> {
    let graph = analysis.graph(symbols);
    let marked = (0..graph.nodes.len()).filter(|&node| marks[graph.nodes[node].function.index()]).collect();
    let upwards = if is_inverted { Side::Callees } else { Side::Callers };
    let mut leads = marks.to_vec();
    for (node, is_above) in graph.nodes.iter().zip(Flows::new(graph).reached(upwards, marked, &|_| true)) {
        leads[node.function.index()] |= is_above;
    }
    leads
}
