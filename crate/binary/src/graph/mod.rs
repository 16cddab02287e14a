//! Names the functions of a Callgrind profile, and places their instructions.

mod lines;
mod namer;
mod tail_calls;

use std::collections::BTreeMap;

use model::{CallGraph, FunctionId, Part, Routine, StringId, Symbols};
use rustc_hash::FxHashMap;

use self::namer::{Namer, entry_address};
use crate::Outcomes;
use crate::decode::Flow;
use crate::fit::executed::Executed;
use crate::program::Program;

pub fn name(graph: &mut CallGraph, symbols: &mut Symbols, code: &mut Vec<Routine>, outcomes: &mut Outcomes) {
    let modules = executed(graph, symbols);
    let paths: Vec<_> = modules.keys().map(|&module| symbols.text(module).to_owned()).collect();
    let strangers = outcomes.strangers(&paths);
    let mut programs = FxHashMap::default();
    for ((&module, executed), path) in modules.iter().zip(&paths) {
        let fit = |program: &Program, is_namesake| Ok(((), executed.check(program, is_namesake)?));
        if let Some((program, ())) = outcomes.find((module, path), &strangers, fit) {
            code.extend(crate::code::routines(program, module, &executed.instructions, symbols));
            programs.extend((!program.is_stripped()).then_some((module, program)));
        }
    }
    if programs.is_empty() {
        return;
    }
    let mut namer = Namer::new(programs, graph, symbols);
    let mut tail_called = Vec::new();
    for part in &mut graph.parts {
        match part.instructions.is_some() {
            true => tail_called.extend(lines::place(part, &mut namer)),
            false => {
                outcomes.hides_jumps |= hides_jumps(part, &namer);
                part.entries.iter_mut().for_each(|entry| entry.function = namer.renamed(entry.function));
            }
        }
    }
    tail_calls::forget_depths(graph, &tail_called);
    add_inlined_files(graph, symbols, code);
}

/// A closure such as `|a, b| a.cmp(b)` may have no instruction of its own, and shows only as what others were inlined into.
fn add_inlined_files(graph: &CallGraph, symbols: &mut Symbols, code: &[Routine]) {
    let inlined_into = model::inlined_into(code);
    for (part, log) in graph.parts.iter().filter_map(|part| Some((part, part.instructions.as_ref()?))) {
        log.replay(&|_| true, &mut |site, _, _| {
            let function = part.entries[site.entry as usize].function;
            let sites = inlined_into.get(&(symbols.function(function).module, site.address));
            sites.into_iter().flatten().for_each(|&(file, _)| symbols.add_inlined_file(function, file));
        });
    }
}

/// Whether a function with 1% of the cost can jump to another, whose cost it would then have.
fn hides_jumps(part: &Part, namer: &Namer) -> bool {
    let least = model::sum(part.self_costs_in(part.metrics[0])) / 100;
    let costly =
        part.entries.iter().zip(part.self_costs_in(part.metrics[0])).filter(|&(_, cost)| cost > least);
    let jumps = |function| {
        let table = namer.program(function)?.symbols();
        let range = table.at(entry_address(namer.symbols.name(function))?)?.range.clone();
        let code = crate::code::sweep(namer.program(function)?, range.clone(), &[]);
        let targets = code.iter().filter(|it| it.flow == Flow::Jump).filter_map(|it| it.target);
        targets.filter(|to| !range.contains(to)).filter_map(|to| table.at(to)).find(|it| !it.is_cold())
    };
    costly.into_iter().any(|(entry, _)| jumps(entry.function).is_some())
}

/// For each module that a binary could add to.
fn executed(graph: &CallGraph, symbols: &Symbols) -> BTreeMap<StringId, Executed> {
    let mut modules = BTreeMap::<_, Executed>::new();
    for part in &graph.parts {
        let mut addresses = vec![Vec::new(); part.entries.len()];
        if let Some(log) = &part.instructions {
            log.replay(&|_| true, &mut |site, _, _| addresses[site.entry as usize].push(site.address));
        }
        for (entry, addresses) in part.entries.iter().zip(addresses) {
            let (name, module) = (symbols.name(entry.function), symbols.function(entry.function).module);
            let (entered, lowest) = (entry_address(name), addresses.iter().min());
            if module == StringId::EMPTY || entered.or(lowest.copied()).is_none() {
                continue;
            }
            let executed = modules.entry(module).or_default();
            match (entered, lowest) {
                (Some(address), _) => executed.entries.push(address),
                (None, Some(&lowest)) if !name.starts_with('(') => {
                    executed.named.push((name.to_owned(), lowest))
                }
                _ => {}
            }
            executed.instructions.extend(addresses);
        }
    }
    for Executed { instructions, entries, .. } in modules.values_mut() {
        for addresses in [instructions, entries] {
            addresses.sort_unstable();
            addresses.dedup();
        }
    }
    modules
}

/// Where each function that has instructions begins, as far as the profile shows: at the first that is listed.
fn first_addresses(graph: &CallGraph) -> FxHashMap<FunctionId, u64> {
    let mut first = FxHashMap::default();
    for (part, log) in graph.parts.iter().filter_map(|part| Some((part, part.instructions.as_ref()?))) {
        let mut last = None;
        log.replay(&|_| true, &mut |site, _, _| {
            if last.replace(site.entry) != Some(site.entry) {
                first.entry(part.entries[site.entry as usize].function).or_insert(site.address);
            }
        });
    }
    first
}
