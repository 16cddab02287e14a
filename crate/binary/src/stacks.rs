//! Names the frames of recorded stacks that have addresses.

use std::collections::BTreeMap;

use model::{FrameId, Result, Section, Shape, StackId, Stacks, StringId, Symbols};
use query::demangled;
use rustc_hash::FxHashMap;

use crate::Outcomes;
use crate::fit::callers::{Caller, Checker};
use crate::fit::mapped::{self, Fit};
use crate::program::Program;

/// For each module: its frames that have an address and no line.
type Callers = BTreeMap<StringId, BTreeMap<FrameId, Caller>>;

/// Frames are dropped by their names, so that is done anew. Only that can fail.
pub fn name(section: &mut Section, symbols: &mut Symbols, outcomes: &mut Outcomes) -> Result<()> {
    if let (Some(pruning), Shape::Samples(samples)) = (&mut section.pruning, &mut section.shape) {
        pruning.undo(samples);
    }
    name_frames(section, symbols, outcomes);
    match (&mut section.pruning, &mut section.shape) {
        (Some(pruning), Shape::Samples(samples)) => pruning.apply(samples, symbols),
        _ => Ok(()),
    }
}

fn name_frames(section: &mut Section, symbols: &mut Symbols, outcomes: &mut Outcomes) {
    let (stacks, ends, runs_outwards) = match &mut section.shape {
        Shape::Snapshots(heap) => (&mut heap.paths, vec![&mut heap.entry_path, &mut heap.run_paths], true),
        Shape::Samples(samples) if symbols.has_copies() => {
            (&mut samples.stacks, vec![&mut samples.stack], false)
        }
        _ => return,
    };
    let modules = callers(stacks, runs_outwards, symbols);
    let paths: Vec<_> = modules.keys().map(|&module| symbols.text(module).to_owned()).collect();
    let strangers = outcomes.strangers(&paths);
    let mappings: FxHashMap<_, _> = symbols.mappings().iter().rev().map(|it| (it.module, *it)).collect();
    // Innermost first.
    let mut named = FxHashMap::<FrameId, Vec<FrameId>>::default();
    for ((module, callers), path) in modules.into_iter().zip(&paths) {
        let mut callers: Vec<_> = callers.into_iter().collect();
        callers.sort_by_key(|(_, caller)| caller.address);
        let (frames, callers): (Vec<_>, Vec<_>) = callers.into_iter().unzip();
        let mapping = mappings.get(&module);
        let fit = |program: &Program, is_namesake| match mapping {
            Some(mapping) => mapped::fit(program, &callers, (mapping, symbols), is_namesake),
            None => Checker::new(program)
                .base(&callers, is_namesake)
                .map(|(base, certainty)| (Fit { base, has_returns: false }, certainty)),
        };
        let Some((program, fit)) = outcomes.find((module, path), &strangers, fit) else { continue };
        let checker = Checker::new(program);
        let is_placed = |caller| mapping.is_some() || checker.fits(caller, fit.base);
        for (frame, caller) in frames.into_iter().zip(&callers).filter(|&(_, it)| is_placed(it)) {
            let frames = source_frames(program, path, caller, fit.base_of(caller), symbols);
            named.extend((!frames.is_empty()).then_some((frame, frames)));
        }
    }
    let (mut rewritten, mut moved) = (Stacks::default(), vec![StackId::EMPTY; stacks.count()]);
    for (stack, parent, frame) in stacks.iter() {
        let mut frames = named.get(&frame).cloned().unwrap_or(vec![frame]);
        if !runs_outwards {
            frames.reverse();
        }
        moved[stack.index()] =
            frames.into_iter().fold(moved[parent.index()], |at, it| rewritten.child(at, it));
    }
    ends.into_iter().flatten().for_each(|end| *end = moved[end.index()]);
    *stacks = rewritten;
}

fn callers(stacks: &Stacks, runs_outwards: bool, symbols: &Symbols) -> Callers {
    let is_copy = |&&(frame, _): &&(FrameId, u64)| symbols.joined(frame) != frame;
    let addresses: FxHashMap<_, _> = symbols.addresses().iter().filter(is_copy).copied().collect();
    let function = |frame: FrameId| symbols.function(symbols.frame(frame).function);
    let mut modules = Callers::new();
    for (_, parent, frame) in stacks.iter() {
        if let Some(&address) = addresses.get(&frame) {
            let name = Some(symbols.text(function(frame).name));
            let name = name.filter(|&name| !symbols.is_unnamed(frame) && name != "(below main)");
            let caller = || Caller { address, name: name.map(str::to_owned), ..Caller::default() };
            modules.entry(function(frame).module).or_default().entry(frame).or_insert_with(caller);
        }
        let Some(before) = stacks.walk_back(parent).next() else { continue };
        let (inner, outer) = if runs_outwards { (before, frame) } else { (frame, before) };
        if let Some(caller) =
            modules.get_mut(&function(outer).module).and_then(|callers| callers.get_mut(&outer))
        {
            caller.calls = true;
        }
        let Some(callers) = modules.get_mut(&function(inner).module) else { continue };
        if let Some(caller) = callers.get_mut(&outer) {
            caller.callee = caller.callee.or(addresses.get(&inner).copied());
        }
        if let Some(callee) = callers.get_mut(&inner) {
            callee.is_above_start |= symbols.text(function(outer).name) == "(below main)";
        }
    }
    modules
}

/// Innermost first. The last is named by its symbol, as Valgrind would name it.
fn source_frames(
    program: &Program,
    module: &str,
    caller: &Caller,
    base: u64,
    symbols: &mut Symbols,
) -> Vec<FrameId> {
    let address = caller.address.wrapping_sub(base);
    let mut frames = program.debug_info().frames(address);
    let mut outermost = frames.pop().unwrap_or_default();
    outermost.name =
        caller.name.clone().or(program.symbols().at(address).map(|symbol| symbol.shown().to_owned()));
    let mut added = Vec::new();
    for frame in frames.into_iter().chain([outermost]) {
        let Some(name) = frame.name.as_deref().map(demangled) else { continue };
        let frame =
            symbols.add_stack_frame(name.as_bytes(), module.as_bytes(), frame.file.as_bytes(), frame.line);
        symbols.add_address(frame, caller.address);
        added.push(frame);
    }
    added
}
