use model::order::sort_indices;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The groups of two or more nodes that all reach each other, each in ascending order.
pub fn find(node_count: usize, edges: impl ExactSizeIterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(node_count, edges.len());
    for _ in 0..node_count {
        graph.add_node(());
    }
    for (caller, callee) in edges {
        graph.add_edge(NodeIndex::from(caller), NodeIndex::from(callee), ());
    }
    let mut cycles = Vec::new();
    // Unlike Tarjan's in this library, it does not recurse.
    for component in kosaraju_scc(&graph).iter().filter(|component| component.len() > 1) {
        let mut members: Vec<_> = component.iter().map(|node| node.index() as u32).collect();
        sort_indices(&mut members, &mut |a, b| a.cmp(&b));
        cycles.push(members);
    }
    cycles
}
