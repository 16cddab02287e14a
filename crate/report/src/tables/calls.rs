//! The callers or callees of one function.

use model::{Symbols, order, sum};
use query::{Analysis, Basis, CostGraph, GraphEdge, PlaceCost, Side, Subject};

use super::{Amounts, Column, RowName, Table};
use crate::text;

/// How many members of a cycle are named.
const NAMED_MEMBERS: usize = 4;

/// `node` indexes the analysis' graph. With `places`, a caller has a row for each line that it calls from.
pub fn calls_table(
    analysis: &Analysis,
    symbols: &Symbols,
    node: usize,
    side: Side,
    places: &[PlaceCost],
) -> Table {
    let graph = analysis.graph(symbols);
    let function = &graph.nodes[node];
    let subject = |edge: &GraphEdge| Subject::Function(graph.nodes[side.ends(edge).1].function);
    let is_call = |it: &&PlaceCost| side == Side::Callers && it.place.callee == Some(function.function);
    let mut calls: Vec<_> = places.iter().filter(is_call).collect();
    order::sort_by(&mut calls, |a, b| a.place.frame.function.0.cmp(&b.place.frame.function.0));
    let mut named = Vec::new();
    for edge in graph.edges.iter().filter(|edge| side.ends(edge).0 == node) {
        let caller = graph.nodes[side.ends(edge).1].function;
        let first = calls.partition_point(|it| it.place.frame.function.0 < caller.0);
        let sites = calls[first..].iter().take_while(|it| it.place.frame.function == caller);
        // The lines of an estimate need not add up, and then the costliest stands for all.
        if sum(sites.clone().map(|it| it.cost)) == edge.cost && sites.clone().count() > 1 {
            let edge_of = |it: &PlaceCost| GraphEdge { cost: it.cost, calls: it.calls, ..edge.clone() };
            named.extend(sites.map(|it| (RowName::Caller(it.place.frame), edge_of(it))));
        } else {
            let site = sites.max_by_key(|it| it.cost).map(|it| RowName::Caller(it.place.frame));
            named.push((site.unwrap_or(RowName::Subject(subject(edge))), edge.clone()));
        }
    }
    order::sort_by(&mut named, |(_, a), (_, b)| {
        order::by_magnitude(a.cost, b.cost)
            .then(b.calls.cmp(&a.calls))
            .then_with(|| subject(a).compare(subject(b), symbols))
    });
    let (mut rows, mut edges): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    let listed = sum(edges.iter().map(|edge| edge.cost));
    let rest = side.rest(function, listed);
    let (title, name_title, rest_name) = headings(side, symbols.name(function.function));
    if rest != 0 {
        let place = edges.partition_point(|edge| order::by_magnitude(edge.cost, rest).is_le());
        rows.insert(place, RowName::Text(rest_name.into()));
        let is_approximate = function.is_estimated;
        edges.insert(place, GraphEdge { cost: rest, is_approximate, ..GraphEdge::default() });
    }

    let mut costs = Amounts::costs(analysis, edges.iter().map(|edge| (Some(edge.cost), edge.is_approximate)));
    // Gains and losses cancel in a function's inclusive cost as they do in the total.
    let whole = if analysis.basis == Basis::Total {
        costs.whole = Some(function.inclusive);
        format!("its inclusive cost of {}", text::with_unit(function.inclusive, analysis.measure))
    } else {
        format!("{}, {}", text::whole_name(analysis.basis), text::with_unit(analysis.whole, analysis.measure))
    };
    let help = format!("The cost of these calls, and its share of {whole}.");
    let mut columns = vec![Column::new("cost", "Cost", &help, costs)];
    if edges.iter().any(|edge| edge.calls.is_some()) {
        let all = (side == Side::Callers).then(|| sum(edges.iter().filter_map(|edge| edge.calls)));
        let help = "How many calls were made. For a caller, also its share of all calls to the function.";
        columns.push(Column::calls(help, edges.iter().map(|edge| edge.calls), all));
    }
    let mut caption = format!("Shares of cost are of {whole}.");
    let given = listed.saturating_add(rest);
    if side == Side::Callers {
        caption += &recursion_note(graph, symbols, node);
    } else if given > function.inclusive.saturating_add(function.inclusive / 2000) {
        caption += match function.cycle {
            Some(_) => " The rows exceed it, because calls within the cycle come back to this function.",
            None => " The file gives these calls more than that; they are shown as given.",
        };
    }
    if analysis.basis != Basis::Base
        && edges.iter().any(|edge| edge.cost > analysis.whole.saturating_add(analysis.whole / 2000))
    {
        caption += " The file gives a call more than its total; it is shown as given.";
    }
    Table { title, caption, name_title, rows, columns, is_fixed: true, ..Table::default() }
}

/// The title, the heading over the names, and the name of the row for the rest.
pub(super) fn headings(side: Side, function: &str) -> (String, &'static str, &'static str) {
    let name = text::short_name(function);
    match side {
        Side::Callers => (format!("Who calls {name}"), "Caller", "(no caller recorded)"),
        Side::Callees => (format!("What {name} calls"), "Callee", "(its own code)"),
    }
}

fn recursion_note(graph: &CostGraph, symbols: &Symbols, node: usize) -> String {
    const COUNTED_ONCE: &str =
        "A nested call's cost is already in the outermost one, so it adds calls here but no cost.";
    let function = &graph.nodes[node];
    let Some(cycle) = function.cycle else {
        let calls_itself =
            graph.edges.iter().any(|edge| (edge.caller, edge.callee) == (node as u32, node as u32));
        return if calls_itself { format!(" It calls itself. {COUNTED_ONCE}") } else { String::new() };
    };
    let others = graph.cycles[cycle as usize].iter().filter(|&&member| member as usize != node);
    let name = |&member: &u32| text::short_name(symbols.name(graph.nodes[member as usize].function));
    let mut names = others.clone().take(NAMED_MEMBERS).map(name).collect::<Vec<_>>().join(", ");
    if let more @ 1.. = others.count().saturating_sub(NAMED_MEMBERS) {
        names += &format!(" and {} more", text::grouped(more as i64));
    }
    let counting = match function.is_approximate {
        true => {
            "The file does not record recursion depth, so calls within the cycle (≈) count nested cost again."
        }
        false => COUNTED_ONCE,
    };
    format!(" It is in a cycle with {names}: each can call the others. {counting}")
}
