//! How the callers or callees of one function changed.

use model::order::by_magnitude;
use model::{FunctionId, Interner, Unit, add_to, order};
use query::Subject;

use super::table::{Figure, columns};
use super::{Change, Comparison, Status};
use crate::{RowName, Side, Table, text};

#[derive(Clone, Copy, Default)]
pub(super) struct Neighbour {
    /// `None` for the function's own code, or for the calls without a recorded caller.
    pub function: Option<FunctionId>,
    pub cost: Change,
    pub calls: Option<Change>,
    is_in: [bool; 2],
    is_approximate: bool,
}

/// Largest change first, with the change of the function's inclusive cost.
pub(super) fn neighbours(
    comparison: &Comparison,
    function: FunctionId,
    side: Side,
) -> (Vec<Neighbour>, Change) {
    let (mut known, mut found) = (Interner::default(), Vec::<Neighbour>::new());
    let (mut rest, mut inclusive, mut counts_calls) = (Neighbour::default(), [0; 2], true);
    for (run, analysis) in comparison.sides.iter().enumerate() {
        let graph = analysis.graph(comparison.symbols());
        counts_calls &= graph.nodes.iter().any(|node| node.calls.is_some());
        let Some(node) = graph.node_of(function) else { continue };
        let mut listed = 0;
        for edge in &graph.edges {
            let (this, other) =
                if side == Side::Callers { (edge.callee, edge.caller) } else { (edge.caller, edge.callee) };
            // Merged clones leave an empty call of the function to itself.
            if this as usize != node || this == other && edge.cost == 0 && edge.calls.unwrap_or(0) == 0 {
                continue;
            }
            let other = graph.nodes[other as usize].function;
            let index = known.intern(Subject::Function(other)) as usize;
            found.resize(known.rows().len(), Neighbour { function: Some(other), ..Neighbour::default() });
            let neighbour = &mut found[index];
            *neighbour.cost.side(run) = comparison.value(run, edge.cost);
            *neighbour.calls.get_or_insert_default().side(run) = edge.calls.unwrap_or(0);
            neighbour.is_in[run] = true;
            neighbour.is_approximate |= edge.is_approximate;
            add_to(&mut listed, edge.cost);
        }
        let node = &graph.nodes[node];
        let cost =
            if side == Side::Callers { node.inclusive.saturating_sub(listed).max(0) } else { node.own };
        *rest.cost.side(run) = comparison.value(run, cost);
        rest.is_approximate |= node.is_estimated;
        inclusive[run] = node.inclusive;
    }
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

pub fn calls_table(comparison: &Comparison, function: FunctionId, side: Side) -> Table {
    let (found, inclusive) = neighbours(comparison, function, side);
    let figures = |change: fn(&Neighbour) -> Option<Change>| -> Vec<_> {
        let figure = |it: &Neighbour| Figure {
            change: change(it),
            status: Status::of(it.is_in),
            is_approximate: it.is_approximate,
        };
        found.iter().map(figure).collect()
    };
    let mut shown =
        columns(&figures(|it| Some(it.cost)), comparison.measure, "The cost of these calls", false);
    if found.iter().any(|neighbour| neighbour.calls.is_some()) {
        let mut calls = columns(&figures(|it| it.calls), Unit::Calls.into(), "", false).swap_remove(2);
        (calls.id, calls.title) = ("calls", "Calls ±".to_owned());
        calls.help = "How many more or fewer calls were made.".to_owned();
        shown.push(calls);
    }
    let name = text::short_name(comparison.symbols().name(function));
    let (title, name_title, rest) = match side {
        Side::Callers => (format!("Who calls {name}"), "Caller", "(no caller recorded)"),
        Side::Callees => (format!("What {name} calls"), "Callee", "(its own code)"),
    };
    let row = |it: &Neighbour| {
        it.function.map_or(RowName::Text(rest.into()), |it| RowName::Subject(Subject::Function(it)))
    };
    Table {
        title,
        caption: format!("Its inclusive cost: {}.", inclusive.phrase(comparison.measure)),
        name_title,
        rows: found.iter().map(row).collect(),
        columns: shown,
        is_fixed: true,
        ..Table::default()
    }
}
