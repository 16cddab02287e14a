//! Where the cost of a profile without snapshots goes.

use model::{Document, FunctionId, Result, Shape};
use query::ownership::Owners;
use query::{Analysis, Costs, Scope, frequent_call, heaviest_path};
use query::{is_entry_point, is_nameless};

use super::finding::{Priority, ranked_as};
use super::phrase::{self, count, name, own_name, subject};
use super::sentence::{Sentence, say};
use super::shares::{CostFindings, HEAVY, NOTABLE, before_tie};
use super::{Finding, Kind, Link, blocks, contention, misses, tails};
use crate::text::grouped;

const MOST_STEPS: usize = 4;

pub fn findings(document: &Document, scope: &Scope, owners: &Owners) -> Result<Vec<Finding>> {
    let section = scope.section(document)?;
    let is_table = matches!(section.shape, Shape::Table(_));
    let analysis = Analysis::new(document, scope)?;
    let writer = CostFindings::new(document, &analysis);
    let mut findings = blocks::findings(document, scope);
    if section.contention.is_some() {
        findings.extend(contention::findings(document, &analysis)?);
    }
    findings.extend(tails::finding(&section.histograms));
    if is_table {
        findings.extend(writer.largest_key());
    } else {
        let functions = writer.hot_functions(owners)?;
        let mut others = misses::findings(document, scope)?;
        let (path, frequent) = (writer.hot_path(&functions, owners), writer.frequent_call());
        // The count of a call says more than the path that ends in it.
        let repeats = |path: &Finding| frequent.as_ref().is_some_and(|it| it.function == path.function);
        let path = path.filter(|path| !repeats(path));
        others.extend(frequent.into_iter().chain(path));
        let leading = if findings.is_empty() { 2 } else { 1 };
        findings.extend(ranked_as(Priority::Usual, leading, functions).chain(others));
    }
    if findings.is_empty() {
        findings.push(writer.dominant_row().filter(|_| !is_table).unwrap_or_else(|| writer.nothing()));
    }
    Ok(findings)
}

impl CostFindings<'_> {
    fn largest_key(&self) -> Option<Finding> {
        let &(key, value) = before_tie(&self.functions).first().filter(|_| self.functions.len() > 1)?;
        let (name, count) = (name(key, self.symbols), grouped(self.functions.len() as i64));
        let text = say!("{} is the largest of {} keys: {}.", name, count, self.amount(value));
        Some(Finding::new(Kind::LargestKey, text, self.link("top")).about(key, self.symbols))
    }

    fn hot_path(&self, told: &[Finding], owners: &Owners) -> Option<Finding> {
        let (symbols, analysis) = (self.symbols, self.analysis);
        let mut path = heaviest_path(&analysis.costs, symbols, &|cost| self.has(cost, HEAVY));
        let start = path.iter().position(|step| matches!(symbols.name(step.0), "main" | "main.main"));
        path.drain(..start.unwrap_or(0));
        path.retain(|step| {
            let is_own = owners.of(step.0).is_own() || analysis.inlined_at(step.0).is_some();
            !owners.of(step.0).is_nameless && (is_own || !owners.is_mixed)
        });
        let &(last, cost) = path.last()?;
        let mut path: Vec<_> = path.into_iter().map(|step| step.0).collect();
        path.dedup();
        // That `main` leads to a function is no news.
        let is_told = told.iter().any(|finding| finding.function.as_deref() == Some(symbols.name(last)));
        let between =
            path.iter().filter(|&&step| step != last && !is_entry_point(symbols.name(step))).count();
        if path.len() < 2 || is_told && between == 0 {
            return None;
        }
        let step = |&step: &_| match analysis.inlined_at(step) {
            Some(_) => own_name(step, analysis, symbols),
            None => phrase::short_name(step, symbols),
        };
        let mut steps: Vec<_> = path.iter().map(step).collect();
        if steps.len() > MOST_STEPS {
            steps.splice(1..=steps.len() - MOST_STEPS, [say!("…")]);
        }
        let shown = Sentence::joined(&steps, " > ");
        let text = match analysis.costs {
            Costs::Stacks(_) => say!("The heaviest path is {}: {}.", shown, self.amount(cost)),
            // Whole stacks were not recorded, so only the last call's cost is known.
            Costs::Graph(_) => {
                let takes =
                    self.takes(cost, !analysis.scope.filter.rules.is_empty() || self.is_estimated(last));
                say!("The heaviest calls lead {}; that last call {}.", shown, takes)
            }
        };
        Some(Finding::new(Kind::HotPath, text, self.link("flame")).about(last, symbols))
    }

    fn frequent_call(&self) -> Option<Finding> {
        let symbols = self.symbols;
        if matches!(&self.analysis.costs, Costs::Stacks(tree) if tree.calls.is_empty()) {
            return None;
        }
        let graph = self.analysis.graph(symbols);
        let is_named = |node: u32| !is_nameless(symbols.name(graph.nodes[node as usize].function));
        let edge = frequent_call(graph, &|edge| {
            is_named(edge.caller) && is_named(edge.callee) && self.has(edge.cost, NOTABLE)
        })?;
        let [caller, callee] = [edge.caller, edge.callee].map(|node| graph.nodes[node as usize].function);
        let (calls, about) = (count(edge.calls?), if edge.is_approximate { "about " } else { "" });
        let (to, from, amount) = (
            subject(callee, self.analysis, symbols),
            own_name(caller, self.analysis, symbols),
            self.amount(edge.cost),
        );
        let text = say!("{} is called {}{} times from {}, for {}{}.", to, about, calls, from, about, amount);
        Some(Finding::new(Kind::FrequentCall, text, self.link("callers")).about(callee, symbols))
    }

    /// A row that has most of the cost stands out, even if it is no function of the user's.
    fn dominant_row(&self) -> Option<Finding> {
        let costs = self.analysis.self_costs(self.symbols);
        let (index, &cost) =
            costs.written().find(|&(_, &cost)| self.has_shares && cost > self.analysis.total / 2)?;
        let text = say!("{} {}.", name(FunctionId(index as u32), self.symbols), self.takes(cost, false));
        Some(Finding::new(Kind::Outside, text, self.link("top")))
    }

    fn nothing(&self) -> Finding {
        let section = self.analysis.section(self.document);
        let reason = match (self.functions.first(), &section.shape) {
            _ if !section.histograms.is_empty() => say!("no histogram has a long tail"),
            (None, _) if self.analysis.total == 0 => say!("the total is zero"),
            (None, _) => say!("no cost has a name"),
            (_, Shape::Table(_)) if self.functions.len() == 1 => say!("there is only one value"),
            (_, Shape::Table(_)) => say!("several keys share the largest value"),
            (Some(&(_, cost)), _) => say!("no function has more than {}", self.amount(cost)),
        };
        Finding::new(Kind::None, say!("Nothing stands out: {}.", reason), Link::default())
    }
}
