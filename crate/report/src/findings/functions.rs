//! The user's functions that cost most, and the cost that has no such function.

use model::{FunctionId, Placeholder, Result, Shape, order, sum};
use query::ownership::{Owner, Owners};
use query::route::{Route, Router};
use query::{Analysis, library_calls};
use query::{is_entry_point, is_nameless};

use super::Kind;
use super::finding::{ADD_BINARY, Finding, Link, Priority};
use super::phrase::{name, subject};
use super::route::{RouteWriter, Shows};
use super::sentence::say;
use super::shares::{Cost, CostFindings, HEAVY, NOTABLE, before_tie, ranked};
use super::spending::in_calls;
use crate::text::words::unnamed_code;

/// The percentage of the total that the first function needs.
const LEADING: u8 = 5;
const MOST_FUNCTIONS: usize = 3;

impl CostFindings<'_> {
    pub fn hot_functions(&self, owners: &Owners) -> Result<Vec<Finding>> {
        let Self { document, symbols, analysis, .. } = *self;
        if !self.has_shares {
            return Ok(Vec::from_iter(before_tie(&self.functions).first().map(|&(function, cost)| {
                let text = say!(
                    "{} has the largest value of its own: {}.",
                    name(function, symbols),
                    self.amount(cost)
                );
                Finding::new(Kind::HotFunction, text, self.link("callers")).about(function, symbols)
            })));
        }
        let folds = analysis.scope.filter.fold_libraries;
        let is_own = |function| self.is_own(function, owners);
        let of_kind = |kind: (bool, bool)| -> Vec<Cost> {
            let is_of_kind = |it: &Cost| (is_own(it.0), !owners.of(it.0).is_nameless) == kind;
            self.functions.iter().copied().filter(is_of_kind).collect()
        };
        let (own, nameless) = (of_kind((true, true)), of_kind((true, false)));
        let foreign: Vec<_> = self.functions.iter().copied().filter(|it| !is_own(it.0)).collect();
        let notable = before_tie(&own).iter().take(MOST_FUNCTIONS).enumerate();
        let hot: Vec<_> = notable
            .filter(|(rank, it)| self.has(it.1, if *rank == 0 { LEADING } else { NOTABLE }))
            .map(|it| *it.1)
            .collect();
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
        let is_library = |file| owners.owns_file(file) == Some(false);
        let (mut findings, mut advice) = (Vec::new(), self.way_to_exact_lines());
        let is_allocation = analysis.section(document).is_allocation;
        let writer =
            RouteWriter::new(analysis, symbols, if is_allocation { Shows::Amount } else { Shows::Nothing });
        let routes = self.routes(&hot, &is_own);
        for route in &routes {
            let (first, function) = (&route.steps[0], route.steps[0].function);
            let (calls, cost) = (calls_of(&|caller| caller == function), first.cost.after);
            let (who, takes) =
                (subject(function, first.inlined_at, symbols), self.takes(cost, first.is_estimated));
            let is_guess =
                first.lines.first().is_some_and(|at| at.estimated > at.cost / 2 || is_library(at.file));
            let is_inlining = is_guess && folds && symbols.files(function).any(is_library);
            let advice = advice.take_if(|_| is_inlining).unwrap_or_default();
            let spent = match hot.contains(&(function, cost)) {
                true => say!("{}{}", in_calls(&calls, cost, symbols), writer.lines(route)),
                false => say!(" with what it calls, spread over many functions"),
            };
            let text = say!("{} {}{}.{}{}", who, takes, spent, writer.callers(route), advice);
            let line = first.lines.first().map(|at| (symbols.text(at.file).to_owned(), at.line));
            let link =
                Link { line: line.clone(), ..self.link(if line.is_some() { "lines" } else { "callers" }) };
            findings.push(
                writer.attach(route, Finding::new(Kind::HotFunction, text, link).about(function, symbols)),
            );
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
            let place = routes.iter().filter(|it| it.steps[0].cost.after >= cost).count();
            if self.has(cost, HEAVY) {
                findings.insert(place, self.unnamed(largest, cost, &calls_of(&is_beside)));
            }
        }
        findings.extend(self.outside(&foreign, owners));
        Ok(findings)
    }

    /// Where libraries are not folded, every function counts.
    pub fn is_own(&self, function: FunctionId, owners: &Owners) -> bool {
        let Analysis { scope, .. } = self.analysis;
        !scope.filter.fold_libraries
            || owners.of(function).is_own()
            || self.analysis.inlined_at(function).is_some()
    }

    /// One for each cause, largest first. A later one ends where it joins an earlier.
    fn routes(&self, hot: &[Cost], is_own: &dyn Fn(FunctionId) -> bool) -> Vec<Route> {
        let (symbols, router) = (self.symbols, Router::new(self.document, self.analysis));
        let mut routes: Vec<Route> = Vec::new();
        for route in hot.iter().map(|it| router.route(it.0)) {
            if !routes.iter_mut().any(|told| told.absorbs_neighbour(&route, symbols)) {
                routes.push(route);
            }
        }
        // Where the hot functions leave most of the cost unexplained, a loop may run many cheap ones.
        if sum(self.functions.iter().take(MOST_FUNCTIONS).map(|it| it.1)) <= self.analysis.total / 2 {
            let is_told = |function| routes.iter().flat_map(|it| &it.steps).any(|it| it.function == function);
            let mut spread = router.spread(self.analysis.total / 100 * i64::from(HEAVY));
            spread.retain(|route| {
                let (function, name) = (route.steps[0].function, symbols.name(route.steps[0].function));
                let is_named = !function.is_placeholder() && !is_nameless(name) && !is_entry_point(name);
                is_named && is_own(function) && !is_told(function)
            });
            let looped =
                spread.iter().position(|it| it.callers().any(|it| it.is_loop(1) && !is_told(it.function)));
            let innermost = spread.len().checked_sub(1).filter(|_| routes.is_empty());
            routes.extend(looped.or(innermost).map(|index| spread.swap_remove(index)));
        }
        order::sort_by(&mut routes, |a, b| b.steps[0].cost.after.cmp(&a.steps[0].cost.after));
        let mut told: Vec<Route> = Vec::new();
        for mut route in routes {
            route.end_at(&|function| told.iter().flat_map(|it| &it.steps).any(|it| it.function == function));
            told.push(route.shortened(symbols));
        }
        told
    }

    /// What tells which line a library's code was inlined into, if the profile lacks it.
    fn way_to_exact_lines(&self) -> Option<&'static str> {
        let Shape::CallGraph(graph) = &self.analysis.section(self.document).shape else { return None };
        self.document.code.is_empty().then_some(
            match graph.parts.iter().any(|part| part.instructions.is_some()) {
                true => " For the exact line, add the binary.",
                false => " For the exact line, record with --dump-instr=yes and add the binary.",
            },
        )
    }

    /// `foreign` have the cost that no function of the user's is above.
    fn outside(&self, foreign: &[Cost], owners: &Owners) -> Option<Finding> {
        // Without rules, only folding hides cost: that of small functions outside the user's.
        let filter = &self.analysis.scope.filter;
        let is_folded = filter.fold_libraries && filter.rules.is_empty();
        let small = if is_folded {
            self.analysis.self_costs(self.symbols)[Placeholder::Hidden.function().index()]
        } else {
            0
        };
        let cost =
            Some(sum(foreign.iter().map(|it| it.1).chain([small]))).filter(|&cost| self.has(cost, HEAVY))?;
        let is_estimated = small > cost / 2 && self.is_estimated(Placeholder::Hidden.function());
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
        let (takes, calls) = (self.takes(cost, is_estimated), in_calls(foreign, cost, self.symbols));
        let text = say!("Code with none of your functions in its stack {}{}.{}", takes, calls, advice);
        let priority = if advice.is_empty() { Priority::Usual } else { Priority::Needed };
        Some(Finding { priority, ..Finding::new(Kind::Outside, text, self.link("top")) })
    }

    /// A `main` that only starts a framework says nothing of where the cost is.
    fn hot_dependency(&self, owners: &Owners) -> Result<Option<Finding>> {
        let mut scope = self.analysis.scope.clone();
        scope.filter.fold_libraries = false;
        let functions = ranked(&Analysis::new(self.document, &scope)?, self.symbols);
        let is_told = |it: &&Cost| owners.of(it.0).owner == Owner::Dependency && owners.of(it.0).is_telling();
        let found = before_tie(&functions).first().filter(is_told).filter(|it| self.has(it.1, NOTABLE));
        Ok(found.map(|&(function, cost)| {
            let text = say!("{} {} by itself.", name(function, self.symbols), self.takes(cost, false));
            let link = Link { fold_libraries: Some(false), ..self.link("callers") };
            Finding::new(Kind::HotFunction, text, link).about(function, self.symbols)
        }))
    }

    fn unnamed(&self, largest: FunctionId, cost: i64, calls: &[Cost]) -> Finding {
        let who = unnamed_code(self.symbols.text(self.symbols.function(largest).module));
        let (takes, calls) = (self.takes(cost, false), in_calls(calls, cost, self.symbols));
        // Only Valgrind's addresses can be named afterwards.
        let section = self.analysis.section(self.document);
        let is_valgrind = section.blocks.is_some() || matches!(section.shape, Shape::CallGraph(_));
        let advice = if is_valgrind { ADD_BINARY } else { "Record with its symbols to see the functions." };
        Finding::new(Kind::Unnamed, say!("{} {}{}. {}", who, takes, calls, advice), self.link("top"))
    }
}
