//! Where the cost of a profile without snapshots goes.

use model::{Document, FunctionId, Result, Shape, Symbols, Unit, order, sum};
use query::ownership::{Owner, Owners, is_entry_point, is_nameless};
use query::{Analysis, Costs, Scope, costly_lines, frequent_call, heaviest_path, is_at_least, library_calls};

use super::phrase::{self, count, name};
use super::spending::{from_lines, in_calls};
use super::{Finding, Link, blocks, contention, misses, tails};
use crate::text::words::{clipped, in_sentence};
use crate::text::{base_name, grouped, printable};

/// Percentages of the total: for the first function, for those after it, and for code that is not the user's
/// or has no names.
const LEADING: u8 = 5;
const NOTABLE: u8 = 10;
const HEAVY: u8 = 20;
const MOST_FUNCTIONS: usize = 3;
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
        let mut functions = writer.hot_functions(owners)?;
        let mut others = misses::findings(document, scope)?;
        let (path, frequent) = (writer.hot_path(&functions, owners), writer.frequent_call());
        // The count of a call says more than the path that ends in it.
        let repeats = |path: &Finding| frequent.as_ref().is_some_and(|it| it.function == path.function);
        let path = path.filter(|path| !repeats(path));
        others.extend(frequent.into_iter().chain(path));
        let room = super::MOST_FINDINGS.saturating_sub(findings.len() + others.len());
        functions.truncate(room.max(if findings.is_empty() { 2 } else { 1 }));
        findings.extend(functions.into_iter().chain(others));
    }
    if findings.is_empty() {
        findings.push(writer.nothing());
    }
    Ok(findings)
}

type Cost = (FunctionId, i64);

struct CostFindings<'a> {
    document: &'a Document,
    symbols: &'a Symbols,
    analysis: &'a Analysis,
    functions: Vec<Cost>,
    /// Differences between runs have no shares.
    has_shares: bool,
}

/// The functions whose self cost is not 0, largest first and then by name.
fn ranked(analysis: &Analysis, symbols: &Symbols) -> Vec<Cost> {
    let costs = (0..).map(FunctionId).zip(analysis.self_costs(symbols));
    let mut functions: Vec<_> = costs.filter(|(it, cost)| *cost != 0 && !it.is_placeholder()).collect();
    order::sort_by(&mut functions, |a, b| {
        order::by_magnitude(a.1, b.1).then_with(|| symbols.name(a.0).cmp(symbols.name(b.0)))
    });
    functions
}

/// Those before the first that has an equal.
fn before_tie(functions: &[Cost]) -> &[Cost] {
    &functions[..functions.windows(2).position(|pair| pair[0].1 == pair[1].1).unwrap_or(functions.len())]
}

impl<'a> CostFindings<'a> {
    fn new(document: &'a Document, analysis: &'a Analysis) -> Self {
        let (symbols, functions) = (&document.symbols, ranked(analysis, &document.symbols));
        let has_shares = analysis.total > 0 && functions.iter().all(|&(_, cost)| cost >= 0);
        Self { document, symbols, analysis, functions, has_shares }
    }

    fn has(&self, cost: i64, percent: u8) -> bool {
        self.has_shares && is_at_least(cost, percent, self.analysis.total)
    }

    /// "49%", or for memory "1.20 MiB, 49%". The metric is named where there is a choice.
    fn amount(&self, cost: i64) -> String {
        let Analysis { measure, total, unfiltered, formula, .. } = self.analysis;
        let section = self.analysis.section(self.document);
        let (value, share) = (phrase::amount(cost, *measure), phrase::percent(cost, *total, *measure));
        // An old Massif report has nothing but shares.
        let has_share = self.has_shares && cost <= *total && measure.unit != Unit::Percent;
        let mut text = match &section.shape {
            _ if !has_share => value,
            Shape::Table(_) => format!("{value}, {share}"),
            _ if section.is_allocation => format!("{value}, {share}"),
            _ => share,
        };
        if section.metrics.len() > 1 && measure.unit != Unit::Instructions {
            let title = printable(&formula.metric.title);
            text += &if has_share { format!(" of {}", in_sentence(&title)) } else { format!(" ({title})") };
        }
        if total != unfiltered && has_share {
            text += " within the filters";
        }
        text
    }

    fn takes(&self, cost: i64, is_estimated: bool) -> String {
        let verb = if self.analysis.section(self.document).is_allocation { "accounts for" } else { "takes" };
        format!("{verb} {}{}", if is_estimated { "about " } else { "" }, self.amount(cost))
    }

    fn is_estimated(&self, function: FunctionId) -> bool {
        matches!(&self.analysis.costs, Costs::Graph(graph)
            if graph.node_of(function).is_some_and(|node| graph.nodes[node].is_estimated))
    }

    fn link(&self, view: &'static str) -> Link {
        Link { metric: self.analysis.scope.metric.clone(), ..Link::within(view, &self.analysis.scope) }
    }

    fn hot_functions(&self, owners: &Owners) -> Result<Vec<Finding>> {
        let Self { document, symbols, analysis, .. } = *self;
        if !self.has_shares {
            return Ok(Vec::from_iter(before_tie(&self.functions).first().map(|&(function, cost)| {
                let text = format!(
                    "{} has the largest value of its own: {}.",
                    name(function, symbols),
                    self.amount(cost)
                );
                Finding::new("hot-function", text, self.link("callers")).about(function, symbols)
            })));
        }
        let folds = analysis.scope.filter.fold_libraries;
        let is_own = |function| !folds || owners.of(function).is_own();
        let of_kind = |kind: (bool, bool)| -> Vec<Cost> {
            let is_of_kind = |it: &Cost| (is_own(it.0), !owners.of(it.0).is_nameless) == kind;
            self.functions.iter().copied().filter(is_of_kind).collect()
        };
        let (own, nameless, foreign) =
            (of_kind((true, true)), of_kind((true, false)), of_kind((false, true)));
        let notable = before_tie(&own).iter().take(MOST_FUNCTIONS).enumerate();
        let hot: Vec<_> = notable
            .filter(|(rank, it)| self.has(it.1, if *rank == 0 { LEADING } else { NOTABLE }))
            .map(|it| *it.1)
            .collect();
        let functions: Vec<_> = hot.iter().map(|it| it.0).collect();
        let all_calls = match folds && !analysis.section(document).has_plumbing() {
            true => library_calls(document, analysis, owners)?,
            false => Vec::new(),
        };
        let calls_of = |is_caller: &dyn Fn(FunctionId) -> bool| -> Vec<Cost> {
            all_calls
                .iter()
                .filter(|call| is_caller(call.caller))
                .map(|call| (call.callee, call.cost))
                .collect()
        };
        let mut findings = Vec::new();
        for (&(function, cost), lines) in hot.iter().zip(costly_lines(document, analysis, &functions)) {
            let calls = calls_of(&|caller| caller == function);
            let (who, takes) = (name(function, symbols), self.takes(cost, self.is_estimated(function)));
            let text = format!(
                "{who} {takes}{}{}.",
                in_calls(&calls, cost, symbols),
                from_lines(&lines, cost, symbols)
            );
            let line = lines.first().map(|at| (symbols.text(at.file).to_owned(), at.line));
            let link =
                Link { line: line.clone(), ..self.link(if line.is_some() { "lines" } else { "callers" }) };
            findings.push(Finding::new("hot-function", text, link).about(function, symbols));
            let hands_over =
                |call: &Cost| owners.of(call.0).owner == Owner::Dependency && call.1 > analysis.total / 2;
            if is_entry_point(symbols.name(function)) && calls.iter().any(hands_over) {
                findings.extend(self.hot_dependency(owners)?);
            }
        }
        let module = |function| symbols.function(function).module;
        if let Some(&(largest, _)) = nameless.first() {
            let is_beside = |it| module(it) == module(largest) && is_own(it) && owners.of(it).is_nameless;
            let cost = sum(nameless.iter().filter(|it| is_beside(it.0)).map(|it| it.1));
            let place = hot.iter().filter(|it| it.1 >= cost).count();
            if self.has(cost, HEAVY) {
                findings.insert(place, self.unnamed(largest, cost, &calls_of(&is_beside)));
            }
        }
        findings.extend(self.outside(&foreign, owners));
        Ok(findings)
    }

    /// `foreign` have the cost that no function of the user's is above.
    fn outside(&self, foreign: &[Cost], owners: &Owners) -> Option<Finding> {
        let cost = Some(sum(foreign.iter().map(|it| it.1))).filter(|&cost| self.has(cost, HEAVY))?;
        // The runtime works on its own, but a library does not: its callers are missing.
        let of_libraries =
            sum(foreign.iter().filter(|it| owners.of(it.0).owner != Owner::Runtime).map(|it| it.1));
        let is_sampled =
            self.analysis.section(self.document).threads.as_ref().is_some_and(|it| it.trace().is_none());
        let advice = if is_sampled && of_libraries > cost / 2 {
            " Record with --call-graph dwarf to see its callers."
        } else {
            ""
        };
        let (takes, calls) = (self.takes(cost, false), in_calls(foreign, cost, self.symbols));
        let text = format!("Code with none of your functions in its stack {takes}{calls}.{advice}");
        Some(Finding::new("outside", text, self.link("top")))
    }

    /// A `main` that only starts a framework says nothing of where the cost is.
    fn hot_dependency(&self, owners: &Owners) -> Result<Option<Finding>> {
        let mut scope = self.analysis.scope.clone();
        scope.filter.fold_libraries = false;
        let functions = ranked(&Analysis::new(self.document, &scope)?, self.symbols);
        let is_told = |it: &&Cost| owners.of(it.0).owner == Owner::Dependency && owners.of(it.0).is_telling();
        let found = before_tie(&functions).first().filter(is_told).filter(|it| self.has(it.1, NOTABLE));
        Ok(found.map(|&(function, cost)| {
            let text = format!("{} {} by itself.", name(function, self.symbols), self.takes(cost, false));
            let link = Link { fold_libraries: Some(false), ..self.link("callers") };
            Finding::new("hot-function", text, link).about(function, self.symbols)
        }))
    }

    fn unnamed(&self, largest: FunctionId, cost: i64, calls: &[Cost]) -> Finding {
        let place = match base_name(self.symbols.text(self.symbols.function(largest).module)) {
            "" | "???" => String::new(),
            module => format!(" in {}", clipped(module)),
        };
        let (takes, calls) = (self.takes(cost, false), in_calls(calls, cost, self.symbols));
        let text =
            format!("Unnamed code{place} {takes}{calls}. Record with its symbols to see the functions.");
        Finding::new("unnamed", text, self.link("top"))
    }

    fn largest_key(&self) -> Option<Finding> {
        let &(key, value) = before_tie(&self.functions).first().filter(|_| self.functions.len() > 1)?;
        let (name, count) = (name(key, self.symbols), grouped(self.functions.len() as i64));
        let text = format!("{name} is the largest of {count} keys: {}.", self.amount(value));
        Some(Finding::new("largest-key", text, self.link("top")).about(key, self.symbols))
    }

    fn hot_path(&self, told: &[Finding], owners: &Owners) -> Option<Finding> {
        let (symbols, analysis) = (self.symbols, self.analysis);
        let mut path = heaviest_path(&analysis.costs, symbols, &|cost| self.has(cost, HEAVY));
        let start = path.iter().position(|step| matches!(symbols.name(step.0), "main" | "main.main"));
        path.drain(..start.unwrap_or(0));
        path.retain(|step| {
            !owners.of(step.0).is_nameless && (owners.of(step.0).is_own() || !owners.is_mixed)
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
        let mut steps: Vec<_> = path.iter().map(|&step| phrase::step(step, symbols)).collect();
        if steps.len() > MOST_STEPS {
            steps.splice(1..=steps.len() - MOST_STEPS, ["…".to_owned()]);
        }
        let shown = steps.join(" > ");
        let text = match analysis.costs {
            Costs::Stacks(_) => format!("The heaviest path is {shown}: {}.", self.amount(cost)),
            // Whole stacks were not recorded, so only the last call's cost is known.
            Costs::Graph(_) => {
                let takes =
                    self.takes(cost, !analysis.scope.filter.rules.is_empty() || self.is_estimated(last));
                format!("The heaviest calls lead {shown}; that last call {takes}.")
            }
        };
        Some(Finding::new("hot-path", text, self.link("flame")).about(last, symbols))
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
        let (to, from, amount) = (name(callee, symbols), name(caller, symbols), self.amount(edge.cost));
        let text = format!("{to} is called {about}{calls} times from {from}, for {about}{amount}.");
        Some(Finding::new("frequent-call", text, self.link("callers")).about(callee, symbols))
    }

    fn nothing(&self) -> Finding {
        let section = self.analysis.section(self.document);
        let reason = match (self.functions.first(), &section.shape) {
            _ if !section.histograms.is_empty() => "no histogram has a long tail".to_owned(),
            (None, _) if self.analysis.total == 0 => "the total is zero".to_owned(),
            (None, _) => "no cost has a name".to_owned(),
            (_, Shape::Table(_)) if self.functions.len() == 1 => "there is only one value".to_owned(),
            (_, Shape::Table(_)) => "several keys share the largest value".to_owned(),
            (Some(&(_, cost)), _) => format!("no function has more than {}", self.amount(cost)),
        };
        Finding::new("none", format!("Nothing stands out: {reason}."), Link::default())
    }
}
