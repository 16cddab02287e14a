//! Adds up the cost lines of one part.

use model::{Builder, Call, CostLogWriter, Entry, Interner, KeptCosts, Part, Position};

use super::cost_cache::{CachedLine, MOST_REPEATS};
use super::stretch::{LONGEST_STRETCH, Stretch};

pub struct PartWriter {
    part: Part,
    entries: Interner<Entry>,
    edges: Interner<(u32, u32)>,
    lines: CostLogWriter,
    instructions: Option<CostLogWriter>,
    jumps: Option<CostLogWriter>,
    open: OpenLine,
    has_overflowed: bool,
}

/// The self costs of the latest source line, which are summed until another begins.
#[derive(Default)]
struct OpenLine {
    /// Without an address.
    site: Option<Position>,
    costs: Vec<i64>,
    /// The costs of its cached instructions, and how many there were.
    repeated: KeptCosts,
    repeats: usize,
}

impl PartWriter {
    pub fn new(metrics: Vec<usize>, has_addresses: bool) -> Self {
        Self {
            lines: CostLogWriter::new(metrics.len(), false),
            instructions: has_addresses.then(|| CostLogWriter::new(metrics.len(), true)),
            jumps: None,
            open: OpenLine { costs: vec![0; metrics.len()], ..OpenLine::default() },
            part: Part { metrics, ..Part::default() },
            entries: Interner::default(),
            edges: Interner::default(),
            has_overflowed: false,
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entries.rows().len()
    }

    pub fn add_entry(&mut self, entry: Entry) -> u32 {
        let index = self.entries.intern(entry);
        self.part.self_costs.resize(self.entry_count() * self.part.metrics.len(), 0);
        index
    }

    /// With a slot, [`add_again`](Self::add_again) can refer to these costs.
    #[inline]
    pub fn add_self_cost(&mut self, site: Position, costs: &[i64], slot: Option<usize>) {
        self.move_to(site);
        self.has_overflowed |= add(&mut self.open.costs, costs);
        if let Some(instructions) = &mut self.instructions {
            instructions.push(site, None, costs);
            slot.into_iter().for_each(|slot| instructions.keep(slot));
        }
    }

    #[inline(always)]
    pub fn add_again(&mut self, site: Position, slot: usize, cached: &CachedLine) {
        self.repeat(site, &cached.costs, 1);
        if let Some(instructions) = &mut self.instructions {
            instructions.push_again(site, slot);
        }
    }

    /// A stretch must continue from the last instruction.
    #[inline(always)]
    pub fn is_at(&self, site: Position) -> bool {
        self.instructions.as_ref().is_some_and(|instructions| instructions.is_at(site))
    }

    #[inline(always)]
    pub fn add_stretch(&mut self, end: Position, stretch: &Stretch) {
        self.repeat(end, &stretch.costs, stretch.steps().len());
        if let Some(instructions) = &mut self.instructions {
            instructions.push_steps(stretch.steps(), end.address);
        }
    }

    #[inline(always)]
    fn repeat(&mut self, site: Position, costs: &KeptCosts, count: usize) {
        self.move_to(site);
        let OpenLine { repeated, repeats, .. } = &mut self.open;
        *repeated = std::array::from_fn(|column| repeated[column] + costs[column]);
        *repeats += count;
    }

    #[inline(always)]
    fn move_to(&mut self, site: Position) {
        let site = Some(Position { address: 0, ..site });
        if site != self.open.site || self.open.repeats + LONGEST_STRETCH > MOST_REPEATS {
            self.close_line();
            self.open.site = site;
        }
    }

    #[inline(never)]
    fn close_line(&mut self) {
        let OpenLine { site, costs, repeated, repeats } = &mut self.open;
        let Some(site) = site.take() else { return };
        if std::mem::take(repeats) > 0 {
            self.has_overflowed |= add(costs, &std::mem::take(repeated));
        }
        self.has_overflowed |= add(&mut self.part.self_costs[site.entry as usize * costs.len()..], costs);
        self.lines.push(site, None, costs);
        costs.fill(0);
    }

    pub fn add_call(&mut self, site: Position, call: Call, costs: &[i64]) {
        let Part { metrics, edge_calls, edge_costs, .. } = &mut self.part;
        let edge = self.edges.intern((site.entry, call.callee)) as usize;
        if edge == edge_calls.len() {
            edge_calls.push(0);
            edge_costs.resize(edge_calls.len() * metrics.len(), 0);
        }
        self.has_overflowed |= add(&mut edge_calls[edge..], &[call.count]);
        self.has_overflowed |= add(&mut edge_costs[edge * metrics.len()..], costs);
        // The edge has all that there is to know of a call without a line.
        if site.line != 0 {
            self.lines.push(site, Some(call), costs);
        }
        if let Some(instructions) = &mut self.instructions {
            instructions.push(site, Some(call), costs);
        }
    }

    #[inline]
    pub fn add_jump(&mut self, site: Position, target: u64, [taken, reached]: [u64; 2]) {
        let site = Position { entry: site.entry, address: site.address, ..Position::default() };
        let columns = [target.wrapping_sub(site.address), taken, reached].map(|value| value as i64);
        self.jumps.get_or_insert_with(|| CostLogWriter::new(columns.len(), true)).push(site, None, &columns);
    }

    /// The sum of self costs in each column.
    pub fn totals(&mut self) -> Vec<i64> {
        self.close_line();
        let mut totals = vec![0; self.part.metrics.len()];
        for row in self.part.self_costs.chunks_exact(totals.len()) {
            add(&mut totals, row);
        }
        totals
    }

    pub fn finish(mut self, out: &mut Builder) -> Part {
        self.close_line();
        if self.has_overflowed {
            out.warn_overflow(None);
        }
        self.part.self_costs.shrink_to_fit();
        self.part.edge_costs.shrink_to_fit();
        let (entries, edges) = (self.entries.rows().to_vec(), self.edges.rows().to_vec());
        let (lines, instructions) = (self.lines.finish(), self.instructions.map(CostLogWriter::finish));
        Part {
            entries,
            edges,
            lines,
            instructions,
            jumps: self.jumps.map(CostLogWriter::finish),
            ..self.part
        }
    }
}

/// Says whether a sum had to be capped.
#[inline(always)]
fn add(sums: &mut [i64], values: &[i64]) -> bool {
    let mut is_capped = false;
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = sum.checked_add(value).unwrap_or_else(|| {
            is_capped = true;
            sum.saturating_add(value)
        });
    }
    is_capped
}
