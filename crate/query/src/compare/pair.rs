//! Two sections rewritten onto one set of symbols.

use model::{
    CallGraph, CostLog, CostLogWriter, Document, Entry, Frame, FunctionId, Part, Position, Result, Samples,
    Section, Shape, Snapshots, StackId, Stacks, StringId, Symbols,
};

use crate::matching::{Matcher, UNRESOLVED, stable_name};
use crate::{FunctionKey, Scope};

pub struct Pair {
    /// Section 0 is the open profile's, and section 1 the baseline's.
    pub document: Document,
    /// For each section, and each joint function: whether the section names it.
    pub(super) names: [Vec<bool>; 2],
}

impl Pair {
    /// Each side is a document and a section of it. Set `by_place` to group by module, file or line.
    pub fn new(sides: [(&Document, u32); 2], by_place: bool) -> Result<Self> {
        let (mut matcher, scopes) =
            (Matcher::new(by_place), sides.map(|(_, section)| Scope { section, ..Scope::default() }));
        let sections = [scopes[0].section(sides[0].0)?, scopes[1].section(sides[1].0)?];
        // The open profile is added last, so that its spelling wins.
        [1, 0].into_iter().try_for_each(|side| matcher.add(sides[side].0, &scopes[side]))?;
        let (mut symbols, mut mappings) = matcher.finish();
        mappings.reverse();
        let mut names = [0, 1].map(|_| vec![false; symbols.functions().len()]);
        let rewritten = [0, 1].map(|side| {
            let from = &sides[side].0.symbols;
            // Placeholders have the same numbers in all symbols.
            let mut functions: Vec<_> = (0..from.functions().len() as u32).map(FunctionId).collect();
            let mut files = vec![StringId::EMPTY; from.string_count()];
            for &(own, joint) in &mappings[side].functions {
                (functions[own.index()], names[side][joint.index()]) = (joint, true);
            }
            mappings[side].files.iter().for_each(|(own, &joint)| files[own.index()] = joint);
            Rewriting { from, functions, files, joint: &mut symbols, by_place }.section(sections[side])
        });
        let document = Document {
            format: sides[0].0.format.clone(),
            format_title: sides[0].0.format_title.clone(),
            command: sides[0].0.command.clone(),
            truncated: sides.iter().any(|(document, _)| document.truncated),
            symbols,
            sections: rewritten.into(),
            ..Document::default()
        };
        Ok(Self { document, names })
    }

    /// Also takes the name that either run alone gives the function.
    pub fn find(&self, key: &FunctionKey) -> Option<FunctionId> {
        let symbols = &self.document.symbols;
        key.find(symbols)
            .or_else(|| FunctionKey { name: stable_name(&key.name).into(), ..key.clone() }.find(symbols))
    }
}

struct Rewriting<'a> {
    from: &'a Symbols,
    /// The joint one for each of its functions, and for each of its strings that is a source file.
    functions: Vec<FunctionId>,
    files: Vec<StringId>,
    joint: &'a mut Symbols,
    by_place: bool,
}

impl Rewriting<'_> {
    fn section(&mut self, section: &Section) -> Section {
        let shape = match &section.shape {
            Shape::Samples(samples) => Shape::Samples(self.samples(samples)),
            Shape::Table(samples) => Shape::Table(self.samples(samples)),
            Shape::Snapshots(heap) => {
                let (paths, moved) = self.stacks(&heap.paths);
                Shape::Snapshots(Snapshots {
                    paths,
                    entry_path: heap.entry_path.iter().map(|path| moved[path.index()]).collect(),
                    entry_bytes: heap.entry_bytes.clone(),
                    snapshots: heap.snapshots.clone(),
                    run_paths: heap.run_paths.iter().map(|path| moved[path.index()]).collect(),
                    run_values: heap.run_values.clone(),
                    run_most: heap.run_most.clone(),
                    leak_check: None,
                    ..*heap
                })
            }
            Shape::CallGraph(graph) => Shape::CallGraph(self.graph(graph)),
        };
        Section {
            default_metric: section.default_metric,
            histograms: section.histograms.clone(),
            is_allocation: section.is_allocation,
            ..Section::new(section.title.clone(), section.metrics.clone(), shape)
        }
    }

    /// With the new row of each old one.
    fn stacks(&mut self, old: &Stacks) -> (Stacks, Vec<StackId>) {
        let (mut stacks, mut moved) = (Stacks::default(), vec![StackId::EMPTY; old.count()]);
        let mut frames = vec![None; self.from.frames().len()];
        for (stack, parent, frame) in old.iter() {
            let found = self.from.frame(frame);
            let joint = *frames[frame.index()].get_or_insert_with(|| {
                let (function, file) =
                    (self.functions[found.function.index()], self.files[found.file.index()]);
                self.joint.add_frame(Frame { function, file, ..found })
            });
            let is_piece = !self.by_place
                && parent != StackId::EMPTY
                && self.are_pieces(self.from.frame(old.node(parent).1).function, found.function);
            let above = moved[parent.index()];
            moved[stack.index()] = if is_piece { above } else { stacks.child(above, joint) };
        }
        for &(frame, address) in self.from.addresses() {
            frames[frame.index()].into_iter().for_each(|joint| self.joint.add_address(joint, address));
        }
        (stacks, moved)
    }

    /// A step from `f` to `f.part.0` is no call in the source.
    fn are_pieces(&self, a: FunctionId, b: FunctionId) -> bool {
        let joint = self.functions[a.index()];
        a != b && joint == self.functions[b.index()] && self.joint.name(joint) != UNRESOLVED
    }

    fn samples(&mut self, samples: &Samples) -> Samples {
        let (stacks, moved) = self.stacks(&samples.stacks);
        let label = |&label: &StringId| match label {
            StringId::EMPTY => label,
            _ => self.joint.add_string(self.from.bytes(label)),
        };
        Samples {
            stacks,
            stack: samples.stack.iter().map(|stack| moved[stack.index()]).collect(),
            label: samples.label.iter().map(label).collect(),
            values: samples.values.clone(),
            calls: samples.calls.clone(),
        }
    }

    fn graph(&mut self, graph: &CallGraph) -> CallGraph {
        let mut is_done = vec![false; self.functions.len()];
        for function in graph.parts.iter().flat_map(|part| &part.entries).map(|entry| entry.function) {
            if !std::mem::replace(&mut is_done[function.index()], true) {
                for file in self.from.files(function) {
                    self.joint.add_inlined_file(self.functions[function.index()], self.files[file.index()]);
                }
            }
        }
        let mut first_member = vec![None; self.joint.functions().len()];
        CallGraph {
            parts: graph.parts.iter().map(|part| self.part(part, &mut first_member)).collect(),
            derived_events: graph.derived_events.clone(),
            groups: graph.groups.clone(),
            ..*graph
        }
    }

    fn part(&self, old: &Part, first_member: &mut [Option<FunctionId>]) -> Part {
        let joint = |entry: &Entry| Entry { function: self.functions[entry.function.index()], ..*entry };
        let mut part = Part {
            label: old.label.clone(),
            process: old.process,
            dump: old.dump,
            thread: old.thread,
            metrics: old.metrics.clone(),
            entries: old.entries.iter().map(joint).collect(),
            self_costs: old.self_costs.clone(),
            edges: old.edges.clone(),
            edge_calls: old.edge_calls.clone(),
            edge_costs: old.edge_costs.clone(),
            lines: self.log(old),
            ..Part::default()
        };
        for (&(from, to), calls) in old.edges.iter().zip(&mut part.edge_calls) {
            if self.are_pieces(old.entries[from as usize].function, old.entries[to as usize].function) {
                *calls = 0;
            }
        }
        // Clones that are merged into one function can run inside each other, so their recorded recursion
        // depths are wrong. An empty call to itself makes the call graph ignore a function's depths.
        for (index, entry) in old.entries.iter().enumerate().filter(|(_, entry)| !entry.is_nested) {
            let first = *first_member[joint(entry).function.index()].get_or_insert(entry.function);
            if first != entry.function {
                part.edges.push((index as u32, index as u32));
                part.edge_calls.push(0);
                part.edge_costs.extend(old.metrics.iter().map(|_| 0));
            }
        }
        part
    }

    fn log(&self, part: &Part) -> CostLog {
        let mut writer = CostLogWriter::new(part.metrics.len(), false);
        part.lines.replay(&|_| true, &mut |site, call, costs| {
            writer.push(Position { file: self.files[site.file.index()], ..site }, call, costs);
        });
        writer.finish()
    }
}
