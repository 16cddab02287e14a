//! One file a view. To add one, write its file and list it in [`VIEWS`].

mod assembly;
mod blocks;
mod callers;
mod contention;
mod durations;
mod flame;
mod graph;
mod heap;
mod heap_graph;
mod histogram;
mod lines;
pub mod processes;
mod scaling;
mod sites;
pub mod timeline;
pub mod top;
pub mod tree;
mod trend;
mod workspace;

pub use lines::has_lines;

use crate::parts::View;

/// In the order of their tabs. The first that a section offers is its default.
pub const VIEWS: &[View] = &[
    heap::VIEW,
    sites::VIEW,
    blocks::VIEW,
    histogram::VIEW,
    contention::VIEW,
    timeline::TRACED,
    top::VIEW,
    durations::VIEW,
    flame::VIEW,
    timeline::SAMPLED,
    tree::VIEW,
    callers::VIEW,
    graph::VIEW,
    lines::VIEW,
    assembly::VIEW,
    trend::VIEW,
    processes::VIEW,
];
