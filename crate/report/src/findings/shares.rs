//! What the findings on costs share: the functions by size, and the words for a share of the total.

use model::{Document, FunctionId, Measure, Metric, Shape, Symbols, Unit, order};
use query::{Analysis, Basis, Costs, is_at_least};

use super::finding::Link;
use super::phrase;
use super::sentence::{Sentence, say};
use crate::text::words::in_sentence;
use crate::text::{printable, whole_name};

/// Percentages of the total.
pub const NOTABLE: u8 = 10;
pub const HEAVY: u8 = 20;

pub type Cost = (FunctionId, i64);

pub struct CostFindings<'a> {
    pub document: &'a Document,
    pub symbols: &'a Symbols,
    pub analysis: &'a Analysis,
    pub functions: Vec<Cost>,
    /// The costs are parts of the total, as the gains and losses between two runs are not.
    pub has_shares: bool,
}

/// The functions whose self cost is not 0, largest first and then by name.
pub fn ranked(analysis: &Analysis, symbols: &Symbols) -> Vec<Cost> {
    let costs = analysis.self_costs(symbols);
    let costs = costs.written().map(|(index, &cost)| (FunctionId(index as u32), cost));
    let mut functions: Vec<_> = costs.filter(|(it, cost)| *cost != 0 && !it.is_placeholder()).collect();
    let name = |it: &Cost| symbols.bytes(symbols.function(it.0).name);
    order::sort_by_size(&mut functions, |it| [it.1, 0, 0], |a, b| name(a).cmp(name(b)));
    functions
}

/// Those before the first that has an equal.
pub fn before_tie(functions: &[Cost]) -> &[Cost] {
    &functions[..functions.windows(2).position(|pair| pair[0].1 == pair[1].1).unwrap_or(functions.len())]
}

impl<'a> CostFindings<'a> {
    pub fn new(document: &'a Document, analysis: &'a Analysis) -> Self {
        let (symbols, functions) = (&document.symbols, ranked(analysis, &document.symbols));
        let has_shares = analysis.basis == Basis::Total
            && analysis.total > 0
            && functions.iter().all(|&(_, cost)| cost >= 0);
        Self { document, symbols, analysis, functions, has_shares }
    }

    pub fn has(&self, cost: i64, percent: u8) -> bool {
        self.has_shares && is_at_least(cost, percent, self.analysis.total)
    }

    /// "49%", or for memory "1.20 MiB, 49%". The metric is named where there is a choice.
    pub fn amount(&self, cost: i64) -> Sentence {
        let Analysis { measure, total, whole, basis, unfiltered, formula, .. } = self.analysis;
        let section = self.analysis.section(self.document);
        let (value, share) = (phrase::amount(cost, *measure), phrase::percent(cost, *whole, *measure));
        // An old Massif report has nothing but shares.
        let has_share = self.has_shares && cost <= *total && measure.unit != Unit::Percent;
        let mut text = match &section.shape {
            _ if !has_share => value,
            Shape::Table(_) => say!("{}, {}", value, share),
            _ if section.is_allocation => say!("{}, {}", value, share),
            _ => share.clone(),
        };
        if section.metrics.len() > 1 && measure.unit != Unit::Instructions {
            let title = printable(&formula.metric.title);
            text = say!(
                "{}{}",
                text,
                if has_share { say!(" of {}", in_sentence(&title)) } else { say!(" ({})", title) }
            );
        }
        let has_basis = *basis != Basis::Total && *whole != 0;
        if has_basis {
            text = say!("{}, {} of {}", text, share, whole_name(*basis));
        }
        if total != unfiltered && (has_share || has_basis) {
            text = say!("{} within the filters", text);
        }
        text
    }

    pub fn takes(&self, cost: i64, is_estimated: bool) -> Sentence {
        let section = self.analysis.section(self.document);
        // A trace script prints a stack each time that its probe fires.
        if let (Shape::Samples(samples), [Metric { measure: Measure { unit: Unit::Count, .. }, .. }]) =
            (&section.shape, &section.metrics[..])
            && samples.values[0].iter().all(|&value| value == 1)
        {
            return say!("is hit {}, {}", phrase::times(cost), self.amount(cost));
        }
        let verb = if section.is_allocation { "accounts for" } else { "takes" };
        say!("{} {}{}", verb, if is_estimated { "about " } else { "" }, self.amount(cost))
    }

    pub fn is_estimated(&self, function: FunctionId) -> bool {
        matches!(&self.analysis.costs, Costs::Graph(graph)
            if graph.node_of(function).is_some_and(|node| graph.nodes[node].is_estimated))
    }

    pub fn link(&self, view: &'static str) -> Link {
        Link { metric: self.analysis.scope.metric.clone(), ..Link::within(view, &self.analysis.scope) }
    }
}
