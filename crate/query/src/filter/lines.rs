//! Does to the lines of a call graph what a filter did to its functions.

use model::{FunctionId, StringId, Symbols, add_to};
use rustc_hash::FxHashMap;

use super::graph::Changes;
use crate::numbers::{Rounding, is_split, part_of};
use crate::ownership::{home_file, is_library_file};
use crate::{AtLine, CallSite, CostGraph, LineCost};

/// Takes the lines in the file's order. The flag that it passes on marks an estimate.
pub struct LineFilter<'a> {
    changes: &'a Changes,
    graph: &'a CostGraph,
    symbols: &'a Symbols,
    visit: &'a mut dyn FnMut(AtLine, bool),
    /// For each function.
    tallies: Vec<Tally>,
    is_library: FxHashMap<StringId, bool>,
    /// Inlined code that came before any line of its function's own.
    waiting: Vec<(AtLine, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The self cost that no line has yet.
    left: i64,
    rounding: Rounding,
    /// Its largest estimate so far, which takes up the errors of rounding at the end.
    held: Option<LineCost>,
    /// The latest line outside the libraries' files.
    own_line: Option<(StringId, u32)>,
}

impl<'a> LineFilter<'a> {
    pub fn new(
        changes: &'a Changes,
        graph: &'a CostGraph,
        symbols: &'a Symbols,
        visit: &'a mut dyn FnMut(AtLine, bool),
    ) -> Self {
        let mut tallies = vec![Tally::default(); changes.fates.len()];
        graph.nodes.iter().for_each(|node| tallies[node.function.index()].left = node.self_cost);
        Self { changes, graph, symbols, visit, tallies, is_library: Default::default(), waiting: Vec::new() }
    }

    pub fn add(&mut self, found: AtLine) {
        let own = self.changes.of(found.place().function);
        let is_partial = is_split(own.activity);
        let call = match found {
            _ if !own.stays() => return,
            AtLine::SelfCost(at) => return self.add_self_cost(at, own.activity, is_partial),
            AtLine::Call(call) => call,
        };
        let (at, callee) = (call.from, self.changes.of(call.callee));
        let share = own.activity * callee.remaining;
        // The share that remains of a callee is exact only for all its calls together.
        let is_estimated = is_partial
            || is_split(callee.remaining) && (call.calls.is_none() || call.calls != callee.exact_calls);
        if callee.stays() {
            let calls = call.calls.map(|calls| part_of(calls, own.activity));
            let from = LineCost { cost: part_of(at.cost, share), ..at };
            self.place(AtLine::Call(CallSite { from, calls, ..call }), is_estimated);
        } else if let Some(merged) = self.changes.merged.calls.get(&(at.function, call.callee)) {
            let kept =
                if merged.cost == merged.gross { 1.0 } else { merged.cost as f64 / merged.gross as f64 };
            self.add_self_cost(at, share * kept, is_estimated || kept != 1.0);
            self.add_callbacks(at, at.cost as f64 * share * (1.0 - kept));
        }
    }

    fn add_self_cost(&mut self, at: LineCost, share: f64, is_estimated: bool) {
        let tally = &mut self.tallies[at.function.index()];
        let cost = tally.rounding.part_of(at.cost, share);
        tally.left = tally.left.saturating_sub(cost);
        if cost != 0 {
            self.place(AtLine::SelfCost(LineCost { cost, ..at }), is_estimated);
        }
    }

    /// A line gets as much of its function's calls back as it has of their `cost`.
    fn add_callbacks(&mut self, at: LineCost, cost: f64) {
        let Some(callbacks) = self.changes.merged.callbacks.get(&at.function).filter(|_| cost > 0.0) else {
            return;
        };
        let share = (cost / self.changes.merged.passed_on[&at.function] as f64).min(1.0);
        for (callee, edge) in callbacks.iter().filter(|(callee, _)| self.changes.of(*callee).stays()) {
            let from = LineCost { cost: part_of(edge.cost, share), ..at };
            let calls = edge.calls.map(|calls| part_of(calls, share));
            if calls == Some(0) && is_split(share) {
                continue;
            }
            let call = CallSite { from, callee: *callee, calls, is_recursive: *callee == at.function };
            self.place(AtLine::Call(call), is_split(share) || edge.is_approximate);
        }
    }

    /// The file does not say which line a library's code was inlined into. It lists a function's code by
    /// address, so the own line before it is taken, as an estimate.
    fn place(&mut self, mut found: AtLine, is_estimated: bool) {
        let LineCost { function, file, line, address, .. } = *found.place();
        if self.changes.of(function).own_file.is_none() || address.is_some() {
            return self.emit(found, is_estimated);
        }
        if self.waiting.first().is_some_and(|(first, _)| first.place().function != function) {
            self.release(None);
        }
        let mut is_library =
            |file| *self.is_library.entry(file).or_insert_with(|| is_library_file(self.symbols.text(file)));
        let own_line = &mut self.tallies[function.index()].own_line;
        if !is_library(file) || Some(file) == self.changes.of(function).own_file {
            if line != 0 {
                *own_line = Some((file, line));
                self.release(Some((file, line)));
            }
            self.emit(found, is_estimated);
        } else if let Some(own_line) = *own_line {
            found.move_to(own_line);
            self.emit(found, true);
        } else {
            self.waiting.push((found, is_estimated));
        }
    }

    fn release(&mut self, own_line: Option<(StringId, u32)>) {
        for (mut found, is_estimated) in std::mem::take(&mut self.waiting) {
            own_line.into_iter().for_each(|own_line| found.move_to(own_line));
            self.emit(found, is_estimated || own_line.is_some());
        }
    }

    fn emit(&mut self, mut found: AtLine, is_estimated: bool) {
        if let (AtLine::SelfCost(at), true) = (&mut found, is_estimated) {
            match &mut self.tallies[at.function.index()].held {
                Some(held) if held.cost < at.cost => std::mem::swap(held, at),
                Some(_) => {}
                none => return *none = Some(*at),
            }
        }
        (self.visit)(found, is_estimated);
    }

    /// With `has_rest`, adds the self cost that a function has at no line, such as that of a call without one.
    pub fn finish(mut self, has_rest: &dyn Fn(FunctionId) -> bool) {
        const ROUNDING_ERRORS: u64 = 8;
        self.release(None);
        for node in &self.graph.nodes {
            let (function, Tally { mut left, held, .. }) =
                (node.function, self.tallies[node.function.index()]);
            if let Some(mut at) = held {
                if left.unsigned_abs() <= ROUNDING_ERRORS {
                    add_to(&mut at.cost, std::mem::take(&mut left));
                }
                (self.visit)(AtLine::SelfCost(at), true);
            }
            if left != 0 && has_rest(function) {
                let at = LineCost {
                    function,
                    file: home_file(function, self.symbols),
                    line: 0,
                    address: None,
                    cost: left,
                };
                (self.visit)(AtLine::SelfCost(at), node.is_estimated);
            }
        }
    }
}
