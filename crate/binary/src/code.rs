//! Disassembles what ran.

use std::ops::Range;

use model::{Instruction, Routine, StringId, Symbols};
use report::text::short_name;
use rustc_hash::FxHashMap;

use crate::decode::{Decoded, Flow};
use crate::program::Program;

/// Without symbols, instructions that ran belong together up to this distance.
const WIDEST_GAP: u64 = 256;

/// Data can lie between instructions, so decoding starts anew at each of `known`, which are in order.
pub fn sweep(program: &Program, range: Range<u64>, known: &[u64]) -> Vec<Decoded> {
    let (mut all, mut address) = (Vec::new(), range.start);
    while address < range.end && program.code_at(address).is_some() {
        let decoded = program.decode(address);
        let next_known = known.get(known.partition_point(|&it| it <= address)).copied();
        all.extend(decoded);
        address = decoded.map_or(address + 1, Decoded::end).min(next_known.unwrap_or(u64::MAX));
    }
    all
}

/// A function of another module is called through its slot, or through a stub that jumps there.
fn callee<'a>(program: &'a Program, call: Decoded, imports: &'a FxHashMap<u64, String>) -> Option<&'a str> {
    if let Some(symbol) = call.target.and_then(|target| program.symbols().at(target)) {
        return Some(symbol.shown());
    }
    let stub = || {
        let first = program.decode(call.target?)?;
        first.slot.or_else(|| program.decode(first.end()).filter(|_| first.flow == Flow::Next)?.slot)
    };
    imports.get(&call.slot.or_else(stub)?).map(String::as_str)
}

/// One for each symbol that has any of these addresses, which are in order.
pub fn routines(
    program: &Program,
    module: StringId,
    mut executed: &[u64],
    symbols: &mut Symbols,
) -> Vec<Routine> {
    let Some(mut print) = program.machine().map(|machine| machine.printer()) else { return Vec::new() };
    let (table, mut routines) = (program.symbols(), Vec::new());
    let (imports, mut short_names) = (program.imports(), FxHashMap::default());
    while let Some(&first) = executed.first() {
        let range = table.at(first).map(|symbol| symbol.range.clone()).unwrap_or_else(|| {
            let is_apart = |pair: &[u64]| pair[1] - pair[0] > WIDEST_GAP || table.at(pair[1]).is_some();
            first
                ..executed[executed.windows(2).position(is_apart).unwrap_or(executed.len() - 1)]
                    .saturating_add(1)
        });
        let (known, rest) = executed.split_at(executed.partition_point(|&it| it < range.end).max(1));
        executed = rest;
        let instruction = |decoded: Decoded| {
            let mut text = print(program.code_at(decoded.address).unwrap_or_default(), decoded.address);
            if decoded.target.is_none_or(|target| !range.contains(&target))
                && let Some(callee) = callee(program, decoded, &imports)
            {
                text += &format!(" <{}>", short_names.entry(callee).or_insert_with(|| short_name(callee)));
            }
            let (file, line) = program.debug_info().line(decoded.address);
            let target = decoded.target.filter(|_| decoded.flow == Flow::Jump).unwrap_or(0);
            let has_run = known.binary_search(&decoded.address).is_ok();
            let frames = if has_run { program.debug_info().frames(decoded.address) } else { Vec::new() };
            let sites = frames.iter().skip(1).filter(|site| site.line != 0);
            Instruction {
                inlined_into: sites
                    .map(|site| (symbols.add_string(site.file.as_bytes()), site.line))
                    .collect(),
                address: decoded.address,
                text,
                target,
                file: symbols.add_string(file.as_bytes()),
                line,
            }
        };
        let instructions: Vec<_> =
            sweep(program, range.clone(), known).into_iter().map(instruction).collect();
        routines.extend((!instructions.is_empty()).then_some(Routine { module, instructions }));
    }
    routines
}
