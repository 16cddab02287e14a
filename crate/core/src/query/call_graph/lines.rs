//! Costs by source line and address. One place can be visited many times, and its costs add up.

use crate::model::{Call, CallGraph, FunctionId, Part, StringId};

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
    for part in graph.selected(part) {
        replay(part, metric, &mut |line, call| {
            if call.is_none() && line.cost != 0 {
                visit(line);
            }
        });
    }
}

pub fn visit_calls(graph: &CallGraph, metric: usize, part: Option<usize>, visit: &mut dyn FnMut(CallSite)) {
    for part in graph.selected(part) {
        replay(part, metric, &mut |from, call| {
            let Some(Call { callee, count }) = call else { return };
            let callee = part.entries[callee as usize];
            let is_recursive = callee.is_nested || callee.function == from.function;
            visit(CallSite {
                from,
                callee: callee.function,
                calls: graph.counts_calls.then_some(count),
                is_recursive,
            });
        });
    }
}

fn replay(part: &Part, metric: usize, visit: &mut dyn FnMut(LineCost, Option<Call>)) {
    let column = part.column(metric);
    part.log.replay(|site, call, costs| {
        let line = LineCost {
            function: part.entries[site.entry as usize].function,
            file: site.file,
            line: site.line.try_into().unwrap_or(0),
            address: part.log.has_addresses.then_some(site.address),
            cost: column.map_or(0, |column| costs[column]),
        };
        visit(line, call);
    });
}
