//! How the callers or callees of one function changed.

use model::order::by_magnitude;
use model::{FunctionId, Result, add_to, order};

use super::{Change, Comparison};
use crate::analysis::summed_calls;
use crate::numbers::Keyed;
use crate::ownership::Owners;
use crate::{LibraryCall, Side, library_calls};

#[derive(Clone, Copy, Default)]
pub struct Neighbour {
    /// `None` for the function's self cost, or for the calls without a recorded caller.
    pub function: Option<FunctionId>,
    pub cost: Change,
    pub calls: Option<Change>,
    pub is_in: [bool; 2],
    pub is_approximate: bool,
}

/// Largest change first, with the change of the function's inclusive cost.
pub fn neighbours(comparison: &Comparison, function: FunctionId, side: Side) -> (Vec<Neighbour>, Change) {
    let mut found = Keyed::new();
    let (mut rest, mut inclusive, mut counts_calls) = (Neighbour::default(), [0; 2], true);
    for (run, analysis) in comparison.sides.iter().enumerate() {
        let graph = analysis.graph(comparison.symbols());
        counts_calls &= graph.nodes.iter().any(|node| node.calls.is_some());
        let Some(node) = graph.node_of(function) else { continue };
        let mut listed = 0;
        for edge in &graph.edges {
            let (this, other) = side.ends(edge);
            // Merged clones leave an empty call of the function to itself.
            if this != node || this == other && edge.cost == 0 && edge.calls.unwrap_or(0) == 0 {
                continue;
            }
            let other = graph.nodes[other].function;
            let neighbour =
                found.entry(other, || Neighbour { function: Some(other), ..Neighbour::default() });
            *neighbour.cost.side(run) = comparison.value(run, edge.cost);
            *neighbour.calls.get_or_insert_default().side(run) = edge.calls.unwrap_or(0);
            neighbour.is_in[run] = true;
            neighbour.is_approximate |= edge.is_approximate;
            add_to(&mut listed, edge.cost);
        }
        let node = &graph.nodes[node];
        *rest.cost.side(run) = comparison.value(run, side.rest(node, listed));
        rest.is_approximate |= node.is_estimated;
        inclusive[run] = node.inclusive;
    }
    let mut found = found.values;
    found.iter_mut().for_each(|neighbour| neighbour.calls = neighbour.calls.filter(|_| counts_calls));
    found.extend((rest.cost != Change::default()).then_some(rest));
    order::sort_by(&mut found, |a, b| {
        let name = |it: &Neighbour| it.function.map(|function| comparison.symbols().name(function));
        by_magnitude(a.cost.delta(), b.cost.delta())
            .then_with(|| by_magnitude(a.cost.after, b.cost.after))
            .then_with(|| name(a).cmp(&name(b)))
    });
    (found, comparison.change(inclusive))
}

/// How much more each of the user's functions spends in each library function, largest change first.
pub fn library_changes(comparison: &Comparison) -> Result<Vec<LibraryCall>> {
    let (document, filter) = (&comparison.pair.document, &comparison.sides[1].scope.filter);
    if !filter.fold_libraries || comparison.section(1).is_allocation {
        return Ok(Vec::new());
    }
    let (owners, mut changes) = (Owners::new(document, filter), Vec::new());
    for (run, sign) in [(0, -1), (1, 1)] {
        for call in library_calls(document, &comparison.sides[run], &owners)? {
            changes.push(LibraryCall { cost: comparison.value(run, call.cost).saturating_mul(sign), ..call });
        }
    }
    Ok(summed_calls(changes))
}
