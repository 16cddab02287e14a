//! All that a trend keeps of a run.

use model::{Document, FunctionId, Measure, Result, Shape, sum};

use crate::figure::Figure;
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

pub struct Summary {
    pub total: i64,
    /// Each function's self cost: as recorded, and with libraries folded. A heap's are those of its fullest snapshot.
    pub costs: Vec<(FunctionId, [i64; 2])>,
    pub is_estimated: bool,
}

pub fn summary(document: &Document, scope: &Scope) -> Result<Summary> {
    let (section, symbols, heap) = (scope.section(document)?, &document.symbols, scope.heap(document).ok());
    let mut plain = Scope { snapshot: heap.map(|heap| heap.fullest() as u32), ..scope.as_printed() };
    plain.filter.fold_libraries = false;
    let filter = Owners::new(document, &plain.filter).folding(section, &plain.filter);
    let own = Analysis::new(document, &Scope { filter, ..plain.clone() })?;
    let analysis = Analysis::new(document, &plain)?;
    let total = match heap {
        Some(_) => Figure::new(document, &plain, None)?.measured,
        None => analysis.total,
    };
    let both = [&analysis, &own].map(|analysis| analysis.self_costs(symbols));
    let mut used: Vec<_> =
        both.iter().flat_map(Paged::written).filter(|it| *it.1 != 0).map(|it| it.0).collect();
    model::order::sort_by(&mut used, Ord::cmp);
    used.dedup();
    let costs = used.into_iter().map(|index| (FunctionId(index as u32), [both[0][index], both[1][index]]));
    let costs = costs.filter(|(function, _)| !function.is_placeholder());
    let is_estimated =
        matches!(&own.costs, crate::Costs::Graph(graph) if graph.nodes.iter().any(|node| node.is_estimated));
    Ok(Summary { total, costs: costs.collect(), is_estimated })
}
