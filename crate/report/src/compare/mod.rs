//! Two runs side by side. `docs/comparing.md` states the rules.
//!
//! A [`Pair`] rewrites both sections onto one set of symbols, in which matching functions are the same
//! function. The ordinary queries then run on each side, and a [`Comparison`] joins their results.

mod budget;
mod calls;
mod causes;
mod change;
mod comparison;
mod counterparts;
mod findings;
mod heaps;
mod histograms;
mod limit;
mod matching;
mod names;
mod overview;
mod pair;
mod paths;
mod public;
mod table;
mod tree;
mod units;

pub use budget::{Budget, BudgetRequest, SectionBudget, greatest_increase, greatest_total};
pub use calls::calls_table;
pub use change::{Change, Relative, Status, signed};
pub use comparison::{Against, ChangeRow, Comparison};
pub use heaps::site_table;
pub use histograms::{HistogramPair, histogram_pairs, histogram_table};
pub use overview::{ComparisonOverview, overview};
pub use pair::Pair;
pub use public::{Compared, ComparedRow, Delta, compared};
pub use table::{cost_table, selection};
pub use tree::ChangeTree;
