//! Pure functions from a section to the few results that all views share.

mod cost_graph;

pub use cost_graph::{CostGraph, GraphEdge, GraphNode};
