//! All that a trend keeps of a run.

use model::{Document, FunctionId, Measure, Placeholder, Result, Shape, add_to, sum};

use super::Digest;
use crate::figure::measured_total;
use crate::ownership::Owners;
use crate::{Analysis, Paged, Scope, weigh};

/// Without any filter. For a heap, the true maximum.
pub fn total(document: &Document, scope: &Scope) -> Result<(i64, Measure)> {
    let section = scope.section(document)?;
    let formula = scope.formula(section)?;
    let total = match &section.shape {
        _ if let Ok(heap) = scope.heap(document) => crate::compare::most_heap(heap),
        Shape::CallGraph(graph) => {
            let parts = graph.selected(scope.part(graph)?);
            weigh(&formula.terms, |metric| sum(parts.iter().flat_map(|part| part.self_costs_in(metric))))
        }
        _ => formula.metric.total,
    };
    Ok((total, formula.metric.measure))
}

#[derive(Default)]
pub struct Summary {
    pub total: i64,
    /// Each function's self cost: as recorded, and with libraries folded. They add up to the total.
    pub costs: Vec<(FunctionId, [i64; 2])>,
    pub is_estimated: bool,
    pub digest: Digest,
}

pub fn summary(document: &Document, scope: &Scope) -> Result<Summary> {
    let (section, symbols, mut plain) = (scope.section(document)?, &document.symbols, scope.clone());
    (plain.filter.joins_unnamed, plain.filter.fold_libraries) = (true, false);
    let filter = Owners::new(document, &plain.filter).folding(section, &plain.filter);
    let own = Analysis::new(document, &Scope { filter, ..plain.clone() })?;
    let analysis = Analysis::new(document, &plain)?;
    let total = measured_total(document, &analysis)?;
    let both = [&analysis, &own].map(|analysis| {
        let mut costs = analysis.self_costs(symbols);
        let rest = total.saturating_sub(sum(costs.written().map(|it| *it.1)));
        add_to(&mut costs[Placeholder::NoStack.function().index()], rest);
        costs
    });
    let mut used: Vec<_> =
        both.iter().flat_map(Paged::written).filter(|it| *it.1 != 0).map(|it| it.0).collect();
    model::order::sort_by(&mut used, Ord::cmp);
    used.dedup();
    let costs = used.into_iter().map(|index| (FunctionId(index as u32), [both[0][index], both[1][index]]));
    let is_estimated =
        matches!(&own.costs, crate::Costs::Graph(graph) if graph.nodes.iter().any(|node| node.is_estimated));
    Ok(Summary { total, costs: costs.collect(), is_estimated, digest: Digest::new(document, &own)? })
}
