//! Pure functions from a document to numbers.

pub mod allocators;
mod analysis;
pub mod blocks;
mod call_graph;
pub mod compare;
pub mod contention;
mod costs;
mod filter;
pub mod history;
mod names;
mod numbers;
mod rows;
mod scope;
pub mod timed;

pub use analysis::{
    Analysis, Costs, DEEPEST_ESTIMATE, Place, PlaceCost, Search, Tree, TreeNode, TreeShape, WorstLine,
    has_calls, heaviest_path, marked_cost, places, visit_places, worst_line,
};
pub use call_graph::{AtLine, CallSite, LineCost, cost_graph, replay};
pub use costs::{CostGraph, Flows, FrameTree, GraphEdge, GraphNode, Neighbourhood, Side, neighbourhood};
pub use filter::Rewriter;
pub use history::{Site, sites};
pub use names::{FunctionKey, Subject, base_name, demangled, printable};
pub use numbers::{histogram_count, is_at_least, long_tail, percentile_bucket, units};
pub use rows::{Grouping, Row, rows};
pub use scope::{
    Action, Filter, Formula, Rule, Scope, Target, Term, Window, attempts, formulas, line_sizes, weigh,
};
