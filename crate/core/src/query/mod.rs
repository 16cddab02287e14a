//! Pure functions from a section to the few results that all views share.

mod call_graph;
mod cost_graph;
mod costs;
mod filter;
mod flows;
mod frame_tree;
mod lines;
mod metrics;
mod neighbourhood;
mod percentiles;
mod places;
mod rows;
mod scope;
mod search;
mod sites;
mod subject;
pub mod timed;
mod tree;
mod window;

pub use call_graph::{CallSite, LineCost, cost_graph, replay};
pub use cost_graph::{CostGraph, GraphEdge, GraphNode};
pub use costs::{Analysis, Costs, has_calls};
pub use filter::{Action, Filter, Rewriter, Rule, Target};
pub use flows::Flows;
pub use frame_tree::FrameTree;
pub use lines::{AtLine, visit_places};
pub use metrics::{Formula, Term, attempts, formulas, weigh};
pub use neighbourhood::{Neighbourhood, neighbourhood};
pub use percentiles::{histogram_count, percentile_bucket};
pub use places::{Place, PlaceCost, places};
pub use rows::{Grouping, Row, rows};
pub use scope::Scope;
pub use search::{Search, marked_cost};
pub use sites::{Site, sites};
pub use subject::Subject;
pub use tree::{DEEPEST_ESTIMATE, Tree, TreeNode, TreeShape};
pub use window::Window;

/// Sums saturate; the document warns if that can happen.
pub fn sum(values: impl IntoIterator<Item = i64>) -> i64 {
    let sum: i128 = values.into_iter().map(i128::from).sum();
    sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

#[inline]
pub fn add_to(sum: &mut i64, value: i64) {
    *sum = sum.saturating_add(value);
}
