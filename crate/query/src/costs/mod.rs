//! The two forms that costs take: a tree of stacks, and a graph of calls.

mod fitting;
mod flows;
mod frame_tree;
mod graph;
mod neighbourhood;
mod unrolled;

pub use flows::Flows;
pub use frame_tree::{FrameTree, RowCall};
pub use graph::{CostGraph, GraphEdge, GraphNode, Side};
pub use neighbourhood::{Neighbourhood, neighbourhood};
pub use unrolled::Unrolled;
