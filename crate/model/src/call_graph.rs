//! Costs summed by function and by pair of caller and callee. There are no stacks.

use serde::{Deserialize, Serialize};

use super::{CostLog, FunctionId};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallGraph {
    /// In the order read. A part without costs is left out.
    pub parts: Vec<Part>,
    /// The profiler told a function's outermost calls from those nested in them.
    pub records_depth: bool,
    /// A report gives whole functions only.
    pub records_lines: bool,
    /// Some producers write every call count as 0.
    pub counts_calls: bool,
    pub derived_events: Vec<DerivedEvent>,
}

/// One dump, thread or run.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Differs from that of every other part.
    pub label: String,
    pub thread: Option<u64>,
    /// The section's metric that each cost column holds; never empty.
    pub metrics: Vec<usize>,
    /// In order of first mention. Equal entries may repeat.
    pub entries: Vec<Entry>,
    /// Self costs: one row of all columns for each entry.
    pub self_costs: Vec<i64>,
    /// Caller and callee, as indices into `entries`.
    pub edges: Vec<(u32, u32)>,
    pub edge_calls: Vec<i64>,
    /// Inclusive costs as the file gives them: one row of all columns for each edge.
    pub edge_costs: Vec<i64>,
    /// The same costs by source line, but for calls that have none.
    pub lines: CostLog,
    /// The same costs by address, if those were recorded.
    pub instructions: Option<CostLog>,
    /// By the address that they leave, if recorded. The columns are the distance, how often it was taken and how
    /// often it was reached.
    pub jumps: Option<CostLog>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub function: FunctionId,
    /// It ran inside another call of the same function: Callgrind's `f'2`.
    pub is_nested: bool,
}

/// A weighted sum of events that the file defines: `event: S = A + 4 * B`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DerivedEvent {
    pub name: String,
    pub title: String,
    /// Factor and event name. The name may be that of another derived event, or of none at all.
    pub terms: Vec<(i64, String)>,
}

impl CallGraph {
    /// One part, or all of them.
    pub fn selected(&self, part: Option<usize>) -> &[Part] {
        part.map_or(&self.parts, |index| self.parts.get(index..=index).unwrap_or_default())
    }
}

impl Part {
    pub fn column(&self, metric: usize) -> Option<usize> {
        self.metrics.iter().position(|&held| held == metric)
    }

    /// Weighted metrics as weighted columns, without those that this part lacks.
    pub fn columns(&self, terms: &[(i64, usize)]) -> Vec<(i64, usize)> {
        terms.iter().filter_map(|&(factor, metric)| Some((factor, self.column(metric)?))).collect()
    }

    /// The self cost of each entry; zeros if this part lacks the metric.
    pub fn self_costs_in(&self, metric: usize) -> impl Iterator<Item = i64> {
        let column = self.column(metric);
        self.self_costs
            .chunks_exact(self.metrics.len())
            .map(move |row| column.map_or(0, |column| row[column]))
    }
}
