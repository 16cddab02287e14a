//! Pure functions from a document to numbers.

mod analysis;
pub mod blocks;
mod call_graph;
pub mod compare;
pub mod contention;
mod costs;
pub mod figure;
mod filter;
pub mod history;
pub mod matching;
mod names;
mod namesakes;
mod numbers;
pub mod ownership;
pub mod recording;
pub mod route;
mod rows;
pub mod runs;
pub mod scaling;
mod scope;
pub mod timed;

pub use analysis::{
    Analysis, Basis, Costs, DEEPEST_ESTIMATE, LibraryCall, Occurrences, Place, PlaceCost, Search, Tree,
    TreeNode, TreeShape, WorstLine, exceeds_chance, has_calls, is_start_up, library_calls, marked_cost,
    occurrences, places, sample_count, sample_weight, with_calls, worst_line,
};
pub use call_graph::{AtLine, CallSite, CodeAt, Jump, LineCost, Wanted, cost_graph, machine_code, replay};
pub use costs::{CostGraph, Flows, FrameTree, GraphEdge, GraphNode, Neighbourhood, Side, neighbourhood};
pub use filter::{Rewriter, matches_any};
pub use history::{Site, sites};
pub use names::{
    FunctionKey, Located, Name, Subject, WantedFiles, base_name, cut, demangled, ending, is_entry_point,
    is_nameless, is_placed_address, located, printable, scope_length, short_name, shortenings,
    source_refusal, wanted_files,
};
pub use namesakes::without_namesakes;
pub use numbers::{Paged, histogram_count, is_at_least, long_tail, percentile_bucket, units};
pub use rows::{Grouping, Row, rows};
pub use scope::{
    Action, Filter, Formula, Rule, Scope, Target, Term, Window, attempts, formulas, line_sizes, weigh,
};
