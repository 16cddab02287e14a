//! A function's machine code, as far as the profile and its binaries tell it.

use model::{CallGraph, Document, FunctionId, Instruction, Routine, StringId, add_to, order};

use super::{AtLine, Wanted, replay};
use crate::is_nameless;
use crate::numbers::Keyed;

#[derive(Default)]
pub struct CodeAt<'a> {
    pub address: u64,
    pub file: StringId,
    pub line: u32,
    /// None without the binary.
    pub instruction: Option<&'a Instruction>,
    pub has_run: bool,
    /// Its cost in the first event, which in Callgrind is how often it ran.
    runs: i64,
    /// Empty without `--collect-jumps=yes`.
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Copy)]
pub struct Jump {
    pub target: u64,
    pub taken: i64,
    pub reached: i64,
}

/// In order of address.
pub fn machine_code<'a>(
    document: &'a Document,
    graph: &CallGraph,
    part: Option<usize>,
    function: FunctionId,
) -> Vec<CodeAt<'a>> {
    let mut code = Keyed::<u64, CodeAt>::new();
    let at = |address, file, line, has_run| CodeAt { address, file, line, has_run, ..CodeAt::default() };
    replay(graph, &[(1, 0)], part, Wanted::AddressesOf(function), &mut |found| {
        let place = found.place();
        if let Some(address) = place.address {
            let runs = &mut code.entry(address, || at(address, place.file, place.line, true)).runs;
            add_to(runs, if matches!(found, AtLine::SelfCost(_)) { place.cost } else { 0 });
        }
    });
    let (mut ran, symbols) = (code.keys.rows().to_vec(), &document.symbols);
    order::sort_by(&mut ran, |a, b| a.cmp(b));
    let reach = ran.first().zip(ran.last()).map_or(0..=0, |(&low, &high)| low..=high);
    // Without symbols, a routine can hold the next function too.
    let span = if is_nameless(symbols.name(function)) { reach.clone() } else { 0..=u64::MAX };
    let routines = document.code.iter().filter(|routine| routine.module == symbols.function(function).module);
    let has_run =
        |routine: &&Routine| routine.instructions.iter().any(|it| ran.binary_search(&it.address).is_ok());
    for routine in routines.filter(|routine| routine.overlaps(&reach)).filter(has_run) {
        for it in routine.instructions.iter().filter(|it| span.contains(&it.address)) {
            code.entry(it.address, || at(it.address, it.file, it.line, false)).instruction = Some(it);
        }
    }
    for (part, log) in graph.selected(part).iter().filter_map(|part| Some((part, part.jumps.as_ref()?))) {
        log.replay(&|entry| part.entries[entry as usize].function == function, &mut |site, _, columns| {
            let jumps = &mut code.entry(site.address, || at(site.address, StringId::EMPTY, 0, true)).jumps;
            let target = site.address.wrapping_add_signed(columns[0]);
            let known = jumps.iter().position(|jump| jump.target == target).unwrap_or(jumps.len());
            jumps.resize(jumps.len().max(known + 1), Jump { target, taken: 0, reached: 0 });
            add_to(&mut jumps[known].taken, columns[1]);
            add_to(&mut jumps[known].reached, columns[2]);
        });
    }
    // Callgrind leaves a jump out of each basic block in which it was never taken.
    for CodeAt { runs, jumps, .. } in &mut code.values {
        jumps.iter_mut().for_each(|jump| jump.reached = jump.reached.max(*runs));
    }
    order::sort_by(&mut code.values, |a, b| a.address.cmp(&b.address));
    code.values
}
