//! Weighs the calls of an unrolled graph, so that no function is passed more cost than it has.

use crate::CostGraph;

const ROUNDS: usize = 60;

/// A copy whose edges have the weights as their costs. `order` has callers first, and calls against it count
/// for nothing.
pub fn fitted(graph: &CostGraph, order: &[usize]) -> CostGraph {
    let count = graph.nodes.len();
    let mut place = vec![0; count];
    order.iter().enumerate().for_each(|(at, &node)| place[node] = at);
    // For each function, its callers with the edge and its cost.
    let mut callers = vec![Vec::new(); count];
    for (index, edge) in graph.edges.iter().enumerate() {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        if place[caller] < place[callee] {
            // A call that is always nested must still be able to take cost.
            callers[callee].push((caller, index, edge.cost.max(0) as f64 + edge.gross.max(1) as f64 / 1e3));
        }
    }
    // A function that is passed too much holds back, and so does all that it calls.
    let (mut restraint, mut pull) = (vec![1.0_f64; count], vec![1.0; count]);
    let mut flows = vec![0.0; graph.edges.len()];
    for _ in 0..ROUNDS {
        let mut spent: Vec<_> = graph.nodes.iter().map(|node| node.self_cost.max(0) as f64).collect();
        for &node in order.iter().rev() {
            let whole: f64 = callers[node].iter().map(|&(caller, _, cost)| cost * pull[caller]).sum();
            for &(caller, edge, cost) in &callers[node] {
                flows[edge] = spent[node] * cost * pull[caller] / whole;
                spent[caller] += flows[edge];
            }
        }
        for &node in order {
            let function = &graph.nodes[node];
            if !function.is_approximate && spent[node] > 0.0 {
                restraint[node] =
                    (restraint[node] * (function.inclusive as f64 / spent[node]).sqrt()).clamp(1e-3, 1.0);
            }
            let weights = callers[node].iter().map(|&(caller, _, cost)| (cost * pull[caller], cost));
            let (pulled, all) = weights.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            pull[node] = restraint[node].min(if all > 0.0 { pulled / all } else { 1.0 });
        }
    }
    let mut fitted = graph.clone();
    callers.iter().flatten().for_each(|&(_, edge, _)| fitted.edges[edge].cost = flows[edge].round() as i64);
    fitted
}
