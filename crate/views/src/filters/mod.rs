//! Each filter's one definition.

mod costs;
mod ownership;
mod time;

pub use costs::function_rule;
pub use time::time_strip;

use crate::parts::FilterField;

/// In the order of their chips and controls.
pub fn filters() -> impl Iterator<Item = &'static FilterField> {
    ownership::FILTERS.iter().chain(costs::FILTERS).chain(time::FILTERS)
}
