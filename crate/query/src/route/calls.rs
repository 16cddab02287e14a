//! Routes through calls, which do not record under which caller a cost arose.
//!
//! A function costs 100, and the route's cost is 30 of that. If one caller's calls cost 95, then at least 25 of the 30
//! came through it. The climb ends where this bound falls to half of the cost.

use model::{Document, Frame, FunctionId, Symbols, add_to, order, sum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{self, SpentAt};
use super::{ALL, DOMINANT, MOST_BRANCHES, Role, Route, Step, gain, scaled};
use crate::analysis::visit_places;
use crate::compare::Change;
use crate::matching::Mapping;
use crate::numbers::Keyed;
use crate::{Analysis, AtLine, GraphEdge, GraphNode, Wanted, is_at_least, is_entry_point};

/// A function is kept if it has one part in this many of a run, with what it calls.
const SMALLEST: i64 = 10_000;
const MOST_CALLERS: usize = 24;

/// The part of a run that a route can lead through. It is small, so a series keeps one for each run.
#[derive(Clone, Default)]
pub struct Calls {
    nodes: FxHashMap<FunctionId, (GraphNode, Option<Frame>)>,
    /// Caller and callee.
    edges: Vec<([FunctionId; 2], GraphEdge)>,
    /// By function and callee. Self costs have no callee.
    lines: FxHashMap<(FunctionId, Option<FunctionId>), Vec<SpentAt>>,
}

impl Calls {
    /// Keeps the functions that are large in any of `runs`.
    pub fn new(document: &Document, analysis: &Analysis, runs: &[&Analysis], factor: f64) -> Self {
        let (symbols, mut calls) = (&document.symbols, Self::default());
        let mut is_kept = vec![false; symbols.functions().len()];
        for run in runs {
            for node in &run.graph(symbols).nodes {
                let is_large = node.inclusive.saturating_abs() >= run.whole / SMALLEST;
                is_kept[node.function.index()] |= is_large || node.is_approximate && node.cycle.is_some();
            }
        }
        let (graph, is_kept) = (analysis.graph(symbols), |function: FunctionId| is_kept[function.index()]);
        for node in graph.nodes.iter().filter(|node| is_kept(node.function)) {
            let [self_cost, inclusive] = [node.self_cost, node.inclusive].map(|cost| scaled(cost, factor));
            let kept = GraphNode { self_cost, inclusive, ..node.clone() };
            calls.nodes.insert(node.function, (kept, analysis.inlined_at(node.function)));
        }
        for edge in &graph.edges {
            let ends = [edge.caller, edge.callee].map(|node| graph.nodes[node as usize].function);
            if is_kept(ends[1]) {
                calls.edges.push((ends, GraphEdge { cost: scaled(edge.cost, factor), ..edge.clone() }));
            }
        }
        visit_places(document, analysis, Wanted::LinesOf(&is_kept), &mut |found, is_estimated| {
            let (callee, count) = match found {
                AtLine::Call(call) if call.is_recursive || !is_kept(call.callee) => return,
                AtLine::Call(call) => (Some(call.callee), call.calls.unwrap_or(0)),
                AtLine::SelfCost(_) => (None, 0),
            };
            let (at, cost) = (found.place(), scaled(found.place().cost, factor));
            if at.line != 0 && is_kept(at.function) {
                let estimated = if is_estimated { cost } else { 0 };
                let spent = SpentAt { file: at.file, line: at.line, cost, estimated, calls: count };
                lines::add(calls.lines.entry((at.function, callee)).or_default(), spent);
            }
        });
        calls
    }

    /// Onto the symbols that several runs share. A function's clones become one.
    #[must_use]
    pub fn renamed(self, mapping: &Mapping) -> Self {
        let joint = |function| mapping.function(function);
        let file = |file| mapping.files.get(&file).copied().unwrap_or_default();
        let edges = self.edges.into_iter().map(|(ends, edge)| (ends.map(joint), edge)).collect();
        let mut calls = Self { edges, ..Self::default() };
        for (node, at) in self.nodes.into_values() {
            let function = joint(node.function);
            let at = at.map(|at| Frame { function, file: file(at.file), ..at });
            let empty = GraphNode { self_cost: 0, ..node.clone() };
            let (sum, _) = calls.nodes.entry(function).or_insert((empty, at));
            add_to(&mut sum.self_cost, node.self_cost);
            (sum.inclusive, sum.calls) = (sum.inclusive.max(node.inclusive), sum.calls.max(node.calls));
        }
        for ((function, callee), spent) in self.lines {
            let sums = calls.lines.entry((joint(function), callee.map(joint))).or_default();
            spent.into_iter().for_each(|at| lines::add(sums, SpentAt { file: file(at.file), ..at }));
        }
        calls.with_joined_edges()
    }

    /// The sum of several runs' costs, each times its weight.
    pub fn weighted(runs: &[(&Self, f64)]) -> Self {
        let mut calls = Self::default();
        for &(run, weight) in runs {
            for (&function, (node, _)) in &run.nodes {
                let (sum, _) = calls.nodes.entry(function).or_default();
                add_to(&mut sum.self_cost, scaled(node.self_cost, weight));
                add_to(&mut sum.inclusive, scaled(node.inclusive, weight));
            }
            let edge = |it: &GraphEdge| GraphEdge { cost: scaled(it.cost, weight), ..GraphEdge::default() };
            calls.edges.extend(run.edges.iter().map(|(ends, it)| (*ends, edge(it))));
            for (&place, spent) in &run.lines {
                let sums = calls.lines.entry(place).or_default();
                spent
                    .iter()
                    .for_each(|&at| lines::add(sums, SpentAt { cost: scaled(at.cost, weight), ..at }));
            }
        }
        calls.with_joined_edges()
    }

    /// A pair of functions has one list of lines, which a second edge would count again.
    fn with_joined_edges(mut self) -> Self {
        let mut edges = Keyed::<_, GraphEdge>::new();
        for (ends, edge) in self.edges {
            let sum = edges.entry(ends, GraphEdge::default);
            add_to(&mut sum.cost, edge.cost);
            edge.calls.into_iter().for_each(|calls| add_to(sum.calls.get_or_insert(0), calls));
            sum.is_approximate |= edge.is_approximate;
        }
        self.edges = edges.keys.rows().iter().copied().zip(edges.values).collect();
        self
    }

    /// Keeps the lines of self costs for so many of the costliest functions alone.
    #[must_use]
    pub fn with_lines_of(mut self, count: usize) -> Self {
        let mut costs: Vec<_> = self.nodes.values().map(|it| it.0.self_cost).collect();
        order::sort_by(&mut costs, |a, b| b.cmp(a));
        let is_kept =
            |function| costs.get(count).is_none_or(|&least| self.nodes[&function].0.self_cost > least);
        self.lines.retain(|&(function, callee), _| {
            callee.is_some() || self.nodes.contains_key(&function) && is_kept(function)
        });
        self
    }

    pub fn has(&self, function: FunctionId) -> bool {
        self.nodes.contains_key(&function)
    }

    /// How often a function is called.
    pub fn count(&self, function: FunctionId) -> Option<i64> {
        self.nodes.get(&function)?.0.calls
    }

    pub fn lines_of(&self, function: FunctionId) -> &[SpentAt] {
        self.lines.get(&(function, None)).map_or(&[], Vec::as_slice)
    }

    /// Those whose calls cost more than `least`.
    pub fn callers_of(&self, callee: FunctionId, least: i64) -> impl Iterator<Item = FunctionId> {
        let is_large = self.nodes.get(&callee).is_some_and(|it| it.0.inclusive > least);
        let edges = self.edges.iter().take(if is_large { usize::MAX } else { 0 });
        edges.filter(move |(ends, edge)| ends[1] == callee && edge.cost > least).map(|(ends, _)| ends[0])
    }

    /// The cost and the count of one function's calls to another.
    pub fn between(&self, caller: FunctionId, callee: FunctionId) -> (i64, i64) {
        let edge = self.edges.iter().find(|it| it.0 == [caller, callee]);
        edge.map_or((0, 0), |(_, edge)| (edge.cost, edge.calls.unwrap_or(0)))
    }

    /// From a function's self cost.
    pub fn route(runs: [&Self; 2], function: FunctionId, symbols: &Symbols) -> Route {
        let cost = figure(runs, function, |node| node.self_cost);
        let side = usize::from(cost.delta() >= 0);
        let spent = runs.map(|run| run.lines_of(function).to_vec());
        let is_estimated =
            runs.iter().any(|run| run.nodes.get(&function).is_some_and(|it| it.0.is_estimated));
        let lines = lines::gained(&spent, side);
        climb(runs, Step { cost, lines, is_estimated, ..step(runs, function, side) }, side, symbols)
    }

    pub(super) fn spread(runs: [&Self; 2], least: i64, symbols: &Symbols) -> Vec<Route> {
        let mut largest_calls = FxHashMap::<FunctionId, i64>::default();
        for ([caller, _], edge) in &runs[1].edges {
            let largest = largest_calls.entry(*caller).or_default();
            *largest = edge.cost.max(*largest);
        }
        let is_spread = |node: &&GraphNode| {
            let largest_call = largest_calls.get(&node.function).copied().unwrap_or(0);
            largest_call.max(node.self_cost) <= node.inclusive / 2
        };
        let large = runs[1].nodes.values().map(|it| &it.0).filter(|it| it.inclusive >= least);
        let mut found: Vec<_> = large.filter(|it| !it.is_approximate).filter(is_spread).collect();
        order::sort_by(&mut found, |a, b| {
            b.inclusive.cmp(&a.inclusive).then(a.function.0.cmp(&b.function.0))
        });
        let first =
            |node: &GraphNode| Step { cost: [0, node.inclusive].into(), ..step(runs, node.function, 1) };
        found.into_iter().map(|node| climb(runs, first(node), 1, symbols)).collect()
    }
}

fn figure(runs: [&Calls; 2], function: FunctionId, of: fn(&GraphNode) -> i64) -> Change {
    runs.map(|run| run.nodes.get(&function).map_or(0, |it| of(&it.0))).into()
}

fn step(runs: [&Calls; 2], function: FunctionId, side: usize) -> Step {
    let node = runs[side].nodes.get(&function);
    let counted = node.and_then(|it| it.0.calls);
    Step {
        function,
        runs: counted.map(|_| figure(runs, function, |node| node.calls.unwrap_or(0))),
        inlined_at: node.and_then(|it| it.1),
        has_all: true,
        ..Step::default()
    }
}

fn climb(runs: [&Calls; 2], first: Step, side: usize, symbols: &Symbols) -> Route {
    let (cost, mut at) = (gain(first.cost, side), vec![first.function]);
    let (mut steps, mut seen, mut sure) = (vec![first], FxHashSet::default(), cost);
    while steps.len() <= MOST_CALLERS && !is_entry_point(symbols.name(at[0])) {
        let mut inclusive = sum(at.iter().map(|&it| gain(figure(runs, it, |node| node.inclusive), side)));
        // Without the depth of recursion, only the calls into a cycle have a known cost.
        let cycle_of = |node: &GraphNode| node.cycle.filter(|_| node.is_approximate);
        if let Some(cycle) = runs[side].nodes.get(&at[0]).and_then(|it| cycle_of(&it.0)) {
            let members = runs[side].nodes.iter().filter(|(_, it)| it.0.cycle == Some(cycle));
            (at, inclusive) = (members.map(|it| *it.0).collect(), 0);
        }
        seen.extend(at.iter().copied());
        let mut callers = callers(runs, &at.iter().copied().collect(), &seen, side, symbols);
        let all = sum(callers.iter().map(|it| gain(it.0.cost, side))).max(inclusive);
        let Some(largest) = callers.first().map(|it| gain(it.0.cost, side)) else { break };
        if !is_at_least(largest, DOMINANT, all) {
            callers.truncate(if callers.len() > 1 { MOST_BRANCHES } else { 0 });
            steps.extend(callers.into_iter().map(|it| Step { role: Role::Branch, has_all: false, ..it.0 }));
            break;
        }
        sure = sure.saturating_sub(all.saturating_sub(largest));
        if sure <= cost / 2 {
            break;
        }
        let (caller, functions) = callers.swap_remove(0);
        steps.push(Step { has_all: is_at_least(sure, ALL, cost), ..caller });
        at = functions;
    }
    Route { steps, side, ..Route::default() }
}

/// The callers that gain, largest first. Those that call from one line are one step, which comes with its functions.
fn callers(
    runs: [&Calls; 2],
    callees: &FxHashSet<FunctionId>,
    seen: &FxHashSet<FunctionId>,
    side: usize,
    symbols: &Symbols,
) -> Vec<(Step, Vec<FunctionId>)> {
    let mut found = Keyed::<_, (Step, [Vec<SpentAt>; 2])>::new();
    for (index, run) in [side, 1 - side].map(|index| (index, runs[index])) {
        for &([caller, callee], ref edge) in &run.edges {
            if !callees.contains(&callee) || seen.contains(&caller) || caller.is_placeholder() {
                continue;
            }
            let empty = || (Step { role: Role::Caller, ..step(runs, caller, side) }, Default::default());
            let (step, spent) = found.entry(caller, empty);
            add_to(step.cost.side(index), edge.cost);
            if let Some(count) = edge.calls {
                add_to(step.calls.get_or_insert((callee, Change::default())).1.side(index), count);
            }
            step.is_estimated |= edge.is_approximate;
            let at = run.lines.get(&(caller, Some(callee))).into_iter().flatten();
            at.for_each(|&at| lines::add(&mut spent[index], at));
        }
    }
    let by_size = |a: &Step, b: &Step| {
        let by_name = || symbols.name(a.function).cmp(symbols.name(b.function));
        gain(b.cost, side).cmp(&gain(a.cost, side)).then_with(by_name)
    };
    found.values.retain(|it| gain(it.0.cost, side) > 0);
    order::sort_by(&mut found.values, |a, b| by_size(&a.0, &b.0));
    let mut by_line = Keyed::<_, (Step, Vec<FunctionId>)>::new();
    for (step, spent) in found.values {
        let step = Step { lines: lines::gained(&spent, side), ..step };
        let place = if let [only] = step.lines[..] { Ok((only.file, only.line)) } else { Err(step.function) };
        let (sum, functions) = by_line.entry(place, || (step.clone(), Vec::new()));
        if !functions.is_empty() {
            sum.cost.add(step.cost);
            step.lines.iter().for_each(|&at| lines::add(&mut sum.lines, at));
            sum.calls.iter_mut().zip(step.calls).for_each(|(sum, calls)| sum.1.add(calls.1));
            sum.runs.iter_mut().zip(step.runs).for_each(|(sum, runs)| sum.add(runs));
            (sum.is_shared, sum.is_estimated) = (true, sum.is_estimated || step.is_estimated);
        }
        functions.push(step.function);
    }
    order::sort_by(&mut by_line.values, |a, b| by_size(&a.0, &b.0));
    by_line.values
}
