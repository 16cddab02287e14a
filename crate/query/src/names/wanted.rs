//! The files that would add to a profile.

use model::{Document, Part, Shape, StackId, Stacks, StringId, Symbols};
use serde::Serialize;

use crate::ownership::is_library_file;

#[derive(Debug, Default, PartialEq, Serialize, ts_rs::TS)]
pub struct WantedFiles {
    /// The files that have cost, each as the profile names it and with whether it is a library's.
    pub sources: Vec<(String, bool)>,
    /// The modules that lack names, lines or the code of their instructions.
    pub binaries: Vec<String>,
    /// The build ids that the profile gives for these modules.
    pub builds: Vec<String>,
}

pub fn wanted_files(document: &Document) -> WantedFiles {
    let symbols = &document.symbols;
    let (mut is_source, mut is_binary) =
        (vec![false; symbols.string_count()], vec![false; symbols.string_count()]);
    for &(frame, _) in symbols.addresses().iter().filter(|&&(frame, _)| symbols.joined(frame) != frame) {
        is_binary[symbols.function(symbols.frame(frame).function).module.index()] = true;
    }
    let mut mark = |file: StringId| is_source[file.index()] = true;
    for section in &document.sections {
        match &section.shape {
            Shape::Samples(samples) | Shape::Table(samples) => {
                let costs = samples.values.iter().flat_map(|values| samples.stack.iter().zip(values));
                files_of_stacks(symbols, &samples.stacks, costs, &mut mark);
            }
            Shape::Snapshots(heap) => {
                let of_run = heap.run_values.iter().flat_map(|values| heap.run_paths.iter().zip(values));
                let costs = heap.entry_path.iter().zip(&heap.entry_bytes).chain(of_run);
                files_of_stacks(symbols, &heap.paths, costs, &mut mark);
            }
            Shape::CallGraph(graph) => {
                for part in &graph.parts {
                    files_of_part(symbols, part, &mut mark);
                    for function in part.entries.iter().map(|entry| symbols.function(entry.function)) {
                        is_binary[function.module.index()] |=
                            part.instructions.is_some() || symbols.bytes(function.name).starts_with(b"0x");
                    }
                }
            }
        }
    }
    let texts = |is_wanted: Vec<bool>| {
        (1..is_wanted.len()).filter(move |&id| is_wanted[id]).map(|id| symbols.text(StringId(id as u32)))
    };
    let mappings = symbols.mappings().iter().filter(|it| is_binary[it.module.index()]);
    WantedFiles {
        builds: mappings.map(|it| symbols.text(it.build_id).to_owned()).collect(),
        sources: texts(is_source).map(|path| (path.to_owned(), is_library_file(path))).collect(),
        binaries: texts(is_binary).map(str::to_owned).collect(),
    }
}

fn files_of_stacks<'a>(
    symbols: &Symbols,
    stacks: &Stacks,
    costs: impl Iterator<Item = (&'a StackId, &'a i64)>,
    mark: &mut dyn FnMut(StringId),
) {
    let mut has_cost = vec![false; stacks.count()];
    costs.for_each(|(stack, &cost)| has_cost[stack.index()] |= cost != 0);
    for (stack, parent, frame) in stacks.iter().rev() {
        if has_cost[stack.index()] {
            has_cost[parent.index()] = true;
            mark(symbols.frame(frame).file);
        }
    }
}

fn files_of_part(symbols: &Symbols, part: &Part, mark: &mut dyn FnMut(StringId)) {
    let has_cost = |costs: &[i64]| costs.iter().any(|&cost| cost != 0);
    let function = |entry: u32| part.entries[entry as usize].function;
    let own = (0..).zip(part.self_costs.chunks_exact(part.metrics.len()));
    let calls = part.edges.iter().map(|edge| edge.0).zip(part.edge_costs.chunks_exact(part.metrics.len()));
    for (entry, _) in own.chain(calls).filter(|(_, costs)| has_cost(costs)) {
        mark(symbols.function(function(entry)).file);
    }
    // Only the costs by line tell which of a function's inlined files have any.
    part.lines.replay(&|entry| !symbols.inlined_files(function(entry)).is_empty(), &mut |site, _, costs| {
        if has_cost(costs) {
            mark(site.file);
        }
    });
}
