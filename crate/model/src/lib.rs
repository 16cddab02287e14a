//! What a profile holds, whatever its format. Parsers fill a [`Builder`]; queries read a [`Document`].

mod blocks;
mod builder;
pub mod bytes;
mod cache;
mod call_graph;
mod code;
mod contention;
mod cost_log;
mod demangle;
mod error;
mod histogram;
mod ids;
mod interner;
mod metric;
pub mod order;
mod pruning;
mod samples;
mod snapshots;
mod stacks;
mod stored;
mod sums;
mod symbols;
mod threads;
mod trace;
pub mod transfer;

use educe::Educe;
use serde::{Deserialize, Serialize};

pub use blocks::{AccessRun, Blocks, Life};
pub use builder::{Builder, Detail, Loss, Setting, Warning};
pub use cache::{Cache, key_of};
pub use call_graph::{CallGraph, DerivedEvent, Entry, Part};
pub use code::{Instruction, Routine, inlined_into};
pub use contention::*;
pub use cost_log::{Call, CostLog, CostLogWriter, KEPT_SLOTS, KeptCosts, Position, ShortStep, short_step};
pub use demangle::demangled;
pub use error::{Code, Error, Result};
pub use histogram::{Bucket, Histogram};
pub use ids::{FrameId, FunctionId, StackId, StringId};
pub use interner::{Interner, TextInterner};
pub use metric::{Measure, Metric, Unit};
pub use pruning::Pruning;
pub use samples::Samples;
pub use snapshots::{Snapshot, Snapshots};
pub use stacks::Stacks;
pub use sums::{add_each, add_to, sum};
pub use symbols::{Frame, Function, Mapping, Placeholder, Symbols};
pub use threads::{Activity, Thread, ThreadTable, Threads};
pub use trace::{Checkpoints, Span, Sums, Trace, TraceBuilder, Track};

/// One opened profile. It has at least one section, and never changes.
#[derive(Default, Educe, Serialize, Deserialize)]
#[educe(Debug, PartialEq)]
pub struct Document {
    /// The format's public name. Nothing may depend on it.
    pub format: String,
    pub format_title: String,
    /// The profiled command line, where the format records it.
    pub command: Option<String>,
    /// Other facts from the file's header, each with its label.
    pub details: Vec<(String, Detail)>,
    pub settings: Vec<Setting>,
    /// `transfer` stores these itself.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// The input ends early, so totals may be too low.
    pub truncated: bool,
    pub symbols: Symbols,
    pub sections: Vec<Section>,
    /// Empty until a binary is added.
    pub code: Vec<Routine>,
    /// What is derived from the document alone. Without it, asking about each of many sections takes quadratic time.
    #[serde(skip)]
    #[educe(Debug(ignore), PartialEq(ignore))]
    pub cache: Cache,
}

impl Document {
    pub fn lost_data(&self) -> bool {
        self.warnings.iter().any(|warning| warning.lost_data)
    }
}

/// Costs that can be added to each other: a whole Callgrind profile, or one DTrace aggregation.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    /// The command line of its run, in formats that give each run a section.
    pub command: Option<String>,
    /// The id of that run's process.
    pub process: Option<u64>,
    /// Never empty.
    pub metrics: Vec<Metric>,
    pub default_metric: usize,
    pub shape: Shape,
    pub histograms: Vec<Histogram>,
    /// The stacks end in an allocator, so that allocator folding applies.
    pub is_allocation: bool,
    /// Its metrics are the bytes that are definitely, indirectly and possibly lost, and still reachable. Indirectly
    /// lost bytes lie with the lost blocks that hold them; a fifth metric may have them where they were allocated.
    pub is_leak_check: bool,
    /// How many distinct errors a leak check reports that are no leaks.
    pub other_errors: u64,
    /// The bytes that its suppressions keep out of every metric.
    pub suppressed: i64,
    /// Set for DHAT, whose shape is [`Shape::Samples`].
    pub blocks: Option<Blocks>,
    pub threads: Option<Threads>,
    pub contention: Option<Contention>,
    pub pruning: Option<Pruning>,
    /// In a difference of two runs: the labels of the samples that were subtracted.
    pub base_labels: Vec<StringId>,
    pub gaps: Vec<Gap>,
}

/// Cost that the profiler left out of a metric, whose figures are therefore only lower bounds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// An index into the section's metrics.
    pub metric: usize,
    /// Sentences that say what is unknown and how to record it.
    pub reason: String,
}

#[derive(Debug, Educe, PartialEq, Serialize, Deserialize)]
#[educe(Default)]
pub enum Shape {
    Samples(Samples),
    /// Keys and values. Each key is a stack of one frame, so that the same queries serve both.
    Table(Samples),
    Snapshots(Snapshots),
    #[educe(Default)]
    CallGraph(CallGraph),
}

impl Section {
    pub fn new(title: impl Into<String>, metrics: Vec<Metric>, shape: Shape) -> Self {
        Self { title: title.into(), metrics, shape, ..Self::default() }
    }

    /// Its stacks end in an allocator, or in the call that reports an event to DHAT.
    pub fn has_plumbing(&self) -> bool {
        self.is_allocation || self.blocks.is_some()
    }

    pub fn of_allocations(title: impl Into<String>, metrics: Vec<Metric>, shape: Shape) -> Self {
        Self { is_allocation: true, ..Self::new(title, metrics, shape) }
    }
}
