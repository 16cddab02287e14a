//! Two runs side by side.
//!
//! A [`Pair`] rewrites both sections onto one set of symbols, in which matching functions are the same
//! function. The ordinary queries then run on each side, and a [`Comparison`] joins their results.

mod calls;
mod causes;
mod change;
mod comparison;
mod counterparts;
mod heaps;
mod histograms;
mod lines;
mod metrics;
mod pair;
mod tree;

pub use calls::{Neighbour, library_changes, neighbours};
pub use causes::{Cause, Driver, causes};
pub use change::{Change, Relative, Status};
pub use comparison::{Against, ChangeRow, Comparison};
pub use counterparts::{Covered, counterparts};
pub use heaps::{Amount, SiteChange, When, heap_at_end, most_heap, site_changes};
pub use histograms::{HistogramPair, histogram_pairs};
pub use lines::{Edit, moved_functions};
pub use metrics::{setting_changes, shared_metric, shared_metrics};
pub use pair::Pair;
pub use tree::ChangeTree;
