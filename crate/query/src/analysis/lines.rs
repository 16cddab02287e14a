//! Costs by source line and address, from stacks or from a call graph.

use model::{Document, Frame, FunctionId, Result, Shape, add_to};

use crate::costs::RowCall;
use crate::filter::{LineFilter, Recorded};
use crate::numbers::Keyed;
use crate::{Action, Analysis, AtLine, CallSite, Costs, Filter, LineCost, Scope, Wanted, replay};

/// One place can be visited many times, and its costs add up. The flag marks a filter's estimate.
/// Stacks give all their lines, whichever are wanted.
pub fn visit_places(
    document: &Document,
    analysis: &Analysis,
    wanted: Wanted,
    visit: &mut dyn FnMut(AtLine, bool),
) {
    let symbols = &document.symbols;
    match (&analysis.costs, &analysis.section(document).shape) {
        (Costs::Graph(costs), Shape::CallGraph(graph)) => {
            let (terms, part) = (&analysis.formula.terms, analysis.scope.part.map(|part| part as usize));
            let Some(changes) = &analysis.changes else {
                return replay(graph, terms, part, wanted, &mut |found| visit(found, false));
            };
            let mut filter = LineFilter::new(changes, costs, symbols, visit);
            let Filter { fold_libraries, rules, .. } = &analysis.scope.filter;
            let seeks_own_lines = *fold_libraries || rules.iter().any(|rule| rule.action == Action::Only);
            let owners = changes.owners.as_deref().filter(|_| seeks_own_lines);
            Recorded { document, graph, terms, part }.replay(owners, wanted, &mut |found| filter.add(found));
            filter.finish(&|function| wanted.has(function) && !matches!(wanted, Wanted::AddressesOf(_)));
        }
        (Costs::Stacks(tree), _) => {
            let function = |row: usize| -> FunctionId { symbols.frame(tree.frame[row]).function };
            let place = |row: usize, cost| {
                let frame = symbols.frame(tree.frame[row]);
                LineCost {
                    function: frame.function,
                    file: frame.file,
                    line: frame.line,
                    cost,
                    ..LineCost::default()
                }
            };
            for row in tree.rows().filter(|&row| tree.self_cost(row) != 0) {
                visit(AtLine::SelfCost(place(row, tree.self_cost(row))), false);
            }
            for RowCall { caller, callee, cost, outermost, calls } in tree.row_calls(symbols) {
                let site = |cost, calls, is_recursive| {
                    let (from, callee) = (place(caller, cost), function(callee));
                    AtLine::Call(CallSite { from, callee, calls, is_recursive })
                };
                // One row can hold both kinds of call. Its count goes with the first.
                let is_all_nested = outermost == 0 && cost != 0;
                if !is_all_nested {
                    visit(site(outermost, calls, false), false);
                }
                if outermost != cost {
                    visit(site(cost.saturating_sub(outermost), calls.filter(|_| is_all_nested), true), false);
                }
            }
        }
        _ => {}
    }
}

pub struct WorstLine {
    pub frame: Frame,
    pub count: i64,
    pub total: i64,
    pub is_estimated: bool,
}

/// The line with the greatest self cost in a metric.
pub fn worst_line(document: &Document, scope: &Scope, metric: &str) -> Result<Option<WorstLine>> {
    let analysis = Analysis::new(document, &Scope { metric: Some(metric.to_owned()), ..scope.clone() })?;
    let (mut lines, total) = (Keyed::new(), analysis.total);
    visit_places(document, &analysis, Wanted::Lines, &mut |found, is_estimated| {
        if let AtLine::SelfCost(at) = found {
            let line =
                lines.entry(at.frame(), || WorstLine { frame: at.frame(), count: 0, total, is_estimated });
            add_to(&mut line.count, at.cost);
            line.is_estimated |= is_estimated;
        }
    });
    Ok(lines.values.into_iter().max_by_key(|line| (line.count, line.frame)))
}
