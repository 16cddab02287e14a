//! Sums a part's costs anew from its instructions, once each has a function and a line.

use std::collections::BTreeMap;

use model::{Call, CostLogWriter, Entry, FunctionId, Interner, Part, Position, add_each, add_to};
use rustc_hash::FxHashMap;

use super::namer::Namer;
use super::tail_calls::{Guests, calls};
use crate::decode::Flow;

struct Sums {
    width: usize,
    entries: Interner<Entry>,
    edges: Interner<(u32, u32)>,
    part: Part,
    lines: CostLogWriter,
    instructions: CostLogWriter,
}

/// Gives the functions that were called by a jump.
pub fn place(part: &mut Part, namer: &mut Namer) -> Vec<FunctionId> {
    let old = std::mem::take(part);
    let mut sums = Sums::new(old.metrics.len());
    let hosts: Vec<_> = old
        .entries
        .iter()
        .map(|entry| sums.entry(Entry { function: namer.renamed(entry.function), ..*entry }))
        .collect();
    let mut guests = BTreeMap::<u32, Guests>::new();
    let mut moved = FxHashMap::default();
    let Some(log) = &old.instructions else { return Vec::new() };
    log.replay(&|_| true, &mut |from, call, costs| {
        let (entry, host) = (old.entries[from.entry as usize], hosts[from.entry as usize]);
        let mut site = Position { entry: host, ..from };
        if let Some(program) = namer.program(entry.function) {
            let function = namer.function_at(entry.function, from.address);
            let (file, line) = program.debug_info().line(from.address);
            let file = namer.symbols.add_string(file.as_bytes());
            namer.symbols.add_inlined_file(function, file);
            site =
                Position { entry: sums.entry(Entry { function, ..entry }), file, line: line.into(), ..from };
            // The first event is always the count of instructions.
            let runs = if call.is_none() { costs[0] } else { 0 };
            if site.entry != host {
                moved.insert((from.entry, from.address), site.entry);
                let guest = guests.entry(host).or_default().entry(site.entry).or_default();
                guest.costs.resize(costs.len(), 0);
                add_each(&mut guest.costs, costs);
                let symbol = program.symbols().at(from.address).filter(|symbol| !symbol.is_cold());
                if symbol.is_some_and(|it| it.range.start == from.address) {
                    add_to(&mut guest.entered, runs);
                }
            }
            let jump = program.decode(from.address).filter(|it| it.flow == Flow::Jump && runs > 0);
            let callee = jump.and_then(|jump| jump.target).map(|to| namer.function_at(entry.function, to));
            if let Some(function) = callee.filter(|&it| it != function && it != namer.renamed(entry.function))
            {
                let callee = sums.entry(Entry { function, ..entry });
                guests.entry(host).or_default().entry(callee).or_default().jumps.push((site, runs));
            }
        }
        sums.add(site, call.map(|call| Call { callee: hosts[call.callee as usize], ..call }), costs);
    });
    let mut callees = Vec::new();
    for (site, call, costs) in guests.into_iter().flat_map(|(host, guests)| calls(guests, host)) {
        match site.address {
            0 => sums.add_edge(site.entry, call, &costs),
            _ => sums.add(site, Some(call), &costs),
        }
        callees.push(sums.entries.rows()[call.callee as usize].function);
    }
    let jumps = old.jumps.as_ref().map(|log| {
        let mut writer = CostLogWriter::new(3, true);
        log.replay(&|_| true, &mut |site, _, columns| {
            let entry = moved.get(&(site.entry, site.address)).unwrap_or(&hosts[site.entry as usize]);
            writer.push(Position { entry: *entry, ..site }, None, columns);
        });
        writer.finish()
    });
    let Part { label, command, process, dump, thread, metrics, .. } = old;
    *part = Part { label, command, process, dump, thread, metrics, jumps, ..sums.finish() };
    callees
}

impl Sums {
    fn new(width: usize) -> Self {
        let (entries, edges, part) = Default::default();
        let [lines, instructions] =
            [false, true].map(|has_addresses| CostLogWriter::new(width, has_addresses));
        Self { width, entries, edges, part, lines, instructions }
    }

    fn entry(&mut self, entry: Entry) -> u32 {
        let index = self.entries.intern(entry);
        self.part.self_costs.resize(self.entries.rows().len() * self.width, 0);
        index
    }

    fn add(&mut self, site: Position, call: Option<Call>, costs: &[i64]) {
        match call {
            Some(call) => self.add_edge(site.entry, call, costs),
            None => add_each(&mut self.part.self_costs[site.entry as usize * self.width..], costs),
        }
        if call.is_none() || site.line != 0 {
            self.lines.push(Position { address: 0, ..site }, call, costs);
        }
        self.instructions.push(site, call, costs);
    }

    fn add_edge(&mut self, caller: u32, call: Call, costs: &[i64]) {
        let edge = self.edges.intern((caller, call.callee)) as usize;
        self.part.edge_calls.resize(self.edges.rows().len(), 0);
        self.part.edge_costs.resize(self.edges.rows().len() * self.width, 0);
        add_to(&mut self.part.edge_calls[edge], call.count);
        add_each(&mut self.part.edge_costs[edge * self.width..], costs);
    }

    fn finish(self) -> Part {
        let (entries, edges) = (self.entries.rows().to_vec(), self.edges.rows().to_vec());
        let (lines, instructions) = (self.lines.finish(), Some(self.instructions.finish()));
        Part { entries, edges, lines, instructions, ..self.part }
    }
}
