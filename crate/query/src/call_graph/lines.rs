//! Costs by source line and address. One place can be visited many times, and its costs add up.

use model::{Call, CallGraph, Frame, FunctionId, StringId};

use crate::{Term, weigh};

pub enum AtLine {
    SelfCost(LineCost),
    Call(CallSite),
}

impl AtLine {
    pub fn place(&self) -> &LineCost {
        let (Self::SelfCost(at) | Self::Call(CallSite { from: at, .. })) = self;
        at
    }

    pub fn place_mut(&mut self) -> &mut LineCost {
        let (Self::SelfCost(at) | Self::Call(CallSite { from: at, .. })) = self;
        at
    }
}

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Lines,
    LinesOf(&'a dyn Fn(FunctionId) -> bool),
    AddressesOf(FunctionId),
}

impl Wanted<'_> {
    pub fn has(self, function: FunctionId) -> bool {
        match self {
            Self::Lines => true,
            Self::LinesOf(is_wanted) => is_wanted(function),
            Self::AddressesOf(wanted) => wanted == function,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineCost {
    pub function: FunctionId,
    /// Not the function's own file where code was inlined; empty if unknown.
    pub file: StringId,
    /// 0 if unknown.
    pub line: u32,
    pub address: Option<u64>,
    pub cost: i64,
    /// About how often it ran: the number of calls, or Callgrind's first event. Stacks leave it 0.
    pub runs: i64,
}

impl LineCost {
    pub fn frame(&self) -> Frame {
        Frame { function: self.function, file: self.file, line: self.line }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallSite {
    /// Where the call is made, with the callee's inclusive cost as the file gives it.
    pub from: LineCost,
    pub callee: FunctionId,
    pub calls: Option<i64>,
    /// The callee was running already, so an outer call includes this cost.
    pub is_recursive: bool,
}

/// Self costs of zero are left out.
pub fn replay(
    graph: &CallGraph,
    terms: &[Term],
    part: Option<usize>,
    wanted: Wanted,
    visit: &mut dyn FnMut(AtLine),
) {
    replay_log(graph, terms, part, wanted, matches!(wanted, Wanted::AddressesOf(_)), visit);
}

/// Goes by instruction if that is asked for and recorded.
pub(crate) fn replay_log(
    graph: &CallGraph,
    terms: &[Term],
    part: Option<usize>,
    wanted: Wanted,
    by_instruction: bool,
    visit: &mut dyn FnMut(AtLine),
) {
    for part in graph.selected(part) {
        let columns = part.columns(terms);
        let instructions = part.instructions.as_ref().filter(|_| by_instruction);
        let is_wanted = |entry: u32| wanted.has(part.entries[entry as usize].function);
        instructions.unwrap_or(&part.lines).replay(&is_wanted, &mut |site, call, costs| {
            let from = LineCost {
                function: part.entries[site.entry as usize].function,
                file: site.file,
                line: site.line.try_into().unwrap_or(0),
                address: instructions.map(|_| site.address),
                cost: weigh(&columns, |column| costs[column]),
                runs: call.map_or(costs[0], |call| call.count),
            };
            if let Some(Call { callee, count }) = call {
                let callee = part.entries[callee as usize];
                let is_recursive = callee.is_nested || callee.function == from.function;
                let calls = graph.counts_calls.then_some(count);
                visit(AtLine::Call(CallSite { from, callee: callee.function, calls, is_recursive }));
            } else if from.cost != 0 {
                visit(AtLine::SelfCost(from));
            }
        });
    }
}
