//! Where the cost of a profile without snapshots goes.

use model::{Document, FunctionId, Result, Shape, Symbols, Unit, add_to, sum};
use query::{Analysis, CostGraph, Costs, Scope, heaviest_path, is_at_least};

use super::{Finding, Link, blocks, contention, misses, tails};
use crate::text::words::{chain, name, share};
use crate::text::{grouped, printable, with_unit};

/// Percent of the total.
const DOMINANT: u8 = 10;
/// A function is called very often from this count if it gets a tenth of all calls, and from 100 times
/// this count in any case.
const MANY_CALLS: i64 = 1000;
/// A path goes on while it has this percentage of the total.
const HEAVY: u8 = 20;
const MOST_SHOWN: usize = 4;

pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let (symbols, section) = (&document.symbols, scope.section(document)?);
    let analysis = Analysis::new(document, scope)?;
    let writer = CostFindings::new(document, &analysis);
    let mut findings = blocks::findings(document, scope);
    if section.contention.is_some() {
        findings.extend(contention::findings(document, &analysis)?);
    }
    findings.extend(tails::finding(&section.histograms));
    if matches!(section.shape, Shape::Table(_)) {
        findings.extend(writer.largest_key());
    } else {
        findings.extend(writer.dominant_function());
        if !matches!(&analysis.costs, Costs::Stacks(tree) if tree.calls.is_empty()) {
            findings.extend(frequent_call(analysis.graph(symbols), symbols));
        }
        findings.extend(misses::findings(document, scope)?);
        findings.extend(writer.hot_path());
    }
    if findings.is_empty() {
        findings.push(writer.nothing());
    }
    Ok(findings)
}

struct CostFindings<'a> {
    document: &'a Document,
    analysis: &'a Analysis,
    /// The functions whose self cost is not 0.
    functions: Vec<(FunctionId, i64)>,
    /// Differences between runs have no shares.
    has_shares: bool,
}

impl<'a> CostFindings<'a> {
    fn new(document: &'a Document, analysis: &'a Analysis) -> Self {
        let costs = analysis.self_costs(&document.symbols);
        let has_shares = analysis.total > 0 && costs.iter().all(|&cost| cost >= 0);
        let named = (0..).map(FunctionId).zip(costs).filter(|(it, cost)| *cost != 0 && !it.is_placeholder());
        Self { document, analysis, functions: named.collect(), has_shares }
    }

    /// "1,200 samples, 40.0% of the total"
    fn amount(&self, cost: i64) -> String {
        let Analysis { measure, total, unfiltered, formula, .. } = self.analysis;
        let mut text = with_unit(cost, *measure);
        if self.analysis.section(self.document).metrics.len() > 1 && measure.unit != Unit::Instructions {
            text += &format!(" ({})", printable(&formula.metric.title));
        }
        let whole = if total == unfiltered { "the total" } else { "the filtered total" };
        text + &share(cost, if self.has_shares { *total } else { 0 }, whole)
    }

    fn link(&self, view: &'static str) -> Link {
        Link { metric: self.analysis.scope.metric.clone(), ..Link::to(view) }
    }

    /// Of equal ones, the first by name.
    fn largest(&self) -> Option<(FunctionId, i64)> {
        let name = |function| self.document.symbols.name(function);
        let by_size = |a: &(_, i64), b: &(_, i64)| {
            model::order::by_magnitude(a.1, b.1).then_with(|| name(a.0).cmp(name(b.0)))
        };
        self.functions.iter().copied().min_by(by_size)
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
        let equals = self.functions.iter().filter(|other| other.1 == value).count();
        (self.functions.len() > 1 && equals == 1).then(|| {
            let (name, count) = (name(key, symbols), grouped(self.functions.len() as i64));
            let text = format!("{name} is the largest of {count} keys: {}.", self.amount(value));
            Finding::new("largest-key", text, self.link("top")).about(key, symbols)
        })
    }

    fn hot_path(&self) -> Option<Finding> {
        let (symbols, analysis) = (&self.document.symbols, self.analysis);
        let is_heavy = |cost| self.has_shares && is_at_least(cost, HEAVY, analysis.total);
        let (mut path, cost) = heaviest_path(&analysis.costs, symbols, &is_heavy);
        path.dedup();
        let start = path.iter().position(|&function| symbols.name(function) == "main").unwrap_or(0);
        let (path, last) = (&path[start..], *path.last()?);
        if path.len() < 2 {
            return None;
        }
        let skipped = path.len().saturating_sub(MOST_SHOWN);
        let shown = format!("{}{}", if skipped > 0 { "… > " } else { "" }, chain(&path[skipped..], symbols));
        let amount = self.amount(cost);
        let text = match analysis.costs {
            Costs::Stacks(_) => format!("The heaviest path is {shown}: {amount}."),
            Costs::Graph(_) => {
                let about = if analysis.scope.filter.rules.is_empty() { "" } else { "about " };
                format!(
                    "The heaviest calls lead {shown}; the last costs {about}{amount}. Whole stacks were not recorded."
                )
            }
        };
        Some(Finding::new("hot-path", text, self.link("flame")).about(last, symbols))
    }

    fn nothing(&self) -> Finding {
        let section = self.analysis.section(self.document);
        let reason = match (self.largest(), &section.shape) {
            _ if !section.histograms.is_empty() => "no histogram has a long tail".to_owned(),
            (None, _) if self.analysis.total == 0 => "the total is zero".to_owned(),
            (None, _) => "no cost has a name".to_owned(),
            (_, Shape::Table(_)) if self.functions.len() == 1 => "there is only one value".to_owned(),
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
    let callee = name(node.function, symbols);
    let text = format!("{callee} is called {about}{} times, {by} by {caller}.", grouped(all));
    Some(Finding::new("frequent-call", text, Link::to("callers")).about(node.function, symbols))
}
