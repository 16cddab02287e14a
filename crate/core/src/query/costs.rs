//! Reduces every shape of section to stacks or to a graph, in one metric.

use super::{CostGraph, FrameTree, Scope, add_to, cost_graph};
use crate::model::{Document, Measure, Samples, Shape, Snapshot, Snapshots, Stacks};
use crate::{Error, Result};

#[derive(Debug)]
pub enum Costs {
    Stacks(FrameTree),
    Graph(CostGraph),
}

/// The costs in one scope. All other queries start from it.
#[derive(Debug)]
pub struct Analysis {
    pub scope: Scope,
    /// An index into the section's metrics.
    pub metric: usize,
    pub measure: Measure,
    /// What shares are shares of.
    pub total: i64,
    /// For a heap, the index of the snapshot.
    pub snapshot: Option<usize>,
    pub costs: Costs,
}

impl Analysis {
    pub fn new(document: &Document, scope: &Scope) -> Result<Self> {
        let section = scope.section(document)?;
        let metric = scope.metric(section)?;
        let mut total = section.metrics[metric].total;
        let mut snapshot = None;
        let costs = match &section.shape {
            Shape::Samples(samples) | Shape::Table(samples) => Costs::Stacks(sampled(samples, metric)),
            Shape::CallGraph(graph) => Costs::Graph(cost_graph(graph, metric, None)),
            Shape::Snapshots(heap) => {
                let index = scope.snapshot.map_or_else(|| heap.peak(), |index| index as usize);
                let chosen = heap.snapshots.get(index).ok_or_else(|| {
                    Error::new(format!(
                        "There is no snapshot {index}: the last is {}.",
                        heap.snapshots.len() - 1
                    ))
                })?;
                (total, snapshot) = (chosen.heap, Some(index));
                Costs::Stacks(allocated(heap, chosen))
            }
        };
        Ok(Self {
            scope: scope.clone(),
            metric,
            measure: section.metrics[metric].measure,
            total,
            snapshot,
            costs,
        })
    }
}

fn sampled(samples: &Samples, metric: usize) -> FrameTree {
    let mut own = vec![0; samples.stacks.count()];
    for (stack, &value) in samples.stack.iter().zip(&samples.values[metric]) {
        add_to(&mut own[stack.index()], value);
    }
    FrameTree::new(&samples.stacks, &own)
}

fn allocated(heap: &Snapshots, snapshot: &Snapshot) -> FrameTree {
    let mut stacks = Stacks::default();
    let mut own = vec![0];
    for (path, bytes) in heap.entries(snapshot) {
        let stack = stacks.add(heap.paths.walk_back(path));
        own.resize(stacks.count(), 0);
        add_to(&mut own[stack.index()], bytes);
    }
    FrameTree::new(&stacks, &own)
}
