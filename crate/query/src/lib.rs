//! Pure functions from a document to numbers.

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
pub mod ownership;
mod rows;
mod scope;
pub mod timed;

pub use analysis::{
    Analysis, Costs, DEEPEST_ESTIMATE, LibraryCall, Place, PlaceCost, Search, SpentAt, Tree, TreeNode,
    TreeShape, WorstLine, costly_lines, frequent_call, has_calls, heaviest_path, library_calls, marked_cost,
    places, worst_line,
};
pub use call_graph::{AtLine, CallSite, LineCost, Wanted, cost_graph, replay};
pub use costs::{CostGraph, Flows, FrameTree, GraphEdge, GraphNode, Neighbourhood, Side, neighbourhood};
pub use filter::{Rewriter, matches_any};
pub use history::{Site, sites};
pub use names::{FunctionKey, Subject, base_name, demangled, printable};
pub use numbers::{histogram_count, is_at_least, long_tail, percentile_bucket, units};
pub use rows::{Grouping, Row, rows};
pub use scope::{
    Action, Filter, Formula, Rule, Scope, Target, Term, Window, attempts, formulas, line_sizes, weigh,
};
