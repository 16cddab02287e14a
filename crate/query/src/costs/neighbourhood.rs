//! The part of a call graph around one function.

use crate::{CostGraph, Flows, Side};

pub struct Neighbourhood {
    /// Indices into the graph's nodes, the centre first.
    pub nodes: Vec<usize>,
    /// Indices into the graph's edges.
    pub edges: Vec<usize>,
    /// How many direct callers and callees were left out.
    pub pruned: usize,
}

/// Grows upwards and downwards along the calls that carry most of the centre's cost.
pub fn neighbourhood(
    graph: &CostGraph,
    flows: &Flows,
    centre: usize,
    least_share: f64,
    most_nodes: usize,
) -> Neighbourhood {
    let mut nodes = Vec::new();
    let mut followed = Vec::new();
    // A node, the share that reaches it, the node it is reached from, and the side of that one which it is on.
    let mut frontier = vec![(centre, 1.0_f64, centre, None)];
    while let Some(best) = (0..frontier.len()).rev().max_by(|&a, &b| frontier[a].1.total_cmp(&frontier[b].1))
    {
        let (node, share, from, side) = frontier.remove(best);
        if nodes.contains(&node) {
            continue;
        }
        nodes.push(node);
        followed.push(if side == Some(Side::Callers) { (node, from) } else { (from, node) });
        if nodes.len() >= most_nodes {
            break;
        }
        // Each step counts a little less, so that a long chain of wrappers cannot crowd out the near calls.
        for side in
            [Side::Callers, Side::Callees].into_iter().filter(|&it| side.is_none_or(|side| side == it))
        {
            let next = flows.shares(side, node).filter(|(_, part)| share * part >= least_share);
            frontier.extend(next.map(|(at, part)| (at, share * part * 0.7, node, Some(side))));
        }
    }
    let least_cost = graph.nodes[centre].inclusive.unsigned_abs() as f64 * least_share;
    let (mut edges, mut pruned) = (Vec::new(), 0);
    let mut is_shown = vec![false; graph.nodes.len()];
    nodes.iter().for_each(|&node| is_shown[node] = true);
    for (index, edge) in graph.edges.iter().enumerate() {
        let ends = (edge.caller as usize, edge.callee as usize);
        let is_direct = ends.0 == centre || ends.1 == centre;
        if !(is_shown[ends.0] && is_shown[ends.1]) {
            pruned += usize::from(is_direct);
        } else if is_direct
            || ends.0 == ends.1
            || followed.contains(&ends)
            || edge.cost.unsigned_abs() as f64 >= least_cost
        {
            edges.push(index);
        }
    }
    Neighbourhood { nodes, edges, pruned }
}
