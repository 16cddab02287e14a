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

    pub fn move_to(&mut self, (file, line): (StringId, u32)) {
        let (Self::SelfCost(at) | Self::Call(CallSite { from: at, .. })) = self;
        (at.file, at.line) = (file, line);
    }
}

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Lines,
    LinesOf(&'a [FunctionId]),
    AddressesOf(FunctionId),
}

impl Wanted<'_> {
    pub fn has(self, function: FunctionId) -> bool {
        match self {
            Self::Lines => true,
            Self::LinesOf(functions) => functions.contains(&function),
            Self::AddressesOf(wanted) => wanted == function,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineCost {
    pub function: FunctionId,
    /// Not the function's own file where code was inlined; empty if unknown.
    pub file: StringId,
    /// 0 if unknown.
    pub line: u32,
    pub address: Option<u64>,
    pub cost: i64,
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
    for part in graph.selected(part) {
        let columns = part.columns(terms);
        let instructions = part.instructions.as_ref().filter(|_| matches!(wanted, Wanted::AddressesOf(_)));
        let is_wanted = |entry: u32| wanted.has(part.entries[entry as usize].function);
        instructions.unwrap_or(&part.lines).replay(&is_wanted, &mut |site, call, costs| {
            let from = LineCost {
                function: part.entries[site.entry as usize].function,
                file: site.file,
                line: site.line.try_into().unwrap_or(0),
                address: instructions.map(|_| site.address),
                cost: weigh(&columns, |column| costs[column]),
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
