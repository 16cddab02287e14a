//! Weighs the calls of an unrolled graph, so that no function is passed more cost than it has.

use crate::CostGraph;

const ROUNDS: usize = 60;

/// A copy whose edges have the weights as their costs. `order` has callers first, and calls against it count
/// for nothing.
pub fn fitted(graph: &CostGraph, order: &[usize]) -> CostGraph {
    let count = graph.nodes.len();
    let mut place = vec![0; count];
    order.iter().enumerate().for_each(|(at, &node)| place[node] = at);
    let mut callers = vec![Vec::new(); count];
    for (index, edge) in graph.edges.iter().enumerate() {
        let (caller, callee) = (edge.caller as usize, edge.callee as usize);
        if place[caller] < place[callee] {
            // A call that is always nested must still be able to take cost.
            callers[callee].push((caller, index, edge.cost.max(0) as f64 + edge.gross.max(1) as f64 / 1e3));
        }
    }
    let (restraint, pull, flows) = (vec![1.0; count], vec![1.0; count], vec![0.0; graph.edges.len()]);
    let mut fit = Fit { callers, restraint, pull, flows };
    (0..ROUNDS).for_each(|_| fit.round(graph, order));
    let mut fitted = graph.clone();
    for &(_, edge, _) in fit.callers.iter().flatten() {
        fitted.edges[edge].cost = fit.flows[edge].round() as i64;
    }
    fitted
}

/// A function that is passed too much holds back, and so does all that it calls.
struct Fit {
    /// For each function, its callers with the edge and its cost.
    callers: Vec<Vec<(usize, usize, f64)>>,
    restraint: Vec<f64>,
    pull: Vec<f64>,
    flows: Vec<f64>,
}

impl Fit {
    /// Not inlined: a browser switches to optimized code only between calls.
    #[inline(never)]
    fn round(&mut self, graph: &CostGraph, order: &[usize]) {
        let [restraint, pull, flows] = [&mut self.restraint[..], &mut self.pull, &mut self.flows];
        let mut spent: Vec<_> = graph.nodes.iter().map(|node| node.self_cost.max(0) as f64).collect();
        for &node in order.iter().rev() {
            let callers = &self.callers[node];
            let whole: f64 = callers.iter().map(|&(caller, _, cost)| cost * pull[caller]).sum();
            for &(caller, edge, cost) in callers {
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
            let weights = self.callers[node].iter().map(|&(caller, _, cost)| (cost * pull[caller], cost));
            let (pulled, all) = weights.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            pull[node] = restraint[node].min(if all > 0.0 { pulled / all } else { 1.0 });
        }
    }
}
