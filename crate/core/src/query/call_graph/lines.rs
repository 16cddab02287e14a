//! Costs by source line and address. One place can be visited many times, and its costs add up.

use crate::model::{Call, CallGraph, FunctionId, StringId};
use crate::query::AtLine;
use crate::query::metrics::{Term, weigh};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallSite {
    /// Where the call is made, with the callee's inclusive cost as the file gives it.
    pub from: LineCost,
    pub callee: FunctionId,
    pub calls: Option<i64>,
    /// The callee was running already, so an outer call holds this cost too.
    pub is_recursive: bool,
}

/// Visits every self cost that is not zero.
pub fn visit_lines(graph: &CallGraph, metric: usize, part: Option<usize>, visit: &mut dyn FnMut(LineCost)) {
    replay(graph, &[(1, metric)], part, &mut |found| {
        if let AtLine::Own(line) = found {
            visit(line);
        }
    });
}

pub fn visit_calls(graph: &CallGraph, metric: usize, part: Option<usize>, visit: &mut dyn FnMut(CallSite)) {
    replay(graph, &[(1, metric)], part, &mut |found| {
        if let AtLine::Call(call) = found {
            visit(call);
        }
    });
}

pub fn replay(graph: &CallGraph, terms: &[Term], part: Option<usize>, visit: &mut dyn FnMut(AtLine)) {
    for part in graph.selected(part) {
        let columns: Vec<_> =
            terms.iter().filter_map(|&(factor, metric)| Some((factor, part.column(metric)?))).collect();
        part.log.replay(|site, call, costs| {
            let from = LineCost {
                function: part.entries[site.entry as usize].function,
                file: site.file,
                line: site.line.try_into().unwrap_or(0),
                address: part.log.has_addresses.then_some(site.address),
                cost: weigh(&columns, |column| costs[column]),
            };
            if let Some(Call { callee, count }) = call {
                let callee = part.entries[callee as usize];
                let is_recursive = callee.is_nested || callee.function == from.function;
                let calls = graph.counts_calls.then_some(count);
                visit(AtLine::Call(CallSite { from, callee: callee.function, calls, is_recursive }));
            } else if from.cost != 0 {
                visit(AtLine::Own(from));
            }
        });
    }
}
