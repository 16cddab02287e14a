//! Costs summed by function and by pair of caller and callee. There are no stacks.

use std::ops::Range;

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
    /// The parts of each process and of each dump that has several, with its label. A group can be chosen like a part,
    /// by the indices that follow those of the parts.
    pub groups: Vec<(String, Range<usize>)>,
}

/// One dump, thread or run.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Differs from that of every other part.
    pub label: String,
    /// Empty if unknown.
    pub command: String,
    pub process: Option<u64>,
    pub dump: Option<u64>,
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
    /// One part or group, or all parts. Empty if there is no such choice.
    pub fn selected(&self, part: Option<usize>) -> &[Part] {
        match part.map(|index| (index, index.checked_sub(self.parts.len()))) {
            None => &self.parts,
            Some((index, None)) => &self.parts[index..=index],
            Some((_, Some(group))) => self.groups.get(group).map_or(&[], |it| &self.parts[it.1.clone()]),
        }
    }

    /// Those of the parts, and then those of the groups.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|part| part.label.as_str()).chain(self.groups.iter().map(|it| it.0.as_str()))
    }

    pub fn label(&self, index: usize) -> String {
        let group = || Some(self.groups.get(index.checked_sub(self.parts.len())?)?.0.clone());
        self.parts.get(index).map(|part| part.label.clone()).or_else(group).unwrap_or_default()
    }

    /// For each stretch of parts that agree in something: the index that chooses it, and its first part.
    pub fn stretches<K: PartialEq>(&self, key: fn(&Part) -> K) -> impl Iterator<Item = (usize, &Part)> {
        let mut end = 0;
        self.parts.chunk_by(move |a, b| key(a) == key(b)).filter_map(move |parts| {
            let range = end..end + parts.len();
            end = range.end;
            let group = || Some(self.parts.len() + self.groups.iter().position(|it| it.1 == range)?);
            Some((if parts.len() == 1 { range.start } else { group()? }, &parts[0]))
        })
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
