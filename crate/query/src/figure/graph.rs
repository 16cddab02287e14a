//! Bounds from a call graph. Where a filter had to estimate, they come from the graph without the filter.

use model::{Document, Placeholder, Result, sum};

use super::{Doubt, Figure, Meant};
use crate::filter::matching_nodes;
use crate::is_nameless;
use crate::{Action, Analysis, CostGraph, Flows, GraphNode, Scope, Side};

/// `all` is the scope's graph without the filter.
pub fn figure(document: &Document, scope: &Scope, all: &Analysis, meant: Option<&Meant>) -> Result<Figure> {
    let (symbols, filter) = (&document.symbols, &scope.filter);
    let filtered = Analysis::new(document, scope)?;
    let (whole, graph) = (all.graph(symbols), filtered.graph(symbols));
    let mut kept = Figure::exact(filtered.total);
    if graph.nodes.iter().any(|node| node.is_estimated) {
        (kept.least, kept.most) = kept_bounds(document, scope, all)?;
    }
    let mut figure = match meant {
        None => kept,
        Some(meant) => {
            let marks =
                |graph: &CostGraph| graph.nodes.iter().map(|it| meant.marks[it.function.index()]).collect();
            let (marks, all_marks): (Vec<_>, Vec<_>) = (marks(graph), marks(whole));
            let merges = filter.fold_libraries
                || filter.rules.iter().any(|rule| matches!(rule.action, Action::Merge | Action::Only));
            let mut figure = cost_of(graph, &marks, meant.is_inclusive, kept.most);
            let is_merged_away = merges && !marks.contains(&true);
            if is_merged_away || marked(graph, &marks).any(|node| node.is_estimated) || !figure.is_exact() {
                // Hiding and focusing only take cost away, and merging adds only that of the function's callees.
                let unfiltered = |is_inclusive| cost_of(whole, &all_marks, is_inclusive, all.total);
                let removed = all.total.saturating_sub(kept.least);
                figure.least = unfiltered(meant.is_inclusive).least.saturating_sub(removed).max(0);
                figure.most = unfiltered(meant.is_inclusive || merges && !is_merged_away).most.min(kept.most);
                figure.measured = figure.measured.max(figure.least);
            }
            figure
        }
    };
    figure.doubts.extend((!figure.is_exact()).then_some(Doubt::Estimated));
    let unlisted = whole.node_of(Placeholder::BelowThreshold.function());
    figure.add_doubtful(unlisted.map_or(0, |node| whole.nodes[node].self_cost), Doubt::BelowThreshold);
    if let Some(meant) = meant.filter(|meant| meant.is_absent) {
        let is_unnamed: Vec<_> =
            whole.nodes.iter().map(|node| is_nameless(symbols.name(node.function))).collect();
        let calls =
            whole.edges.iter().filter(|it| is_unnamed[it.callee as usize] && !is_unnamed[it.caller as usize]);
        let called = if meant.is_inclusive { sum(calls.map(|edge| edge.gross)) } else { 0 };
        figure.add_doubtful(called.max(cost_of(whole, &is_unnamed, false, all.total).most), Doubt::Unnamed);
    }
    figure.most = figure.most.min(all.total.max(figure.measured));
    Ok(figure)
}

fn marked<'a>(graph: &'a CostGraph, marks: &'a [bool]) -> impl Iterator<Item = &'a GraphNode> {
    graph.nodes.iter().zip(marks).filter(|it| *it.1).map(|it| it.0)
}

/// The least and the most that is under every focus and under nothing hidden.
fn kept_bounds(document: &Document, scope: &Scope, all: &Analysis) -> Result<(i64, i64)> {
    let (graph, rules) = (all.graph(&document.symbols), &scope.filter.rules);
    let under = |rules: &[_]| {
        matching_nodes(graph, rules, &document.symbols).map(|marks| cost_of(graph, &marks, true, all.total))
    };
    let hidden =
        under(&rules.iter().filter(|rule| rule.action == Action::Hide).cloned().collect::<Vec<_>>())?;
    let (mut least, mut most) =
        (all.total.saturating_sub(hidden.most), all.total.saturating_sub(hidden.least));
    for rule in rules.iter().filter(|rule| rule.action == Action::Focus) {
        let focused = under(std::slice::from_ref(rule))?;
        least = least.saturating_sub(all.total.saturating_sub(focused.least));
        most = most.min(focused.most);
    }
    Ok((least.max(0), most))
}

/// The cost of the marked nodes together, in which one that runs under another counts once.
fn cost_of(graph: &CostGraph, marks: &[bool], is_inclusive: bool, total: i64) -> Figure {
    let self_cost = sum(marked(graph, marks).map(|node| node.self_cost));
    if !is_inclusive {
        return Figure::exact(self_cost);
    }
    let inclusive = sum(marked(graph, marks).map(|node| node.inclusive));
    let is_within =
        |caller: u32, callee: u32| caller != callee && marks[caller as usize] && marks[callee as usize];
    let within = sum(graph.edges.iter().filter(|it| is_within(it.caller, it.callee)).map(|edge| edge.cost));
    let mut figure = Figure::exact(inclusive.saturating_sub(within));
    let is_approximate = marked(graph, marks).any(|node| node.is_approximate);
    if is_approximate || marked(graph, marks).count() > 1 && may_nest_unseen(graph, marks) {
        let exact = marked(graph, marks).filter(|node| !node.is_approximate).map(|node| node.inclusive);
        figure.least = exact.fold(self_cost, i64::max);
        figure.most = if is_approximate { total } else { inclusive.min(total) };
        figure.measured = figure.measured.min(figure.most).max(figure.least);
    }
    figure
}

/// Whether a marked node can run under another in a way that the calls between the two do not show.
fn may_nest_unseen(graph: &CostGraph, marks: &[bool]) -> bool {
    let leaving =
        graph.edges.iter().filter(|edge| marks[edge.caller as usize] && !marks[edge.callee as usize]);
    let callees = leaving.map(|edge| edge.callee as usize).collect();
    let is_below = Flows::new(graph).reached(Side::Callees, callees, &|_| true);
    (0..marks.len()).any(|node| marks[node] && (is_below[node] || graph.nodes[node].cycle.is_some()))
}
