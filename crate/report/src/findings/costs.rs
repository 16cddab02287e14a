//! Where the cost of a profile without snapshots goes.

use model::{Document, FunctionId, Result, Shape, Symbols, Unit, add_to, sum};
use query::{Analysis, CostGraph, Costs, Scope};

use super::words::{is_at_least, name, share};
use super::{Finding, Link, misses, paths, tails};
use crate::text::{grouped, printable, with_unit};

/// Percent of the total.
const DOMINANT: u8 = 10;
/// A function is called very often from this count if it gets a tenth of all calls, and from 100 times
/// this count in any case.
const MANY_CALLS: i64 = 1000;

pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let (symbols, section) = (&document.symbols, scope.section(document)?);
    let analysis = Analysis::new(document, scope)?;
    let teller = Teller::new(document, &analysis);
    let mut findings = crate::blocks::findings(document, scope);
    if section.contention.is_some() {
        findings.extend(crate::contention::findings(document, &analysis)?);
    }
    findings.extend(tails::finding(&section.histograms));
    if matches!(section.shape, Shape::Table(_)) {
        findings.extend(teller.largest_key());
    } else {
        findings.extend(teller.dominant_function());
        if !matches!(&analysis.costs, Costs::Stacks(tree) if tree.calls.is_empty()) {
            findings.extend(frequent_call(analysis.graph(symbols), symbols));
        }
        findings.extend(misses::findings(document, scope)?);
        findings.extend(paths::finding(&teller));
    }
    if findings.is_empty() {
        findings.push(teller.nothing());
    }
    Ok(findings)
}

pub struct Teller<'a> {
    pub document: &'a Document,
    pub analysis: &'a Analysis,
    /// The functions that have a cost of their own.
    own: Vec<(FunctionId, i64)>,
    /// Differences between runs have no shares.
    pub has_shares: bool,
}

impl<'a> Teller<'a> {
    fn new(document: &'a Document, analysis: &'a Analysis) -> Self {
        let symbols = &document.symbols;
        let mut own = vec![0; symbols.functions().len()];
        match &analysis.costs {
            Costs::Graph(graph) => {
                graph.nodes.iter().for_each(|it| add_to(&mut own[it.function.index()], it.own))
            }
            Costs::Stacks(tree) => {
                for row in tree.rows() {
                    add_to(&mut own[symbols.frame(tree.frame[row]).function.index()], tree.self_cost(row));
                }
            }
        }
        let has_shares = analysis.total > 0 && own.iter().all(|&cost| cost >= 0);
        let named = (0..).map(FunctionId).zip(own).filter(|(it, cost)| *cost != 0 && !it.is_placeholder());
        Self { document, analysis, own: named.collect(), has_shares }
    }

    /// "1,200 samples, 40.0% of the total"
    pub fn amount(&self, cost: i64) -> String {
        let Analysis { measure, total, unfiltered, formula, .. } = self.analysis;
        let mut text = with_unit(cost, *measure);
        if self.analysis.section(self.document).metrics.len() > 1 && measure.unit != Unit::Instructions {
            text += &format!(" ({})", printable(&formula.metric.title));
        }
        let whole = if total == unfiltered { "the total" } else { "the filtered total" };
        text + &share(cost, if self.has_shares { *total } else { 0 }, whole)
    }

    pub fn link(&self, view: &'static str) -> Link {
        Link { metric: self.analysis.scope.metric.clone(), ..Link::to(view) }
    }

    /// Of equal ones, the first by name.
    fn largest(&self) -> Option<(FunctionId, i64)> {
        let name = |function| self.document.symbols.name(function);
        let by_size = |a: &(_, i64), b: &(_, i64)| {
            model::order::by_magnitude(a.1, b.1).then_with(|| name(a.0).cmp(name(b.0)))
        };
        self.own.iter().copied().min_by(by_size)
    }

    fn dominant_function(&self) -> Option<Finding> {
        let (symbols, (function, cost)) = (&self.document.symbols, self.largest()?);
        if self.has_shares && !is_at_least(cost, DOMINANT, self.analysis.total) {
            return None;
        }
        let is_estimated = matches!(&self.analysis.costs, Costs::Graph(graph)
            if graph.node_of(function).is_some_and(|node| graph.nodes[node].is_estimated));
        let verb = match self.analysis.section(self.document).is_allocation {
            _ if cost < 0 || !self.has_shares => "has the largest value of its own",
            true => "accounts for the most",
            false => "costs the most by itself",
        };
        let about = if is_estimated { "an estimated " } else { "" };
        let text = format!("{} {verb}: {about}{}.", name(function, symbols), self.amount(cost));
        Some(Finding::new("hot-function", text, self.link("callers")).about(function, symbols))
    }

    fn largest_key(&self) -> Option<Finding> {
        let (symbols, (key, value)) = (&self.document.symbols, self.largest()?);
        let equals = self.own.iter().filter(|other| other.1 == value).count();
        (self.own.len() > 1 && equals == 1).then(|| {
            let (name, count) = (name(key, symbols), grouped(self.own.len() as i64));
            let text = format!("{name} is the largest of {count} keys: {}.", self.amount(value));
            Finding::new("largest-key", text, self.link("top")).about(key, symbols)
        })
    }

    fn nothing(&self) -> Finding {
        let section = self.analysis.section(self.document);
        let reason = match (self.largest(), &section.shape) {
            _ if !section.histograms.is_empty() => "no histogram has a long tail".to_owned(),
            (None, _) if self.analysis.total == 0 => "the total is zero".to_owned(),
            (None, _) => "no cost has a name".to_owned(),
            (_, Shape::Table(_)) if self.own.len() == 1 => "there is only one value".to_owned(),
            (_, Shape::Table(_)) => "several keys share the largest value".to_owned(),
            (Some((function, cost)), _) => format!(
                "the cost is spread out, and {} has the most with {}",
                name(function, &self.document.symbols),
                self.amount(cost)
            ),
        };
        Finding::new("none", format!("Nothing stands out: {reason}."), Link::default())
    }
}

/// A function's calls to itself do not count in the choice: they have no caller to look at.
fn frequent_call(graph: &CostGraph, symbols: &Symbols) -> Option<Finding> {
    let edges = || graph.edges.iter().filter(|edge| edge.caller != edge.callee);
    let mut received = vec![0; graph.nodes.len()];
    edges().for_each(|edge| add_to(&mut received[edge.callee as usize], edge.calls.unwrap_or(0)));
    let (callee, &count) = received.iter().enumerate().rev().max_by_key(|(_, count)| **count)?;
    let is_large_share = is_at_least(count, 10, sum(received.iter().copied()));
    if count < if is_large_share { MANY_CALLS } else { MANY_CALLS * 100 } {
        return None;
    }
    let edge = edges().filter(|edge| edge.callee as usize == callee).max_by_key(|edge| edge.calls)?;
    let (node, calls) = (&graph.nodes[callee], edge.calls?);
    let all = node.calls.unwrap_or(count);
    let caller = name(graph.nodes[edge.caller as usize].function, symbols);
    let about = if node.is_estimated { "an estimated " } else { "" };
    let by = if calls == all { "always".to_owned() } else { format!("{} of them", grouped(calls)) };
    let text = format!(
        "{} is called {about}{} times, {by} by {caller}.",
        name(node.function, symbols),
        grouped(all)
    );
    Some(Finding::new("frequent-call", text, Link::to("callers")).about(node.function, symbols))
}
