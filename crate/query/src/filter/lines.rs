//! Does to the lines of a call graph what a filter did to its functions.

use model::{FunctionId, Symbols, add_to};

use super::graph::Changes;
use crate::numbers::{Rounding, is_split, part_of};
use crate::ownership::home_file;
use crate::{AtLine, CallSite, CostGraph, LineCost};

/// Inlined code is not given to a line that ran this many times less often, which lies outside its loop.
const RAREST_LINE: i64 = 20;

/// Takes the lines in the file's order. The flag that it passes on marks an estimate.
pub struct LineFilter<'a> {
    changes: &'a Changes,
    graph: &'a CostGraph,
    symbols: &'a Symbols,
    visit: &'a mut dyn FnMut(AtLine, bool),
    /// For each function.
    tallies: Vec<Tally>,
    /// The latest lines, which are of one function of the user's.
    block: Vec<(AtLine, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The self cost that no line has yet.
    left: i64,
    rounding: Rounding,
    /// Its largest estimate so far, which takes up the errors of rounding at the end.
    held: Option<LineCost>,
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
        Self { changes, graph, symbols, visit, tallies, block: Vec::new() }
    }

    pub fn add(&mut self, found: AtLine) {
        let LineCost { function, file, .. } = *found.place();
        let split = |function| self.changes.hosts.get(&function).filter(|host| host.is_split);
        let own = self.changes.of(function);
        let is_partial = is_split(own.activity);
        let call = match found {
            _ if !own.stays() || split(function).is_some_and(|host| !host.files.contains(&file)) => return,
            AtLine::SelfCost(at) => return self.add_self_cost(at, own.activity, is_partial),
            AtLine::Call(call) => call,
        };
        let (at, callee) = (call.from, self.changes.of(call.callee));
        let share = own.activity * callee.remaining;
        // The share that remains of a callee is exact only for all its calls together.
        let is_estimated = is_partial
            || is_split(callee.remaining) && (call.calls.is_none() || call.calls != callee.exact_calls);
        if callee.stays() && split(call.callee).is_none() {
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

    fn place(&mut self, found: AtLine, is_estimated: bool) {
        let LineCost { function, address, .. } = *found.place();
        if !self.changes.of(function).guesses_lines || address.is_some() {
            return self.emit(found, is_estimated);
        }
        if self.block.first().is_some_and(|(first, _)| first.place().function != function) {
            self.end_block();
        }
        self.block.push((found, is_estimated));
    }

    /// Without the binary, the file does not say which line a library's code was inlined into. It lists a function's
    /// code by address, so the guess is the nearest own line before it that ran often enough, or else after it.
    fn end_block(&mut self) {
        let mut block = std::mem::take(&mut self.block);
        let Some((first, owners)) = block.first().zip(self.changes.owners.as_ref()) else { return };
        let function = first.0.place().function;
        let home = (!owners.of(function).has_own_lines()).then(|| home_file(function, self.symbols));
        let is_library = |at: &LineCost| owners.owns_file(at.file) == Some(false) && Some(at.file) != home;
        let mut is_placed: Vec<_> = block.iter().map(|(found, _)| !is_library(found.place())).collect();
        let is_own: Vec<_> =
            block.iter().zip(&is_placed).map(|(it, &is_own)| is_own && it.0.place().line != 0).collect();
        for is_forwards in [true, false] {
            // The own lines so far that ran more often than all since.
            let mut passed: Vec<LineCost> = Vec::new();
            for index in
                (0..block.len()).map(|index| if is_forwards { index } else { is_own.len() - 1 - index })
            {
                let (found, is_estimated) = &mut block[index];
                let at = found.place_mut();
                let frequent = passed.partition_point(|own| own.runs.saturating_mul(RAREST_LINE) >= at.runs);
                if is_own[index] {
                    while passed.pop_if(|own| own.runs <= at.runs).is_some() {}
                    passed.push(*at);
                } else if let Some(own) = passed[..frequent].last().filter(|_| !is_placed[index]) {
                    (at.file, at.line, *is_estimated, is_placed[index]) = (own.file, own.line, true, true);
                }
            }
        }
        block.into_iter().for_each(|(found, is_estimated)| self.emit(found, is_estimated));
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
        self.end_block();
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
                    cost: left,
                    ..LineCost::default()
                };
                (self.visit)(AtLine::SelfCost(at), node.is_estimated);
            }
        }
    }
}
