//! Adds up the cost lines of one part.

use crate::model::{Builder, Call, CostLogWriter, Entry, Interner, Part, Site};

pub struct PartWriter {
    part: Part,
    entries: Interner<Entry>,
    edges: Interner<(u32, u32)>,
    log: CostLogWriter,
    has_overflowed: bool,
}

impl PartWriter {
    pub fn new(metrics: Vec<usize>, has_addresses: bool) -> Self {
        Self {
            log: CostLogWriter::new(metrics.len(), has_addresses),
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
        self.part.own.resize(self.entry_count() * self.part.metrics.len(), 0);
        index
    }

    #[inline]
    pub fn add_own(&mut self, site: Site, costs: &[i64]) {
        let row = site.entry as usize * self.part.metrics.len();
        self.has_overflowed |= add(&mut self.part.own[row..], costs);
        self.log.push(site, None, costs);
    }

    pub fn add_call(&mut self, site: Site, call: Call, costs: &[i64]) {
        let Part { metrics, edge_calls, edge_costs, .. } = &mut self.part;
        let edge = self.edges.intern((site.entry, call.callee)) as usize;
        if edge == edge_calls.len() {
            edge_calls.push(0);
            edge_costs.resize(edge_calls.len() * metrics.len(), 0);
        }
        self.has_overflowed |= add(&mut edge_calls[edge..], &[call.count]);
        self.has_overflowed |= add(&mut edge_costs[edge * metrics.len()..], costs);
        self.log.push(site, Some(call), costs);
    }

    /// The sum of self costs in each column.
    pub fn totals(&self) -> Vec<i64> {
        let mut totals = vec![0; self.part.metrics.len()];
        for row in self.part.own.chunks_exact(totals.len()) {
            add(&mut totals, row);
        }
        totals
    }

    pub fn finish(mut self, out: &mut Builder) -> Part {
        if self.has_overflowed {
            out.warn_overflow(None);
        }
        self.part.own.shrink_to_fit();
        self.part.edge_costs.shrink_to_fit();
        let (entries, edges) = (self.entries.rows().to_vec(), self.edges.rows().to_vec());
        Part { entries, edges, log: self.log.finish(), ..self.part }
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
